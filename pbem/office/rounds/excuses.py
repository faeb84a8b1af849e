"""Who is spared an NMR although his order is missing. `games/` gives the NMRs themselves."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from pbem.office.interpret.understanding import Understanding
from pbem.office.rounds import orders
from pbem.office.zine import Member, Transaction
from pbem.office.zine.state import Excuse


def tried_games(
    tx: Transaction, member: Member, understood: Understanding, *, late: bool = False
) -> list[str]:
    """A try for a later issue excuses nothing now."""
    now = [claim for claim in understood.claims if (claim.issue or 0) <= tx.issue.number + late]
    return replace(understood, claims=now).tries(tx.games_of(member))


def note_try(
    tx: Transaction, member: Member, games: Iterable[str], arrived: datetime, why: Excuse
) -> None:
    """One who tried gets no NMR, even if nothing came of it. A late try is for the next round."""
    for id_ in filter(tx.games.__contains__, games):
        _excuses(tx, member, id_, arrived).setdefault(member.id, why)


def note_success(tx: Transaction, member: Member, games: Iterable[str], arrived: datetime) -> None:
    """Once his order stands, the GM need not look at an earlier refusal."""
    for id_ in games:
        excuses = _excuses(tx, member, id_, arrived)
        if excuses.get(member.id) != "ruling" and not tx.games[id_].misses(member.id):
            excuses.pop(member.id, None)


def _excuses(tx: Transaction, member: Member, id_: str, arrived: datetime) -> dict[str, Excuse]:
    game = tx.games[id_]
    return (game.late_book if orders.is_late(tx, member, arrived) else game.book).excuses


def excuse_held_mail(tx: Transaction) -> None:
    """An order that still waits for its sender's yes spares him, but in one round only."""
    for question in tx.state.questions:
        if question.player and question.topic == "held" and not question.excused:
            member = tx.members[question.player]
            note_try(tx, member, question.tried, question.stamp.arrived, "held")
            question.excused = True


def excuse_unwarned(tx: Transaction, warned: set[str]) -> None:
    """`warned` holds the addresses that were told of the deadline in good time."""
    for member in orders.missing(tx):
        if warned.isdisjoint(member.addresses):
            for game in tx.games_of(member):
                game.book.excuses.setdefault(member.id, "unwarned")


def forget_unwarned(tx: Transaction) -> None:
    for game in tx.games.values():
        excuses = game.book.excuses
        for player in [player for player, why in excuses.items() if why == "unwarned"]:
            del excuses[player]
