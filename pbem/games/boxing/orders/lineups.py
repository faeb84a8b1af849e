"""Turns the line-ups of a mail into orders, refusals and questions."""

from collections.abc import Iterator

from pbem.document import Block, Paragraph, Specimen
from pbem.games.boxing.lineup import ROUNDS
from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.boxer_names import MOST_NAMES_LISTED, STRANGER, Corner, question
from pbem.games.boxing.orders.context import Attempt
from pbem.games.boxing.orders.faults import faults, refusal, shown, whole
from pbem.games.boxing.orders.model import Order
from pbem.games.boxing.orders.reading import Flaw
from pbem.games.boxing.state import Boxer
from pbem.games.contract import Finding
from pbem.text import Text, _

LABEL = _("line-up")
_MOST_VERSIONS_SHOWN = 3


def serious(found: list[Attempt]) -> list[Attempt]:
    """Drops the numbers that are more likely chat than a try at a line-up."""
    clear = [attempt for attempt in found if not attempt.reading.faint]
    served = {boxer.id for attempt in clear for name in attempt.names for boxer in name.own}
    return [a for a in found if not a.reading.faint or _is_try(a, bool(clear), served)]


def _is_try(attempt: Attempt, beside_clear: bool, served: set[int]) -> bool:
    intro, reading = attempt.intro, attempt.reading
    labelled = intro is None or intro.is_label
    named = {boxer.id for name in attempt.names for boxer in name.own}
    if beside_clear:
        rethought = intro is not None and intro.says(words.RETHINK)
        return labelled and (rethought or (bool(served) and bool(named - served)))
    if attempt.sparring or (intro and intro.says(words.LINEUP)) or (named and labelled):
        return True
    if reading.flaw is Flaw.UNCLEAR:
        return True
    return labelled and (reading.flaw is Flaw.SMUDGED or len(reading.values) >= ROUNDS // 2)


def judged(corner: Corner, found: list[Attempt]) -> Iterator[Finding[Order]]:
    by_boxer: dict[int, tuple[Boxer, list[Attempt]]] = {}
    for attempt in found:
        meant = _meant(corner, attempt)
        if isinstance(meant, Text):
            problem = _("A line-up does not count yet. {why}", why=meant)
            details = _with_names(corner, attempt)
            yield question(attempt.lines, LABEL, problem, details, named=_named([attempt]))
        else:
            for boxer in meant:
                by_boxer.setdefault(boxer.id, (boxer, []))[1].append(attempt)
    for boxer, versions in by_boxer.values():
        yield _for_boxer(boxer, versions)


def _meant(corner: Corner, attempt: Attempt) -> list[Boxer] | Text:
    if attempt.stranger:
        return STRANGER
    return corner.meant(attempt.names, shared=attempt.shared)


def _named(found: list[Attempt]) -> bool:
    return any(name.own for attempt in found for name in attempt.names)


def _values(attempt: Attempt) -> tuple[int, ...]:
    """For showing them back. Too many are not shown."""
    return whole(attempt.reading) if len(attempt.reading.values) <= ROUNDS + 1 else ()


def _with_names(corner: Corner, attempt: Attempt) -> list[Block]:
    boxers = corner.fighters[:MOST_NAMES_LISTED]
    if not boxers:
        return []
    return [
        Paragraph(text=_("Please put your boxer's full name before his numbers, like this:")),
        Specimen(lines=[shown(boxer, _values(attempt)) for boxer in boxers]),
    ]


def _for_boxer(boxer: Boxer, versions: list[Attempt]) -> Finding[Order]:
    lines = frozenset(number for attempt in versions for number in attempt.lines)
    named = _named(versions)
    different = list({attempt.reading.values: attempt for attempt in versions}.values())
    if len(different) > 1 and all(attempt.reading.values for attempt in different):
        problem = _("You sent different line-ups for {boxer}. Which one counts?", boxer=boxer.name)
        details: list[Block] = [
            Paragraph(text=_("Please reply with just one of them:")),
            Specimen(lines=[shown(boxer, _values(a)) for a in different[:_MOST_VERSIONS_SHOWN]]),
        ]
        return question(lines, LABEL, problem, details, named=named)
    for attempt in versions:
        found = faults(attempt.reading, boxer.strength)
        if all(version.talk for version in versions) and attempt.reading.values:
            found.append(_("I cannot tell whether you are ordering it or only talking about it."))
        if found:
            return question(lines, LABEL, *refusal(attempt.reading, boxer, found), named=named)
    order = Order.line_up(boxer, whole(versions[0].reading))
    label = _("line-up for {boxer}", boxer=boxer.name)
    return Finding(lines, label, {order.slot: order}, named=named)


def in_old_text(attempt: Attempt) -> Finding[Order]:
    problem = _(
        "There is a line-up in what looks like an older mail below yours, so it does not count."
    )
    details: list[Block] = [
        Paragraph(text=_("If it is your order, type it at the very top of your reply:")),
        Specimen(lines=[shown(None, _values(attempt))]),
    ]
    return question(attempt.lines, LABEL, problem, details, named=_named([attempt]))
