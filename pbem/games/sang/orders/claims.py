"""Reads a whole mail, and claims the lines that report a battle or answer a report."""

from collections.abc import Sequence, Set
from dataclasses import replace
from datetime import datetime
from itertools import accumulate

from pbem.document import Block, Bullets, Paragraph
from pbem.games.contract import Finding, PlayerId
from pbem.games.sang.disputes import decision_for, first_sent
from pbem.games.sang.orders.battle_report import BadReport, cast_of, report_of
from pbem.games.sang.orders.challenges import Reason, agrees, challenge_in, reason_in
from pbem.games.sang.orders.passages import Passage, announces, passages
from pbem.games.sang.orders.tokens import NOBODY, Cast, each_token, may_have_noun, of_kind, tokenise
from pbem.games.sang.orders.words import Kind
from pbem.games.sang.state import CHALLENGE, REPORT, Order, Report, SangRound
from pbem.lines import Line, Origin
from pbem.parsing.tokens import has_digit
from pbem.text import Text, Words, _

_MOST_READ, _LINE_COST = 60_000, 20  # characters read, and what each line counts on top
_MOST_REPORTS = 4
LABEL = _("a battle report")


def claim(
    round_: SangRound, player: PlayerId, lines: Sequence[Line], arrived: datetime
) -> list[Finding[Order]]:
    new = readable(lines, Origin.NEW)
    challenges = {line.number for line in new if challenge_in(line.text) is not None}
    agreements = frozenset(line.number for line in new if agrees(line.text))
    answers, opponent = challenges | agreements, round_.state.opponent_of(player)
    cast = cast_of(round_.state, player, opponent)
    found = list(passages([line for line in new if line.number not in answers], cast))
    findings = _reported(round_, player, [one for one in found if one.is_report][:_MOST_REPORTS])
    filed = round_.orders.get(opponent, {}).get(REPORT) if opponent else None
    theirs = filed.order.report if filed else None
    if challenges:
        findings.append(_challenge(reason_in(new), theirs, cast))
    elif agreements and theirs and not findings:
        order = Order(report=theirs)
        findings.append(Finding(agreements, _("agreement with a report"), {REPORT: order}))
    elif not findings and (hint := next(filter(_may_be_report, found), None)):
        advice = _("If this is meant as your report, please use the form, with its first line.")
        findings.append(_unused(hint.lines, LABEL, advice, tried=True))
    if findings and (obstacle := _obstacle(round_, player)):
        numbers = {number for finding in findings for number in finding.lines}
        return [_unused(numbers, findings[0].label, obstacle)]
    return [_in_context(round_, player, finding) for finding in findings]


def readable(lines: Sequence[Line], origin: Origin) -> list[Line]:
    """The first lines of that origin. The rest of a very long mail is left for the GM to read."""
    chosen = [line for line in lines if line.origin is origin]
    read = accumulate(len(line.text) + _LINE_COST for line in chosen)
    return [line for line, length in zip(chosen, read, strict=True) if length <= _MOST_READ]


def looks_like_order(text: str) -> bool:
    """Whether the line is a command, or figures with no more than a name beside them."""
    shouted = text.strip()[:4].isupper()
    if shouted and challenge_in(text) is not None:
        return True
    if not (shouted or has_digit(text)) or not may_have_noun(text):
        return False
    tokens, strange = [], 0
    for token in each_token(text, NOBODY):
        tokens.append(token)
        if token.kind is Kind.UNKNOWN:
            strange += 1
            if strange > 3 or not token.text[:1].isupper():
                return False
    if announces(tokens):
        return tokens[0].text.isupper()
    return bool(of_kind(tokens, Kind.FIELD)) and any(token.text[:1].isdigit() for token in tokens)


def _unused(
    lines: Set[int], label: Words, problem: Text, *, tried: bool = False, named: bool = False
) -> Finding[Order]:
    """Nothing comes of these lines, so the GM gets to read them."""
    numbers = frozenset(lines)
    return Finding(numbers, label, problem=problem, tried=tried, named=named, unread=numbers)


def _obstacle(round_: SangRound, player: PlayerId) -> Text | None:
    meeting = round_.state.pairing_of(player)
    if round_.state.players[player].left:
        return _("You are no longer in this tournament, so this does not count.")
    if meeting is None or meeting.b is None:
        return _("No battle was paired for you in this round, so there is nothing to report.")
    if meeting.ruling:
        return _("The GM has ruled on this battle, and only he can change that.")
    return None


def _reported(round_: SangRound, player: PlayerId, found: list[Passage]) -> list[Finding[Order]]:
    meeting = round_.state.pairing_of(player)
    if not (meeting and meeting.b):
        return [_finding([passage]) for passage in found]
    good: dict[Report, list[Passage]] = {}
    refusals = []
    for passage in found:
        try:
            good.setdefault(report_of(passage, round_.state, meeting, player), []).append(passage)
        except BadReport as bad:
            refusals.append(_refused(_finding([passage]), bad.reasons))
    findings = [replace(_finding(good[one]), orders={REPORT: Order(report=one)}) for one in good]
    if len(findings) > 1:
        twice = _("Your mail holds two different reports. Please send one.")
        return [_refused(replace(_finding(found), named=any(f.named for f in findings)), [twice])]
    return findings + refusals


def _finding(found: Sequence[Passage]) -> Finding[Order]:
    return Finding(
        frozenset(number for passage in found for number in passage.lines),
        LABEL,
        named=any(passage.named and not passage.stranger for passage in found),
        unread=frozenset(number for passage in found for number in passage.unread),
    )


def _refused(finding: Finding[Order], reasons: Sequence[Words]) -> Finding[Order]:
    details: list[Block] = [
        Bullets(items=list(reasons)),
        Paragraph(text=_("Please send the whole report again. Any earlier one stands until then.")),
    ]
    problem = _("Your report does not count, for this reason:")
    return replace(finding, problem=problem, details=details, tried=True)


def _may_be_report(passage: Passage) -> bool:
    """A no-show or a lone figure in a sentence may be chat, or his only report."""
    absent = any(outcome.ending == "absent" for outcome in passage.said.outcomes)
    return absent or any("ee" in one.counts for one in passage.said.accounts.values())


def _challenge(reason: Reason, theirs: Report | None, cast: Cast) -> Finding[Order]:
    label = _("a challenge")
    sides = of_kind(tokenise(reason.text, cast), Kind.SIDE)
    named = any(not side.mine and not side.pronoun for side in sides)
    if theirs is None:
        problem = _(
            "Your opponent has sent no report in this round, so there is nothing to challenge. "
            "A result that an issue has printed stands."
        )
        return _unused(reason.lines, label, problem, named=named)
    order = Order(report=theirs, challenges=True, reason=reason.text)
    return Finding(reason.lines, label, {CHALLENGE: order}, named=named, unread=reason.cut)


def _in_context(round_: SangRound, player: PlayerId, finding: Finding[Order]) -> Finding[Order]:
    """Keeps what the replaced order had secured: its time of sending, and an open dispute."""
    if not finding.orders:
        return finding
    [order], decision = finding.orders.values(), decision_for(round_, player)
    earlier = None if order.challenges else round_.orders.get(player, {}).get(REPORT)
    since = first_sent(earlier) if earlier and earlier.order.report == order.report else None
    # If he changes a report that the opponent contradicted too late, the two are now in dispute.
    yields = bool(earlier) and not since and decision.objector not in (None, player)
    marks = {"in_dispute": decision.ending == "disputed" or yields, "since": since}
    return replace(finding, orders={order.slot: order.model_copy(update=marks)})
