"""Reads a whole mail, and claims the lines that are boxing orders or tries at one."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import accumulate, chain, islice, pairwise

from pbem.games.boxing.lineup import ROUNDS
from pbem.games.boxing.orders import commands, lineups, sparring, words
from pbem.games.boxing.orders.boxer_names import Sender
from pbem.games.boxing.orders.changes import KEYWORD, Change, changes
from pbem.games.boxing.orders.context import Attempt, attempts
from pbem.games.boxing.orders.model import TALENT_SLOT, Order
from pbem.games.boxing.orders.notation.candidate import Candidate
from pbem.games.boxing.orders.notation.search import read
from pbem.games.boxing.orders.refusals import advice, question, shown
from pbem.games.boxing.orders.sentences import FULL_STOP, Sentence, ends, sentences
from pbem.games.boxing.orders.tokens import Token
from pbem.games.boxing.settings import Settings
from pbem.games.boxing.turn_inputs import BoxingRound, filed
from pbem.games.contract import Certainty, Finding, PlayerId
from pbem.lines import Line, Origin
from pbem.parsing.tokens import has_digit, words_in
from pbem.text import Text, _

MOST_PROBLEMS = 5
_SPARE_LINEUPS = 30  # so many are read, in addition to two for each of his boxers
_ROOM, _ROOM_PER_BOXER = 20_000, 300  # so many characters are read word by word
_NEAR = 200  # characters
_ROW = re.compile(r"(?<!\d)\d\d?(?:\D{1,20}+\d\d?+(?!\d)){8}")
_MANY_DIGITS = re.compile(r"(?:\D*+\d){9}")
_LONGEST_ORDER = 400
_MOST_LABEL_WORDS = 5


def claim(
    round_: BoxingRound,
    player: PlayerId,
    lines: Sequence[Line],
    arrived: datetime,
    settings: Settings,
) -> list[Finding[Order]]:
    new = [line for line in lines if line.origin is Origin.NEW]
    findings = commands.obeyed(round_, player, new, arrived)
    taken = {number for finding in findings for number in finding.lines - finding.unread}
    wishes = [filed(round_, player, TALENT_SLOT), *(f.orders.get(TALENT_SLOT) for f in findings)]
    sender = Sender(round_, player, [wish.name for wish in wishes if wish])
    findings += _lineups(sender, [line for line in new if line.number not in taken], settings)
    if findings and (left := round_.state.managers[player].left):
        return [_merged(findings, _gone(left == "expelled"), tried=False)]
    numbers = {line.number for line in lines}
    return [replace(finding, lines=finding.lines & numbers) for finding in _few(findings)]


def _lineups(sender: Sender, lines: list[Line], settings: Settings) -> list[Finding[Order]]:
    near = _within_reach(lines, sender)
    tokens, candidates = read(near or [], sender.own)
    clear = [candidate for candidate in candidates if not candidate.faint]
    most = 2 * len(sender.own) + _SPARE_LINEUPS
    if near is None or len(clear) > most:
        problem = _("This mail holds too many rows of numbers. Please send just your line-ups.")
        every = frozenset(line.number for line in lines)
        return [replace(question(every, lineups.LABEL, problem), unread=every)]
    said = list(_without_numbers(tokens, clear, sender))
    changed = list(changes(said))
    taken = {token for change in changed if not change.loose for token in change.sentence.tokens}
    spoken = {token for change in changed for token in change.sentence.tokens}
    faint = [c for c in candidates if c.faint and spoken.isdisjoint(tokens[c.start : c.end])]
    candidates = sorted(clear + faint[:most], key=lambda candidate: candidate.start)
    found = [a for a in attempts(tokens, candidates, sender, taken) if _is_try(a, bool(clear))]
    orders = [attempt for attempt in found if not attempt.sparring]
    findings = [
        *lineups.judged(sender, orders, _meant(changed, orders)),
        *sparring.sparred(sender, said, [one for one in found if one.sparring], settings),
    ]
    findings += _dittos(said, findings)
    understood = {token for attempt in found for token in attempt.understood}
    understood |= {token for change in changed for token in change.understood}
    understood |= {
        t
        for s in said
        if s.is_courtesy or (s.says(words.SPARRING) and s.is_label)
        for t in s.tokens
    }
    return _with_unread(findings, near, tokens, understood)


def _within_reach(lines: list[Line], sender: Sender) -> list[Line] | None:
    """Of a long mail, only the lines near a row of numbers or a keyword. None if too many are."""
    room = _ROOM + _ROOM_PER_BOXER * len(sender.own)
    texts = [line.text.lower() for line in lines]
    text, offsets = "\n".join(texts), list(accumulate(len(one) + 1 for one in texts))
    if len(text) <= room:
        return lines
    kept: set[int] = set()
    for found in islice(chain(_ROW.finditer(text), KEYWORD.finditer(text)), room):
        first, last = bisect(offsets, found.start() - _NEAR), bisect(offsets, found.end() + _NEAR)
        kept.update(range(first, last + 1))
    near = [line for n, line in enumerate(lines) if n in kept]
    return near if sum(len(line.text) + 1 for line in near) <= room else None


def _without_numbers(
    tokens: list[Token], found: list[Candidate], sender: Sender
) -> Iterator[Sentence]:
    """The sentences that no line-up is part of."""
    spans = [(0, 0), *((one.start, one.end) for one in found), (len(tokens) - 1, 0)]
    for (_start, start), (end, _end) in pairwise(spans if tokens else []):
        said = sentences(tokens[start:end], tokens[end].gap, sender)
        if said and start and not ends(tokens[start - 1], tokens[start]):
            del said[0]
        yield from said[:-1] if said and not ends(tokens[end - 1], tokens[end]) else said


def _is_try(attempt: Attempt, beside_clear: bool) -> bool:
    """Numbers that are unlike a line-up are a try at one only if nothing else is said."""
    label, candidate = attempt.label, attempt.candidate
    if not candidate.faint:
        return True
    labelled = label is None or label.is_label
    if beside_clear:
        return labelled and attempt.named
    if attempt.sparring or (label and label.says(words.LINEUP)) or (attempt.named and labelled):
        return True
    return labelled and (candidate.flaw is not None or len(candidate.values) >= ROUNDS // 2)


def _meant(changed: list[Change], orders: list[Attempt]) -> list[Change]:
    """Beside a line-up, a keyword amid talk is only talk, and so is loose wording above it.

    A bare SAME AGAIN does not count if he goes on to ask for a change that is not understood.
    """
    if any(change.loose for change in changed):
        changed = [change for change in changed if change.loose or change.edits or change.names]
    if orders:
        start = orders[0].body.tokens[0].line.number
        return [
            change
            for change in changed
            if change.certainty is Certainty.FIRM
            or (change.loose and min(change.lines) >= start)
            or (change.names and not change.loose)
        ]
    return changed


def _dittos(said: list[Sentence], findings: list[Finding[Order]]) -> Iterator[Finding[Order]]:
    """Asks about "Kid 77: ditto", a heading for one boxer with words in place of his numbers."""
    taken = {number for finding in findings for number in finding.lines}
    served = {order.boxer for finding in findings for order in finding.orders.values()}
    for sentence in said:
        line = sentence.tokens[0].line
        if len(sentence.tokens) > _MOST_LABEL_WORDS or line.number in taken or line.in_subject:
            continue
        worded = (sentence.rest or '"' in line.text) and not FULL_STOP.search(sentence.ending)
        for name in sentence.names[:1] if worded and (served or ":" in line.text) else ():
            if name.tokens[0] is sentence.tokens[0] and name.own and name.own[0].id not in served:
                served.add(name.own[0].id)
                problem = _(
                    "I cannot tell which numbers you mean for {boxer}. Please write them out.",
                    boxer=name.own[0].name,
                )
                yield question([line.number], lineups.LABEL, problem, named=True)


def _with_unread(
    findings: list[Finding[Order]], lines: list[Line], tokens: list[Token], understood: set[Token]
) -> list[Finding[Order]]:
    """Notes the lines that hold more than was understood. The rest may be a correction."""
    talk = [token for token in tokens[:-1] if token not in understood]
    unread = {token.line.number for token in talk}
    # The heads of tables have left no token.
    heads = {x.number for x in lines if has_digit(x.text)} - {t.line.number for t in tokens[:-1]}
    last = max(
        (
            token.line.number
            for token in talk
            if any(token.line.number in f.lines for f in findings)
        ),
        default=-1,
    )
    result = []
    for finding in findings:
        claimed = finding.lines | heads & {n + step for n in finding.lines for step in (-2, -1, 1)}
        sure = finding.certainty
        odd = finding.lines & unread or (finding.lines if sure is Certainty.DENIED else frozenset())
        if sure is Certainty.FIRM and last >= max(finding.lines):
            sure = Certainty.DOUBTFUL
        result.append(replace(finding, lines=claimed, unread=odd, certainty=sure))
    return result


def misplaced(round_: BoxingRound, player: PlayerId, lines: Sequence[Line]) -> list[Finding[Order]]:
    """Asks about the first line-up in old text or a signature, unless he has typed one anew."""
    sender = Sender(round_, player, [])
    for origin in (Origin.NEW, Origin.OLD, Origin.SIGNATURE):
        text = [line for line in lines if line.origin is origin and not line.in_subject]
        tokens, candidates = read(_within_reach(text, sender) or [], sender.own)
        near = [c for c in candidates if not c.faint and abs(len(c.values) - ROUNDS) <= 1]
        if near and origin is Origin.NEW:
            break
        for attempt in attempts(tokens, near[:MOST_PROBLEMS], sender):
            if not attempt.sparring:
                problem = _(
                    "There is a line-up in what looks like an older mail, an indent or your "
                    "signature, so it does not count."
                )
                details = advice(
                    _("If it is your order, type it at the very top of your reply:"),
                    shown(None, lineups.values_of(attempt)),
                )
                claimed = attempt.lines & {line.number for line in text}
                return [question(claimed, lineups.LABEL, problem, details, named=attempt.named)]
    return []


def looks_like_order(text: str) -> bool:
    """Whether the line is a line-up with no more than a short label and a sum."""
    if not ROUNDS <= len(text) <= _LONGEST_ORDER:
        return False
    if not _MANY_DIGITS.match(text) and len(words.CARDINALS.keys() & words_in(text.lower())) < 3:
        return False
    tokens, candidates = read([Line(0, text)])
    if len(candidates) != 1 or candidates[0].faint:
        return False
    candidate = candidates[0]
    if candidate.values and abs(len(candidate.values) - ROUNDS) > 1:
        return False
    before = [token for token in tokens[: candidate.start] if token.word]
    after = {token.word for token in tokens[candidate.end :] if token.word}
    unusual = [token for token in before if token.word not in words.ORDERING]
    # Without a colon, only capitals tell a name from the start of a sentence.
    colon = any(":" in token.gap for token in tokens[1 : candidate.start + 1])
    is_name = len(unusual) <= 2 or all(token.raw[0].isupper() for token in unusual)
    is_label = len(before) + (not colon) <= _MOST_LABEL_WORDS and (colon or is_name)
    return is_label and after <= words.ORDERING


def _gone(expelled: bool) -> Text:
    if expelled:
        return _("You have been expelled from this game, so this does not count.")
    return _("You have left this game, so this does not count.")


def _merged(findings: list[Finding[Order]], problem: Text, *, tried: bool) -> Finding[Order]:
    lines = frozenset(number for finding in findings for number in finding.lines)
    unread = frozenset(number for finding in findings for number in finding.unread)
    named = any(finding.named for finding in findings)
    label = findings[0].label
    return Finding(lines, label, problem=problem, tried=tried, named=named, unread=unread)


def _few(findings: list[Finding[Order]]) -> list[Finding[Order]]:
    """Sorts the findings as they stand in the mail, and sums up all but the first few problems."""
    findings = sorted(findings, key=lambda finding: min(finding.lines))
    problems = [finding for finding in findings if finding.problem]
    if len(problems) <= MOST_PROBLEMS:
        return findings
    rest = problems[MOST_PROBLEMS - 1 :]
    problem = _("{count} more of your orders do not count either.", count=len(rest))
    dropped = {id(finding) for finding in rest}
    kept = [finding for finding in findings if id(finding) not in dropped]
    return [*kept, _merged(rest, problem, tried=any(finding.tried for finding in rest))]
