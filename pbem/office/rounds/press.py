"""Files and withdraws press. Press that comes too late for one issue is the next one's."""

from collections.abc import Sequence

from pbem.document import Block, Quote
from pbem.office.interpret.press import MAX_PRESS
from pbem.office.interpret.understanding import press_too_long
from pbem.office.rounds import orders
from pbem.office.zine import Member, Stamp, Transaction, say
from pbem.office.zine.state import Press
from pbem.text import _


def file_press(tx: Transaction, member: Member, texts: Sequence[str], stamp: Stamp) -> list[Block]:
    if not texts:
        return []
    if not tx.games_of(member):
        return say(_("Only those who play can write press."))
    issue = _issue_for(tx, member, stamp)
    blocks: list[Block] = []
    for text in texts:
        if not tx.press.where(issue=issue, player=member.id, text=text):
            if not _has_room(tx, issue, member.id, text):
                blocks += say(press_too_long())
                continue
            number = tx.state.count("press")
            tx.press.insert(
                Press(number=number, issue=issue, player=member.id, text=text, stamp=stamp)
            )
        blocks += [*say(_("Your press for issue {issue}:", issue=issue)), Quote(text=text)]
    return blocks


def withdraw_press(tx: Transaction, member: Member, stamp: Stamp) -> list[Block]:
    issue = _issue_for(tx, member, stamp)
    his = tx.press.where(issue=issue, player=member.id)
    if earlier := [press for press in his if press.stamp <= stamp]:
        tx.press.remove(earlier)
        return say(_("Your earlier press is withdrawn."))
    if issue > tx.issue.number and tx.press.where(issue=tx.issue.number, player=member.id):
        return say(_("The round is closed, so only the GM can still cut your press."))
    return say(_("You have no press to withdraw."))


def admit_late_press(tx: Transaction) -> None:
    """What has no room waits for the next issue."""
    issue = tx.issue.number
    for press in tx.press.where(issue=issue + 1):
        if _has_room(tx, issue, press.player, press.text):
            tx.press.update(press, issue=issue)


def _issue_for(tx: Transaction, member: Member, stamp: Stamp) -> int:
    return tx.issue.number + orders.is_late(tx, member, stamp.arrived)


def _has_room(tx: Transaction, issue: int, player: str, text: str) -> bool:
    used = sum(len(press.text) for press in tx.press.where(issue=issue, player=player))
    return used + len(text) <= MAX_PRESS
