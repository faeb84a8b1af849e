"""Passages that several of the zine's letters share."""

from collections.abc import Callable, Sequence

from pbem.document import Block, Heading, Paragraph
from pbem.letter import LetterKind, Priority
from pbem.office.zine.running_game import RunningGame
from pbem.office.zine.state import Member
from pbem.office.zine.transaction import Transaction
from pbem.text import Moment, Words, _


def say(*sentences: Words) -> list[Block]:
    return [Paragraph(text=sentence) for sentence in sentences]


def hello(name: str) -> list[Block]:
    return say(_("Hello {name},", name=name))


def by_game(
    games: Sequence[RunningGame], part: Callable[[RunningGame], Sequence[Block]]
) -> list[Block]:
    """Each game's part, under its title if there are several."""
    blocks: list[Block] = []
    for game in games:
        own = part(game)
        if own and len(games) > 1:
            blocks.append(Heading(text=game.title))
        blocks += own
    return blocks


def standing(tx: Transaction, member: Member) -> list[Block]:
    return by_game(tx.games_of(member), lambda game: game.standing(member.id))


def profile(tx: Transaction, member: Member) -> list[Block]:
    return by_game(tx.games_listing(member), lambda game: game.rules.profile(game.state, member.id))


def deadline_news(tx: Transaction) -> Words:
    issue, at = tx.issue.number, Moment(at=tx.round.deadline)
    if tx.state.other_round:
        return _(
            "Issue {issue} is being corrected. Orders for the next one count; its deadline waits.",
            issue=tx.state.published[-1],
        )
    if tx.issue.draft:
        return _("Issue {issue} is closed. It will name the next deadline.", issue=issue)
    if tx.state.paused:
        return _("The zine is paused. Orders still count; a new deadline will be announced.")
    if tx.now > tx.round.deadline:
        return _("The deadline for issue {issue} was {deadline}.", issue=issue, deadline=at)
    return _("The deadline for issue {issue} is {deadline}.", issue=issue, deadline=at)


def deadline(tx: Transaction) -> list[Block]:
    return say(deadline_news(tx))


def write_to_managers(
    tx: Transaction,
    kind: LetterKind,
    subject: Words,
    body: Callable[[Member], Sequence[Block]],
    *,
    shows_standing: bool = False,
) -> None:
    for member in tx.managers():
        to, blocks = tx.to_member(member), [*hello(member.name), *body(member)]
        shows = tx.games_of(member) if shows_standing else ()
        tx.post(to, kind, subject, blocks, shows=shows, priority=Priority.MANAGER)
