"""What a GM should look at before he approves, and the letter that brings him the draft."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pbem.document import Block, Bullets, Heading, Paragraph, Table
from pbem.games.contract import PlayerId
from pbem.letter import LetterKind
from pbem.office.maintenance import aftermath
from pbem.office.rounds import drafts, orders
from pbem.office.zine.outbox import Outbox
from pbem.office.zine.state import Draft, Excuse
from pbem.office.zine.transaction import Transaction
from pbem.office.zine.wording import say
from pbem.text import Series, Text, Words, _, all_of, ngettext


@dataclass(frozen=True)
class Concern:
    text: Words
    ordinary: bool = False  # only ordinary ones let `auto_approve` fire


def concerns(tx: Transaction) -> list[Concern]:
    draft = tx.round.draft
    found = list(_of_results(tx, draft)) if draft else []
    found += [Concern(text) for text in (*_of_mail(tx), *aftermath.of_restore(tx))]
    if count := len(Outbox(tx.zine.store, tx.state).failed()):
        text = ngettext(
            "{n} mail could not be delivered.", "{n} mails could not be delivered.", count
        )
        found.append(Concern(text, ordinary=True))
    return found + [Concern(text, ordinary=True) for text in aftermath.of_backup(tx)]


def _names(tx: Transaction, players: Iterable[PlayerId]) -> Series:
    return all_of(tx.state.members[player].name for player in dict.fromkeys(players))


def _of_results(tx: Transaction, draft: Draft) -> Iterator[Concern]:
    for game, result in drafts.drafted_results(tx, draft).games.items():
        if (hosted := tx.games.get(game)) is None:
            continue
        missing = [p for p in hosted.active if hosted.game.misses(hosted.round, p)]
        found = []
        if 2 * len(missing) > len(hosted.active):
            text = _("More than half missed the deadline. Is the mail getting through?")
            found.append(Concern(text))
        if result.nmrs:
            found.append(Concern(_("NMR: {names}", names=_names(tx, result.nmrs)), ordinary=True))
        if result.expelled:
            found.append(Concern(_("Expelled: {names}", names=_names(tx, result.expelled))))
        excuses = tx.round.excuses.get(game, {})
        for why in dict.fromkeys(excuses.values()):
            if spared := [player for player in missing if excuses.get(player) == why]:
                found.append(Concern(_spared(why, _names(tx, spared)), ordinary=why == "ruling"))
        failed = [p for p, why in excuses.items() if why in ("refused", "unreadable", "set-aside")]
        if partly := [p for p in failed if p not in missing and hosted.plays(p)]:
            text = _(
                "An order stands, but a further one did not count: {names}",
                names=_names(tx, partly),
            )
            found.append(Concern(text))
        for concern in found:
            titled = _("{game}: {concern}", game=hosted.title, concern=concern.text)
            yield Concern(titled, concern.ordinary) if len(tx.games) > 1 else concern


def _spared(why: Excuse, names: Series) -> Text:
    return {
        "refused": _("No NMR, as the order was refused or questioned: {names}", names=names),
        "unreadable": _("No NMR, as the mail was unreadable: {names}", names=names),
        "set-aside": _("No NMR, as the mail was set aside: {names}", names=names),
        "held": _("No NMR, as the order was held for confirmation: {names}", names=names),
        "unwarned": _("No NMR, as no mail named the deadline in time: {names}", names=names),
        "ruling": _("No NMR, as a GM excused it: {names}", names=names),
    }[why]


def _of_mail(tx: Transaction) -> Iterator[Words]:
    round_, state = tx.round, tx.state
    for hosted in tx.games.values():
        yield from hosted.game.concerns(hosted.round, tx.now)
    late = [p for p in round_.late.players() if not orders.is_frozen_gm(tx, state.members[p])]
    kept = {
        player
        for game, by_player in round_.late.orders.items()
        for player, sent in by_player.items()
        if sent and game in tx.games and not tx.games[game].game.never_carried_over
    }
    if waiting := [player for player in late if player in kept]:
        yield _("Late, and kept for the next round: {names}", names=_names(tx, waiting))
    if lapsing := [player for player in late if player not in kept]:
        yield _("Late, and void unless you accept it: {names}", names=_names(tx, lapsing))
    held = [q for q in state.questions if q.topic == "held" and q.tried]
    held = [q for q in held if q.issue == round_.issue or not q.excused]
    if held:
        names = _names(tx, (question.player for question in held if question.player))
        yield _("Held, and not yet confirmed: {names}", names=names)
    if count := sum(mail.stamp.arrived >= round_.opened for mail in state.set_aside):
        yield ngettext("{n} mail was set aside.", "{n} mails were set aside.", count)
    failed = Outbox(tx.zine.store, state).failed(round_.first_batch)
    refused = {delivery.letter.to.address for delivery in failed}
    bouncing = [
        member.id
        for member in tx.managers()
        if member.bounced_in == round_.issue or member.addresses[0] in refused
    ]
    if bouncing:
        yield _("Mail to these managers bounces: {names}", names=_names(tx, bouncing))
    if applicants := [entry.name for entry in state.applications if not entry.admitted]:
        yield _("Waiting to be admitted: {names}", names=all_of(applicants))


def checklist(tx: Transaction) -> list[Block]:
    """What needs a look, and the numbers by which press is cut or edited."""
    found = [concern.text for concern in concerns(tx)]
    if not tx.round.draft and (missing := orders.missing(tx)):
        found.append(_("No order yet: {names}", names=all_of(member.name for member in missing)))
    blocks: list[Block] = [
        Heading(text=_("What needs a look")),
        Bullets(items=found) if found else Paragraph(text=_("Nothing this time.")),
    ]
    if tx.round.book.press and (tx.round.draft or not tx.settings.zine.gm_plays):
        rows: list[list[Words]] = [
            [press.number, tx.state.members[press.player].name, " ".join(press.text.split())[:40]]
            for press in sorted(tx.round.book.press, key=lambda press: press.stamp)
        ]
        blocks.append(Table(head=[_("No."), _("Manager"), _("Press item")], rows=rows))
    return blocks


def send_draft(tx: Transaction, draft: Draft, *, recall: bool = False) -> None:
    issue = tx.round.issue
    advice = _(
        "Reply with “OK” alone on a line, and issue {issue} goes out as it stands below. To change "
        "something first, reply with “HELP” for the commands.",
        issue=issue,
    )
    body = [*say(advice), *checklist(tx)]
    subject = (
        _("Draft of issue {issue} is still waiting", issue=issue)
        if recall
        else _("Draft of issue {issue}", issue=issue)
    )
    for address in tx.settings.zine.gms:
        to = tx.to_gm(address, tx.codes.make("draft", address, draft.number))
        tx.post(to, LetterKind.DRAFT, subject, body, issue=drafts.issue_file(draft))
