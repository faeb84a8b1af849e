"""BOXING MANAGER as the office sees it. The work is done in the modules beside this one."""

from collections.abc import Mapping, Sequence, Set
from datetime import datetime

from pbem.document import Block
from pbem.errors import Refused
from pbem.games.boxing import turn_inputs
from pbem.games.boxing.admin import actions, membership, takeover
from pbem.games.boxing.admin.status import game_status, manager_status
from pbem.games.boxing.letters import manual, receipts
from pbem.games.boxing.letters.personal import personal_boxes
from pbem.games.boxing.orders import claims
from pbem.games.boxing.orders.model import Order
from pbem.games.boxing.report.news import News
from pbem.games.boxing.report.pages import pages
from pbem.games.boxing.report.record import public_record, replay
from pbem.games.boxing.report.section import resting, section
from pbem.games.boxing.settings import Settings
from pbem.games.boxing.state import State
from pbem.games.boxing.turn import play
from pbem.games.boxing.turn_inputs import BoxingRound
from pbem.games.contract import Entry, Finding, GameAction, Json, Outcome, PlayerId
from pbem.games.dice import Dice
from pbem.games.seats import SeatedGame
from pbem.lines import Line
from pbem.text import Words, _


class Boxing(SeatedGame[Settings, State, Order]):
    name = "BOXING MANAGER"
    columns = membership.COLUMNS
    position = takeover.POSITION
    settings_type = Settings
    state_type = State
    order_type = Order

    def new_state(self) -> State:
        return State()

    def check_settings(self, state: State) -> None:
        if state.managers and state.boxers_per_manager != self.settings.boxers_per_manager:
            raise Refused(
                _(
                    "boxers_per_manager must stay {fixed}: it is fixed once a game has managers.",
                    fixed=state.boxers_per_manager,
                )
            )

    def enrol(self, state: State, entries: Sequence[Entry]) -> None:
        membership.enrol(state, entries, self.settings)

    def take_up(self, state: State, position: Mapping[str, str]) -> None:
        takeover.take_up(state, position, self.settings)

    def roster(self, state: State, player: PlayerId, *, reveal: bool) -> Sequence[Json]:
        return takeover.roster(state, player, reveal=reveal)

    def claim(
        self, round_: BoxingRound, player: PlayerId, lines: Sequence[Line], arrived: datetime
    ) -> Sequence[Finding[Order]]:
        return claims.claim(round_, player, lines, arrived, self.settings)

    def looks_like_order(self, text: str) -> bool:
        return claims.looks_like_order(text)

    def describe(self, round_: BoxingRound, player: PlayerId, order: Order) -> Sequence[Block]:
        return receipts.describe(round_, player, order)

    def standing(self, round_: BoxingRound, player: PlayerId) -> Sequence[Block]:
        return receipts.standing(round_, player)

    def owed(self, round_: BoxingRound, player: PlayerId) -> Sequence[Words]:
        return receipts.owed(round_, player)

    def misses(self, round_: BoxingRound, player: PlayerId) -> bool:
        return turn_inputs.misses(round_, player)

    def resolve(self, round_: BoxingRound, dice: Dice, excused: Set[PlayerId]) -> Outcome[State]:
        inputs, not_named = turn_inputs.close(round_, self.settings, excused)
        results = play(inputs, dice)
        record = public_record(results)
        if results.tournament is None:
            return Outcome(results.after, record, resting())
        news = News(round_.issue, results, results.tournament)
        story, report = section(news)
        return Outcome(
            state=results.after.model_copy(update={"chronicle": news.chronicle()}),
            record=record,
            report=report,
            nmrs=[nmr.player for nmr in results.nmrs],
            expelled=results.expelled,
            personal=personal_boxes(news, not_named),
            story=story,
            pages=pages(news),
        )

    def carry_over(self, state: State, player: PlayerId, order: Order) -> Order | None:
        return turn_inputs.carry_over(state, player, order)

    @classmethod
    def replay(cls, record: Json, dice: Dice) -> Json:
        return replay(record, dice)

    def pardon(self, state: State, player: PlayerId) -> None:
        membership.pardon(state, player)

    def actions(self) -> Sequence[GameAction[State]]:
        return actions.actions(self.settings)

    def status(self, state: State) -> Json:
        return game_status(state)

    def player_status(self, round_: BoxingRound, player: PlayerId, *, reveal: bool) -> Json:
        return manager_status(round_, player, reveal=reveal)

    def profile(self, state: State, player: PlayerId) -> Sequence[Block]:
        return receipts.profile(state, player, self.settings)

    def how_to_order(self) -> Sequence[Block]:
        return manual.how_to_order(self.settings)

    def commands(self) -> Sequence[Block]:
        return manual.commands(self.settings)

    def rules(self) -> Sequence[Block]:
        return manual.rules(self.settings)
