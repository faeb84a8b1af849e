"""Files orders and press in the right round: this one or, if they are late, the next."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from pbem.document import Heading
from pbem.games.contract import Notice, PlayerId
from pbem.letter import LetterKind
from pbem.office.interpret.press import MAX_PRESS
from pbem.office.zine import wording
from pbem.office.zine.running_game import RunningGame
from pbem.office.zine.state import Book, Excuse, Excuses, Member, Stamp, StoredOrder
from pbem.office.zine.transaction import Transaction


def missing(tx: Transaction) -> list[Member]:
    """Who has not sent what he owes."""
    return [member for member in tx.managers() if misses(tx, member)]


def misses(tx: Transaction, member: Member) -> bool:
    return any(hosted.game.misses(hosted.round, member.id) for hosted in tx.games_of(member))


def is_frozen_gm(tx: Transaction, member: Member) -> bool:
    """A GM who has seen a draft knows the line-ups and the dice."""
    return tx.round.next_secret is not None and tx.settings.zine.gm_plays and tx.is_gm(member)


def book_for(tx: Transaction, member: Member, arrived: datetime) -> Book:
    round_ = tx.round
    if round_.draft or is_frozen_gm(tx, member):
        return round_.late
    if round_.published and arrived >= round_.published:
        return round_.late
    if tx.state.paused or arrived <= round_.deadline:
        return round_.book
    # His grace begins at the deadline, even if we have not yet told him so.
    untold = tx.settings.schedule.grace and not round_.grace and member.id not in round_.graced
    if untold and misses(tx, member):
        round_.graced.append(member.id)
    if member.id in round_.graced and (round_.grace is None or arrived <= round_.grace.until):
        return round_.book
    return round_.late


def file_order(
    tx: Transaction,
    book: Book,
    hosted: RunningGame,
    player: PlayerId,
    slot: str,
    order: Any,
    stamp: Stamp,
) -> bool:
    """False if a later order stands."""
    stored = StoredOrder(stamp=stamp, order=order.model_dump(mode="json"))
    if not book.file(hosted.id, player, slot, stored):
        return False
    if book is tx.round.book:
        post_notices(tx, hosted, hosted.game.notices(hosted.round, player, order))
    return True


def post_notices(tx: Transaction, hosted: RunningGame, notices: Iterable[Notice]) -> None:
    for notice in notices:
        member = tx.state.members[notice.to]
        game = [Heading(text=hosted.title)] if len(tx.games_of(member)) > 1 else []
        body = [*wording.hello(member.name), *game, *notice.body, *wording.deadline(tx)]
        tx.post(
            tx.to_member(member), LetterKind.GAME_NOTICE, notice.subject, body, names_deadline=True
        )


def note_try(
    tx: Transaction, member: Member, games: list[str], arrived: datetime, why: Excuse
) -> None:
    """One who tried gets no NMR, even if nothing came of it. A late try is for the next round."""
    for game in games:
        _excuses_for(tx, member, arrived).setdefault(game, {}).setdefault(member.id, why)


def note_success(tx: Transaction, member: Member, games: list[str], arrived: datetime) -> None:
    """An earlier refusal needs no look any more."""
    for game in games:
        excuses = _excuses_for(tx, member, arrived).get(game, {})
        hosted = tx.games[game]
        if excuses.get(member.id) != "ruling" and not hosted.game.misses(hosted.round, member.id):
            excuses.pop(member.id, None)


def _excuses_for(tx: Transaction, member: Member, arrived: datetime) -> Excuses:
    in_time = book_for(tx, member, arrived) is tx.round.book
    return tx.round.excuses if in_time else tx.round.late_excuses


def admit_late_orders(tx: Transaction, player: PlayerId) -> bool:
    """False if none of them counts, as later ones stand."""
    counted = False
    for game, by_player in tx.round.late.orders.items():
        hosted = tx.games[game]
        for slot, stored in by_player.pop(player, {}).items():
            order = hosted.game.order_type.model_validate(stored.order)
            counted |= file_order(tx, tx.round.book, hosted, player, slot, order, stored.stamp)
    return counted


def admit_everything_late(tx: Transaction) -> None:
    """Nothing is late any more once the deadline has moved."""
    round_ = tx.round
    for player in round_.late.players():
        if not is_frozen_gm(tx, tx.state.members[player]):
            admit_late_orders(tx, player)
    for press in list(round_.late.press):  # what has no room waits for the next issue
        his = [one for one in (*round_.book.press, press) if one.player == press.player]
        if sum(len(one.text) for one in his) <= MAX_PRESS:
            round_.late.press.remove(press)
            round_.book.press.append(press)
    for game, excuses in round_.late_excuses.items():
        round_.excuses[game] = excuses | round_.excuses.get(game, {})
    round_.late_excuses = {}


def carried_over(tx: Transaction) -> Book:
    """The next round's book, for when the games have their new state."""
    late = tx.round.late
    book = Book(press=late.press)
    for game, by_player in late.orders.items():
        hosted = tx.games[game]
        for player in filter(hosted.plays, by_player):
            for slot, stored in by_player[player].items():
                order = hosted.game.order_type.model_validate(stored.order)
                kept = hosted.game.carry_over(hosted.state, player, order)
                if kept is not None:
                    stored.order = kept.model_dump(mode="json")
                    book.file(game, player, slot, stored)
    return book
