"""Decides whether an order is late, and files it in its game's book."""

from datetime import datetime
from typing import Any

from pbem.games.contract import PlayerId
from pbem.office.people import members
from pbem.office.zine import Member, RunningGame, Stamp, Transaction


def missing(tx: Transaction) -> list[Member]:
    """Who has not sent what he owes."""
    return [member for member in tx.managers() if misses(tx, member)]


def misses(tx: Transaction, member: Member) -> bool:
    return any(game.misses(member.id) for game in tx.games_of(member))


def is_frozen_gm(tx: Transaction, member: Member) -> bool:
    """A GM who has seen a draft knows the line-ups and the dice."""
    return tx.round.next_secret is not None and tx.settings.zine.gm_plays and tx.is_gm(member)


def is_late(tx: Transaction, member: Member, arrived: datetime) -> bool:
    round_ = tx.round
    if tx.issue.draft or is_frozen_gm(tx, member):
        return True
    if round_.published and arrived >= round_.published:
        return True
    if tx.state.paused or arrived <= round_.deadline:
        return False
    # His grace begins at the deadline, even if we have not yet told him so.
    untold = tx.settings.schedule.grace and not round_.grace and member.id not in round_.graced
    if untold and misses(tx, member):
        round_.graced.append(member.id)
    return member.id not in round_.graced or bool(round_.grace and arrived > round_.grace.until)


def file_order(
    tx: Transaction, game: RunningGame, player: PlayerId, slot: str, order: Any, stamp: Stamp
) -> bool:
    """For an order that is in time. False if a later one stands."""
    if counts := game.book.file(player, slot, order, stamp):
        members.post_notices(tx, game, game.rules.notices(game.round, player, order))
    return counts


def games_with_late_order(tx: Transaction, player: PlayerId) -> list[RunningGame]:
    return [game for game in tx.games.values() if player in game.late_book]


def late_players(tx: Transaction) -> list[PlayerId]:
    """Those whose late orders a GM could accept."""
    late = dict.fromkeys(player for game in tx.games.values() for player in game.late_book)
    return [player for player in late if not is_frozen_gm(tx, tx.members[player])]


def admit_late_orders(tx: Transaction, player: PlayerId) -> bool:
    """False if none of them counts, as later ones stand."""
    late = [(game, order) for game in tx.games.values() for order in game.late_book.take(player)]
    counted = [file_order(tx, game, *order) for game, order in late]
    return any(counted)
