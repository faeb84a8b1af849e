"""The GM rules on a manager's order or NMR, in whatever game. The issue prints each ruling."""

from collections.abc import Sequence
from functools import partial

from pbem.document import Block, Bullets
from pbem.errors import Refused
from pbem.lines import Line
from pbem.office.gm.action import Action, find_manager, find_member, listed_in
from pbem.office.gm.game_rulings import try_in_each
from pbem.office.interpret.claims import Claim, claim_lines
from pbem.office.interpret.incoming import Incoming
from pbem.office.rounds import orders, receipts
from pbem.office.zine import Member, Stamp, Transaction, say
from pbem.parsing.names import fold
from pbem.text import Text, Words, _, one_of

ACTIONS: list[Action] = []
action = partial(listed_in, ACTIONS, redrafts=True, for_round=True)

_MOST_FAULTS = 15


def _ruled(tx: Transaction, member: Member, ruling: Words, filed: Sequence[Block] = ()) -> Words:
    receipts.send_receipt(tx, member, [*say(ruling), *filed])
    return tx.issue.add_ruling(ruling)


def _orderer(tx: Transaction, who: str) -> Member:
    member = find_manager(tx, who)
    if orders.is_frozen_gm(tx, member):
        raise Refused(_("A GM who plays cannot change his orders once the round has closed."))
    return member


def _file(tx: Transaction, member: Member, claims: Sequence[Claim], stamp: Stamp) -> list[Block]:
    return receipts.file_claims(tx, member, claims, stamp, late=False)


def _explained(problem: Words, details: Sequence[Block]) -> Words:
    """With the faults that a receipt lists below it. The advice there is for the manager."""
    faults = [item for block in details if isinstance(block, Bullets) for item in block.items]
    for fault in faults[:_MOST_FAULTS]:
        problem = Text(id="{a} {b}", args={"a": problem, "b": fault})
    return problem


@action(("eintragen", "enter", "saisir"), _("Enters an order that came by phone or letter."))
def _enter(tx: Transaction, manager: str, text: str) -> Words:
    member = _orderer(tx, manager)
    lines = [Line(number, line) for number, line in enumerate(text.split("\n"))]
    claims = claim_lines(tx.games_of(member), member.id, lines, tx.now)
    for claim in claims:
        if claim.finding.problem:
            raise Refused(_explained(claim.finding.problem, claim.finding.details))
    if not any(claim.finding.orders for claim in claims):
        raise Refused(_("That text holds no order."))
    # Arrival times are whole seconds, and a mail within this one is taken to be the later.
    now = tx.now.replace(microsecond=0)
    ruling = _("The GM entered an order for {name}.", name=member.name)
    return _ruled(tx, member, ruling, _file(tx, member, claims, Stamp(now, now, 0)))


@action(("annehmen", "accept", "accepter"), _("Accepts his late order."))
def _accept(tx: Transaction, manager: str) -> Words:
    member = _orderer(tx, manager)
    if not orders.games_with_late_order(tx, member.id):
        raise Refused(_("{name} has no late order.", name=member.name))
    if not orders.admit_late_orders(tx, member.id):
        raise Refused(_("A later order of {name} stands already.", name=member.name))
    ruling = _("The GM accepted a late order from {name}.", name=member.name)
    return _ruled(tx, member, ruling)


@action(
    ("bestätigen, bestaetigen", "release", "confirmer"),
    _("Accepts the order in his latest held mail."),
)
def _release(tx: Transaction, manager: str) -> Words:
    """Only its orders: the rest of an unconfirmed mail could take over his seat."""
    member = _orderer(tx, manager)
    held = [q for q in tx.state.questions if q.topic == "held" and q.player == member.id]
    for question in reversed(held):
        incoming = Incoming.kept(tx, question.mail, question.stamp)
        claims = incoming.understood(tx, member).claims
        if any(claim.finding.orders for claim in claims):
            tx.state.questions.remove(question)
            ruling = _("The GM accepted an unconfirmed order from {name}.", name=member.name)
            return _ruled(tx, member, ruling, _file(tx, member, claims, question.stamp))
    raise Refused(_("No held mail of {name} holds a legal order.", name=member.name))


@action(("entschuldigen", "excuse", "excuser"), _("Spares him this round's NMR."))
def _excuse(tx: Transaction, manager: str) -> Words:
    member = find_manager(tx, manager)
    if not orders.misses(tx, member):
        raise Refused(_("{name} owes nothing this round.", name=member.name))
    for game in tx.games_of(member):
        game.book.excuses[member.id] = "ruling"
    return tx.issue.add_ruling(_("The GM excused {name} for this round.", name=member.name))


@action(
    ("begnadigen", "pardon", "gracier"),
    _("Cancels his last NMR, and the expulsion that it caused."),
    for_round=False,
)
def _pardon(tx: Transaction, manager: str) -> Words:
    name, mark, game = manager.rpartition(" #")
    member = find_member(tx, name if mark else manager)
    games = [one for one in tx.games_listing(member) if not mark or fold(game) in one.names]
    pardoned, refusals = try_in_each(games, lambda one, state: one.rules.pardon(state, member.id))
    if not pardoned and tx.issue.draft and orders.misses(tx, member):
        raise Refused(_("His latest NMR is only in the draft. “EXCUSE” spares him that one."))
    if not pardoned:
        raise (
            refusals[-1]
            if refusals
            else Refused(_("{name} does not play there.", name=member.name))
        )
    if len(pardoned) > 1:
        choices = one_of(f"{member.name} #{id_}" for id_ in pardoned)
        raise Refused(_("He has NMRs in several games. Write {choices}.", choices=choices))
    [(id_, (state, _result))] = pardoned.items()
    tx.games[id_].changed(state)
    ruling = _("The GM cancelled the last NMR of {name}.", name=member.name)
    return _ruled(tx, member, ruling)
