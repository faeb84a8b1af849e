"""Turns the line-ups of a mail into orders, refusals and questions."""

from collections.abc import Iterator

from pbem.document import Block
from pbem.games.boxing.lineup import ROUNDS
from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.boxer_names import MOST_NAMES_LISTED, STRANGER, Sender
from pbem.games.boxing.orders.context import Attempt
from pbem.games.boxing.orders.model import Order
from pbem.games.boxing.orders.notation.candidate import Flaw
from pbem.games.boxing.orders.refusals import advice, faults, question, refusal, shown, whole
from pbem.games.boxing.state import Boxer
from pbem.games.contract import Finding
from pbem.text import Text, _

LABEL = _("line-up")
_MOST_VERSIONS_SHOWN = 3


def serious(found: list[Attempt]) -> list[Attempt]:
    """Drops the numbers that are more likely chat than a try at a line-up."""
    clear = [attempt for attempt in found if not attempt.candidate.faint]
    served = {boxer.id for attempt in clear for name in attempt.names for boxer in name.own}
    return [a for a in found if not a.candidate.faint or _is_try(a, bool(clear), served)]


def _is_try(attempt: Attempt, beside_clear: bool, served: set[int]) -> bool:
    intro, candidate = attempt.intro, attempt.candidate
    labelled = intro is None or intro.is_label
    named = {boxer.id for name in attempt.names for boxer in name.own}
    if beside_clear:
        rethought = intro is not None and intro.says(words.RETHINK)
        return labelled and (rethought or (bool(served) and bool(named - served)))
    if attempt.sparring or (intro and intro.says(words.LINEUP)) or (named and labelled):
        return True
    if candidate.flaw is Flaw.UNCLEAR:
        return True
    return labelled and (candidate.flaw is Flaw.SMUDGED or len(candidate.values) >= ROUNDS // 2)


def judged(sender: Sender, found: list[Attempt]) -> Iterator[Finding[Order]]:
    by_boxer: dict[int, tuple[Boxer, list[Attempt]]] = {}
    for attempt in found:
        meant = _meant(sender, attempt)
        if isinstance(meant, Text):
            problem = _("A line-up does not count yet. {why}", why=meant)
            details = _with_names(sender, attempt)
            yield question(attempt.lines, LABEL, problem, details, named=_named([attempt]))
        else:
            for boxer in meant:
                by_boxer.setdefault(boxer.id, (boxer, []))[1].append(attempt)
    for boxer, versions in by_boxer.values():
        yield _for_boxer(boxer, versions)


def _meant(sender: Sender, attempt: Attempt) -> list[Boxer] | Text:
    if attempt.stranger:
        return STRANGER
    return sender.meant(attempt.names, shared=attempt.shared)


def _named(found: list[Attempt]) -> bool:
    return any(name.own for attempt in found for name in attempt.names)


def _values(attempt: Attempt) -> tuple[int, ...]:
    """The numbers to show him in the answer. There are none if he sent far too many."""
    return whole(attempt.candidate) if len(attempt.candidate.values) <= ROUNDS + 1 else ()


def _with_names(sender: Sender, attempt: Attempt) -> list[Block]:
    boxers = sender.fighters[:MOST_NAMES_LISTED]
    if not boxers:
        return []
    examples = [shown(boxer, _values(attempt)) for boxer in boxers]
    return advice(_("Please put your boxer's full name before his numbers, like this:"), *examples)


def _for_boxer(boxer: Boxer, versions: list[Attempt]) -> Finding[Order]:
    lines = frozenset(number for attempt in versions for number in attempt.lines)
    named = _named(versions)
    different = list({attempt.candidate.values: attempt for attempt in versions}.values())
    if len(different) > 1 and all(attempt.candidate.values for attempt in different):
        problem = _("You sent different line-ups for {boxer}. Which one counts?", boxer=boxer.name)
        choices = [shown(boxer, _values(a)) for a in different[:_MOST_VERSIONS_SHOWN]]
        details = advice(_("Please reply with just one of them:"), *choices)
        return question(lines, LABEL, problem, details, named=named)
    for attempt in versions:
        found = faults(attempt.candidate, boxer.strength)
        if all(version.talk for version in versions) and attempt.candidate.values:
            found.append(_("I cannot tell whether you are ordering it or only talking about it."))
        if found:
            return question(lines, LABEL, *refusal(attempt.candidate, boxer, found), named=named)
    order = Order.line_up(boxer, whole(versions[0].candidate))
    label = _("line-up for {boxer}", boxer=boxer.name)
    return Finding(lines, label, {order.slot: order}, named=named)


def in_old_text(attempt: Attempt) -> Finding[Order]:
    problem = _(
        "There is a line-up in what looks like an older mail below yours, so it does not count."
    )
    numbers = shown(None, _values(attempt))
    details = advice(_("If it is your order, type it at the very top of your reply:"), numbers)
    return question(attempt.lines, LABEL, problem, details, named=_named([attempt]))
