"""Where each member stands in this round, and what the GM can do about it."""

from collections.abc import Collection
from dataclasses import dataclass

from pbem.office.rounds import orders
from pbem.office.zine.outbox import Outbox
from pbem.office.zine.state import Member
from pbem.office.zine.transaction import Transaction
from pbem.parsing.names import fold


@dataclass(frozen=True)
class Seat:
    member: Member
    games: list[str]  # the titles of those that he plays
    missing: bool
    excused: bool
    late: bool
    held: bool
    bounces: bool


def seats(tx: Transaction) -> list[Seat]:
    """Those who owe an order come first, and those who have left last."""
    refused = _refused(tx)
    found = [_seat(tx, member, refused) for member in tx.state.members.values()]
    return sorted(found, key=lambda one: (not one.games, not one.missing, fold(one.member.name)))


def seat(tx: Transaction, member: Member) -> Seat:
    return _seat(tx, member, _refused(tx))


def _refused(tx: Transaction) -> set[str]:
    failed = Outbox(tx.zine.store, tx.state).failed(tx.round.first_batch)
    return {delivery.letter.to.address for delivery in failed}


def _seat(tx: Transaction, member: Member, refused: Collection[str]) -> Seat:
    round_, games = tx.round, tx.games_of(member)
    missed = [hosted.id for hosted in games if hosted.game.misses(hosted.round, member.id)]
    may_order = bool(games) and not orders.is_frozen_gm(tx, member)
    held = (q for q in tx.state.questions if q.player == member.id and q.topic == "held")
    return Seat(
        member=member,
        games=[hosted.title for hosted in games],
        missing=bool(missed),
        excused=bool(missed) and all(member.id in round_.excuses.get(game, ()) for game in missed),
        late=may_order and any(sent.get(member.id) for sent in round_.late.orders.values()),
        held=may_order
        and any(q.tried and (q.issue == round_.issue or not q.excused) for q in held),
        bounces=member.bounced_in == round_.issue or member.addresses[0] in refused,
    )
