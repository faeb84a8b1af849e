"""Which issue an order is for: as `FOR ISSUE n:` says, or as looser words suggest."""

import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace

from pbem.document import Specimen
from pbem.games.contract import Certainty
from pbem.lines import Line, Origin
from pbem.office.interpret.claims import Claim
from pbem.parsing.names import fold
from pbem.parsing.numbers import CARDINALS, ORDINALS
from pbem.parsing.tokens import numbers_in
from pbem.text import Words, _

_NR = r"(?:nr\.?|no\.?|n[°º]|#)"
_HEADING = re.compile(
    r"[\s*_=#-]*+(?:(?:und|and|et) +)?(?:f(?:ü|ue?)r +(?:die +)?ausgabe|for +issue"
    rf"|pour +(?:le +)?(?:num[eé]ro|n[°º])) *{_NR}? *([0-9]{{1,6}})\b"
    r"(?:[ ,]++(?:dann|bitte|schon|mal|then|please|alors|svp)\b)*+"
    r"(?P<rest>[\s*_=#.-]*+$|(?P<words>[^:.!?\d]{0,40}):.*)",
    re.IGNORECASE,
)
_ISSUE = "(?:ausgabe|heft|issue|numero)"
_MENTION = re.compile(
    rf"\b(?:{_ISSUE}|(?:fur|fuer|for|pour)(?: die| le)?(?= (?:nr|no\.|n°|#))) ?{_NR}? ?"
    rf"(\d{{1,6}}|{'|'.join(CARDINALS)})\b"
    rf"|\b(\d{{1,6}}(?=\.|e|st|nd|rd|th)|{'|'.join(ORDINALS)})(?:\.|e|eme|st|nd|rd|th)? {_ISSUE}\b"
    r"(?! ?\d)|\b(ue?bernae?chste|after next)"
)
_SENTENCE_END = re.compile(r"(?<=[!?.])(?<!\d\.)(?<!\bnr\.)(?<!\bno\.) |(?<=\d\.) (?!ausg|heft|\d)")


def follow_headings(
    lines: Iterable[Line], current: int
) -> tuple[list[Line], dict[int, int], set[int]]:
    """The lines less their headings, each line's issue, and the lines that were only a heading.

    Words before the colon that are not understood stay, so that the game can weigh them.
    """
    rest, issues, headings, issue = [], {}, set(), None
    for line in lines:
        found = _HEADING.match(line.text) if line.origin == Origin.NEW else None
        words = (found["words"] or "").strip(" \t,*_") if found else ""
        # "Für Ausgabe 4 vielen Dank:" is talk about an issue that has appeared.
        if found and not (words and int(found[1]) < current):
            issue = int(found[1])
            text = found["rest"].strip() if words else found["rest"].partition(":")[2].lstrip("*_ ")
            if not text.strip():
                headings.add(line.number)
            rest.append(replace(line, text=text))
        else:
            rest.append(line)
        if issue is not None:
            issues[line.number] = issue
    return rest, issues, headings


def checked(claims: Sequence[Claim], lines: Sequence[Line], current: int) -> list[Claim]:
    """Keeps an order from replacing this round's if the words around it name another issue."""
    ordering = {number for claim in claims for number in claim.finding.lines}
    named = _named_loosely(lines, ordering, current)
    subject = _issue_in(" ".join(line.text for line in lines if line.in_subject), current)
    result = []
    for claim in claims:
        meant = claim.issue or current
        issues = {named[number] for number in claim.finding.lines if number in named}
        if not issues and subject and not claim.issue:
            issues = {subject}
        others = issues - {meant} if claim.finding.orders else set()
        result.append(_for_another(claim, max(others), current) if others else claim)
    return result


def _for_another(claim: Claim, issue: int, current: int) -> Claim:
    """An issue that has appeared cannot be ordered for, and is often named just to thank for it."""
    if issue < current:
        is_denied = claim.finding.certainty == Certainty.DENIED
        return claim if is_denied else claim.changed(certainty=Certainty.DOUBTFUL)
    problem = _(
        "Your order mentions issue {issue}, but issue {current} is in preparation, so it does not "
        "count yet. Please send it again below the line that you mean:",
        issue=issue,
        current=current,
    )
    commands: list[Words] = [_("FOR ISSUE {n}:", n=n) for n in sorted({current, issue})]
    return claim.changed(
        orders={},
        problem=problem,
        details=[Specimen(lines=commands)],
        tried=True,
        certainty=Certainty.CERTAIN,
    )


def _named_loosely(lines: Sequence[Line], ordering: Set[int], current: int) -> dict[int, int]:
    """For the `ordering` lines, the issue that their sentence or the line above them names."""
    named: dict[int, int] = {}
    above, carried = "", None
    for line in (line for line in lines if line.text.strip()):
        if line.number not in ordering:
            above, carried = line.text, None
            continue
        announcing = _SENTENCE_END.split(fold(above))[-1]
        sentences = _SENTENCE_END.split(fold(line.text))
        own = [s for s in sentences if len(numbers_in(s)) > 2 or s.endswith(":")] or sentences
        own += [] if announcing.endswith((".", "!", "?")) else [announcing]
        above, carried = "", _issue_in(" ; ".join(own), current) or carried
        if carried:
            named[line.number] = carried
    return named


def _issue_in(text: str, current: int) -> int | None:
    found = _MENTION.search(fold(text))
    if found is None:
        return None
    if found[3]:
        return current + 1
    number = found[1] or found[2]
    return int(number) if number.isdigit() else (CARDINALS | ORDINALS)[number]
