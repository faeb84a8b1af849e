"""Files a believed mail's orders and press, and words that part of its receipt."""

from collections.abc import Sequence

from pbem.document import Block, Heading, Quote, Specimen
from pbem.letter import LetterKind
from pbem.office.interpret.claims import Claim
from pbem.office.interpret.press import MAX_PRESS
from pbem.office.interpret.understanding import press_too_long
from pbem.office.rounds import orders
from pbem.office.zine.state import Book, Member, Press, Stamp
from pbem.office.zine.transaction import Transaction
from pbem.office.zine.wording import say
from pbem.text import Moment, _


def file_claims(
    tx: Transaction, member: Member, claims: Sequence[Claim], stamp: Stamp, book: Book
) -> list[Block]:
    blocks: list[Block] = []
    several = len(tx.games_of(member)) > 1
    for claim in claims:
        hosted, finding = claim.games[0], claim.finding
        if several and len(claim.games) == 1 and Heading(text=hosted.title) not in blocks:
            blocks.append(Heading(text=hosted.title))
        for slot, order in finding.orders.items():
            counts = orders.file_order(tx, book, hosted, member.id, slot, order, stamp)
            blocks += hosted.game.describe(hosted.round, member.id, order)
            if not counts:
                blocks += say(_("But you have sent a later order, and that one stands."))
        if finding.problem:
            blocks += say(finding.problem)
        blocks += finding.details
    return blocks


def explain_lateness(tx: Transaction, member: Member, stamp: Stamp, book: Book) -> list[Block]:
    """For a mail that holds an order. The GMs hear of it while they can still accept it."""
    issue = tx.round.issue
    if book is tx.round.book:
        if stamp.arrived >= tx.round.opened or issue == tx.state.first_issue:
            return []
        return say(
            _("This came too late for the last issue, and counts for issue {issue}.", issue=issue)
        )
    if orders.is_frozen_gm(tx, member):
        return say(_("You have seen this round's draft, so your order counts for the next round."))
    late = [tx.games[game].game for game, sent in book.orders.items() if sent.get(member.id)]
    caveats = say(*filter(None, (game.never_carried_over for game in late)))
    if tx.round.draft:
        note = _(
            "An order from {name} did not make it into the draft. It arrived on {arrived}, and "
            "counts for the next round unless you reply with this command:",
            name=member.name,
            arrived=Moment(at=stamp.arrived),
        )
        command = Specimen(lines=[_("ACCEPT {name}", name=member.name)])
        tx.tell_gms(LetterKind.LATE_ORDER, _("A late order"), [*say(note), command, *caveats])
    if late and len(caveats) == len(late):
        return caveats
    general = say(
        _(
            "This is too late for issue {issue}. Unless the GM accepts it, it is your order "
            "for the next round.",
            issue=issue,
        )
    )
    return [*general, *caveats]


def file_press(tx: Transaction, member: Member, texts: Sequence[str], stamp: Stamp) -> list[Block]:
    if not texts:
        return []
    if not tx.games_of(member):
        return say(_("Only those who play can write press."))
    book = orders.book_for(tx, member, stamp.arrived)
    issue = tx.round.issue + (book is tx.round.late)
    blocks: list[Block] = []
    for text in texts:
        his = [press.text for press in book.press if press.player == member.id]
        if text not in his:
            if sum(map(len, his)) + len(text) > MAX_PRESS:
                blocks += say(press_too_long())
                continue
            number = tx.state.count("press")
            book.press.append(Press(number=number, player=member.id, text=text, stamp=stamp))
        blocks += [*say(_("Your press for issue {issue}:", issue=issue)), Quote(text=text)]
    return blocks


def withdraw_press(tx: Transaction, member: Member, stamp: Stamp) -> list[Block]:
    book = orders.book_for(tx, member, stamp.arrived)
    kept = [press for press in book.press if press.player != member.id or press.stamp > stamp]
    if len(kept) < len(book.press):
        book.press = kept
        return say(_("Your earlier press is withdrawn."))
    if book is tx.round.late and any(p.player == member.id for p in tx.round.book.press):
        return say(_("The round is closed, so only the GM can still cut your press."))
    return say(_("You have no press to withdraw."))
