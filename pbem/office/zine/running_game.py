"""A game of this zine, bound to its stored state and orders."""

from collections.abc import Iterator, Mapping
from datetime import tzinfo
from functools import cached_property
from typing import Any

from pbem.errors import Refused, SettingsError
from pbem.games.contract import AnyGame, Filed, PlayerId, Round
from pbem.office.zine.state import StoredOrder, ZineState
from pbem.parsing.names import fold


class _Orders(Mapping[PlayerId, Mapping[str, Filed[Any]]]):
    """Typed on demand, as most mails concern one player of many."""

    def __init__(
        self, stored: Mapping[PlayerId, Mapping[str, StoredOrder]], game: AnyGame, zone: tzinfo
    ) -> None:
        self._stored, self._game, self._zone = stored, game, zone

    def __getitem__(self, player: PlayerId) -> Mapping[str, Filed[Any]]:
        typed = self._game.order_type.model_validate
        return {
            slot: Filed(typed(stored.order), stored.stamp.arrived.astimezone(self._zone))
            for slot, stored in self._stored[player].items()
        }

    def __iter__(self) -> Iterator[PlayerId]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)


class RunningGame:
    def __init__(self, id_: str, game: AnyGame, zine: ZineState, zone: tzinfo) -> None:
        self.id = id_
        self.game = game
        self.title: str = game.settings.title or game.name
        self.names = {fold(id_), fold(self.title)}  # what a person may call it
        self.zone = zone
        self._zine = zine
        stored = zine.games.get(id_)
        self.state: Any = game.state_type.model_validate(stored) if stored else game.new_state()

    @property
    def round(self) -> Round[Any, Any]:
        current = self._zine.round
        orders = _Orders(current.book.orders.get(self.id, {}), self.game, self.zone)
        return Round(current.issue, current.deadline.astimezone(self.zone), self.state, orders)

    @cached_property
    def players(self) -> Mapping[PlayerId, bool]:
        return self.game.players(self.state)

    @property
    def active(self) -> list[PlayerId]:
        return [player for player, plays in self.players.items() if plays]

    def plays(self, player: PlayerId) -> bool:
        return self.players.get(player, False)

    def changed(self, state: Any = None) -> None:
        """Follows every change to the state, or replaces it."""
        self.state = self.state if state is None else state
        self.__dict__.pop("players", None)
        self._zine.games[self.id] = self.state.model_dump(mode="json")
        self._zine.rules[self.id] = self.game.settings.rules
        others = [id_ for id_ in self._zine.running if id_ != self.id]
        self._zine.running = sorted([*others, self.id] if self.active else others)


def host_games(
    games: Mapping[str, AnyGame], zine: ZineState, zone: tzinfo
) -> dict[str, RunningGame]:
    """Refuses settings that do not fit what has been played."""
    for id_, rules in zine.rules.items():
        if id_ in zine.running and id_ not in games:
            raise SettingsError(f"games.{id_} is missing in pbem.toml, but still has players.")
        if id_ in games and games[id_].settings.rules != rules:
            raise SettingsError(
                f'games.{id_}.rules must stay "{rules}". A new game needs a new ID.'
            )
    zine.applications = [entry for entry in zine.applications if entry.game in games]
    hosted = {id_: RunningGame(id_, game, zine, zone) for id_, game in games.items()}
    titles = [one.title for one in hosted.values()]
    for id_, one in hosted.items():
        if titles.count(one.title) > 1:
            one.title += f" ({id_})"
            one.names.add(fold(one.title))
        try:
            one.game.check_settings(one.state)
        except Refused as refusal:
            raise SettingsError(f"games.{id_}: {refusal}") from None
    return hosted
