"""Reads a whole mail, and claims the lines that report a battle or answer a report."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from pbem.document import Block, Bullets, Paragraph
from pbem.games.contract import Finding, PlayerId
from pbem.games.sang.disputes import decide, first_sent
from pbem.games.sang.orders.battle_report import BadReport, cast_of, report_of
from pbem.games.sang.orders.challenges import agrees, challenge_in, reason_in
from pbem.games.sang.orders.model import REPORT, Order, Report
from pbem.games.sang.orders.passages import Passage, announces, passages
from pbem.games.sang.orders.tokens import Cast, of_kind, tokenise
from pbem.games.sang.orders.words import Kind
from pbem.games.sang.state import SangRound
from pbem.lines import Line, Origin
from pbem.parsing.tokens import has_digit
from pbem.text import Text, Words, _

_MOST_READ, _LINE_COST = 60_000, 20  # characters read, and what each line counts on top
_MOST_REPORTS = 4
LABEL = _("a battle report")


def claim(round_: SangRound, player: PlayerId, lines: Sequence[Line]) -> list[Finding[Order]]:
    new = [line for line in lines if line.origin is Origin.NEW]
    read = accumulate(len(line.text) + _LINE_COST for line in new)
    new = [line for line, length in zip(new, read, strict=True) if length <= _MOST_READ]
    challenges = [line for line in new if challenge_in(line.text) is not None]
    agreements = [line for line in new if agrees(line.text)]
    answers = {line.number for line in (*challenges, *agreements)}
    cast = cast_of(round_.state, player, round_.state.pairing_of(player))
    found = list(passages([line for line in new if line.number not in answers], cast))
    findings = _reported(round_, player, [one for one in found if one.is_report][:_MOST_REPORTS])
    if challenges:
        findings.append(_challenged(round_, player, challenges, reason_in(new), cast))
    elif agreements and not findings and (theirs := _opponents_report(round_, player)):
        findings.append(_filing(agreements, _("agreement with a report"), Order(report=theirs)))
    if not findings:
        findings = _hinted(found)
    if findings and (obstacle := _obstacle(round_, player)):
        numbers = frozenset(number for finding in findings for number in finding.lines)
        return [Finding(numbers, findings[0].label, problem=obstacle)]
    return [_marked(round_, player, finding) for finding in findings]


def looks_like_order(text: str) -> bool:
    """Whether the line is a command, or figures with no more than a name beside them."""
    shouted = text.strip()[:4].isupper()
    if not shouted and not has_digit(text):
        return False
    if shouted and challenge_in(text) is not None:
        return True
    tokens = tokenise(text, Cast())
    strange = of_kind(tokens, Kind.UNKNOWN)
    if len(strange) > 3 or not all(token.text[:1].isupper() for token in strange):
        return False
    if announces(tokens):
        return tokens[0].text.isupper()
    return bool(of_kind(tokens, Kind.FIELD)) and any(token.text[:1].isdigit() for token in tokens)


def _numbers(lines: Iterable[Line]) -> frozenset[int]:
    return frozenset(line.number for line in lines)


def _filing(lines: Iterable[Line], label: Words, order: Order) -> Finding[Order]:
    return Finding(_numbers(lines), label, {order.slot: order})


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
    findings = []
    for passage in found:
        finding: Finding[Order] = Finding(_numbers(passage.lines), LABEL)
        if meeting and meeting.b:
            try:
                order = Order(report=report_of(passage, round_.state, meeting, player))
                finding = _filing(passage.lines, LABEL, order)
            except BadReport as bad:
                finding = _refused(passage.lines, bad.reasons)
        findings.append(replace(finding, named=passage.named and not passage.strangers))
    good = [finding for finding in findings if finding.orders]
    if len({finding.orders[REPORT] for finding in good}) > 1:
        lines = [line for passage in found for line in passage.lines]
        twice = _refused(lines, [_("Your mail holds two different reports. Please send one.")])
        return [replace(twice, named=any(finding.named for finding in good))]
    return good[:1] + [finding for finding in findings if not finding.orders]


def _refused(lines: Iterable[Line], reasons: Sequence[Words]) -> Finding[Order]:
    details: list[Block] = [
        Bullets(items=list(reasons)),
        Paragraph(text=_("Please send the whole report again. Any earlier one stands until then.")),
    ]
    problem = _("Your report does not count, for this reason:")
    return Finding(_numbers(lines), LABEL, problem=problem, details=details, tried=True)


def _hinted(found: Sequence[Passage]) -> list[Finding[Order]]:
    """Asks about a no-show or a lone figure in a sentence, which may be chat or his only report."""
    for passage in found:
        absent = any(outcome.ending == "absent" for outcome in passage.said.outcomes)
        if absent or any("ee" in one.counts for one in passage.said.accounts.values()):
            advice = _("If this is meant as your report, please use the form, with its first line.")
            return [Finding(_numbers(passage.lines), LABEL, problem=advice, tried=True)]
    return []


def _opponents_report(round_: SangRound, player: PlayerId) -> Report | None:
    meeting = round_.state.pairing_of(player)
    opponent = meeting.opponent(player) if meeting else None
    filed = round_.orders.get(opponent, {}).get(REPORT) if opponent else None
    return filed.order.report if filed else None


def _challenged(
    round_: SangRound, player: PlayerId, lines: list[Line], reason: str, cast: Cast
) -> Finding[Order]:
    label, theirs = _("a challenge"), _opponents_report(round_, player)
    named = any(
        not side.mine and not side.pronoun for side in of_kind(tokenise(reason, cast), Kind.SIDE)
    )
    if theirs is None:
        problem = _(
            "Your opponent has sent no report in this round, so there is nothing to challenge. "
            "A result that an issue has printed stands."
        )
        return Finding(_numbers(lines), label, problem=problem, named=named)
    order = Order(report=theirs, challenges=True, reason=reason)
    return replace(_filing(lines, label, order), named=named)


def _marked(round_: SangRound, player: PlayerId, finding: Finding[Order]) -> Finding[Order]:
    marked = {slot: _in_context(round_, player, order) for slot, order in finding.orders.items()}
    return replace(finding, orders=marked)


def _in_context(round_: SangRound, player: PlayerId, order: Order) -> Order:
    """Keeps what the replaced order had secured: its time of sending, and an open dispute."""
    meeting = round_.state.pairing_of(player)
    assert meeting, "only a paired player can order"
    decision = decide(round_.state, round_.orders, meeting)
    earlier = None if order.challenges else round_.orders.get(player, {}).get(REPORT)
    repeated = earlier if earlier and earlier.order.report == order.report else None
    # If he changes a report that the opponent contradicted too late, the two are now in dispute.
    yields = bool(earlier) and not repeated and decision.objector not in (None, player)
    return order.model_copy(
        update={
            "in_dispute": decision.ending == "disputed" or yields,
            "since": first_sent(repeated) if repeated else None,
        }
    )
