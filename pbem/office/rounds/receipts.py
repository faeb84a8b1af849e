"""Files the orders found in a mail, and tells the manager what was understood and what stands."""

from collections.abc import Sequence

from pbem.document import Block, Heading, Specimen
from pbem.letter import LetterKind
from pbem.office.interpret.claims import Claim
from pbem.office.people import confirmations
from pbem.office.rounds import orders
from pbem.office.zine import Member, Question, Stamp, Transaction, say, wording
from pbem.text import Moment, _


def file_claims(
    tx: Transaction, member: Member, claims: Sequence[Claim], stamp: Stamp, *, late: bool
) -> list[Block]:
    blocks: list[Block] = []
    several = len(tx.games_of(member)) > 1
    for claim in claims:
        game, finding = claim.games[0], claim.finding
        if several and len(claim.games) == 1 and Heading(text=game.title) not in blocks:
            blocks.append(Heading(text=game.title))
        for slot, order in finding.orders.items():
            if late:
                counts = game.late_book.file(member.id, slot, order, stamp)
            else:
                counts = orders.file_order(tx, game, member.id, slot, order, stamp)
            blocks += game.describe(member.id, order)
            if not counts:
                blocks += say(_("But you have sent a later order, and that one stands."))
        if finding.problem:
            blocks += say(finding.problem)
        blocks += finding.details
    return blocks


def explain_lateness(tx: Transaction, member: Member, stamp: Stamp, *, late: bool) -> list[Block]:
    """For a mail that holds an order. The GMs hear of it while they can still accept it."""
    issue = tx.issue.number
    if not late:
        if stamp.arrived >= tx.round.opened or issue == tx.state.first_issue:
            return []
        return say(
            _("This came too late for the last issue, and counts for issue {issue}.", issue=issue)
        )
    if orders.is_frozen_gm(tx, member):
        return say(_("You have seen this round's draft, so your order counts for the next round."))
    games = orders.games_with_late_order(tx, member.id)
    caveats = say(*filter(None, (game.rules.never_carried_over for game in games)))
    if tx.issue.draft:
        note = _(
            "An order from {name} did not make it into the draft. It arrived on {arrived}, and "
            "counts for the next round unless you reply with this command:",
            name=member.name,
            arrived=Moment(at=stamp.arrived),
        )
        command = Specimen(lines=[_("ACCEPT {name}", name=member.name)])
        tx.tell_gms(LetterKind.LATE_ORDER, _("A late order"), [*say(note), command, *caveats])
    if games and len(caveats) == len(games):
        return caveats
    general = say(
        _(
            "This is too late for issue {issue}. Unless the GM accepts it, it is your order "
            "for the next round.",
            issue=issue,
        )
    )
    return [*general, *caveats]


def send_receipt(
    tx: Transaction,
    member: Member,
    body: list[Block],
    in_reply_to: str | None = None,
    asks: Question | None = None,
) -> None:
    to, plays = tx.to_member(member), bool(tx.games_of(member))
    blocks = [*wording.hello(member.name), *body]
    if plays:
        blocks += [Heading(text=_("Where you stand")), *wording.standing(tx, member)]
        blocks += wording.deadline(tx)
    if asks:
        to = confirmations.with_question(tx, to, asks)
    kind = LetterKind.CONFIRMATION if asks else LetterKind.RECEIPT
    subject = _("Please confirm") if asks else _("Receipt")
    tx.post(to, kind, subject, blocks, in_reply_to=in_reply_to, names_deadline=plays)
