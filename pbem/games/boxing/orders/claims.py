"""Reads a whole mail, and claims the lines that are boxing orders or tries at one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from pbem.games.boxing.lineup import ROUNDS
from pbem.games.boxing.orders import commands, lineups, sparring, words
from pbem.games.boxing.orders.boxer_names import Sender
from pbem.games.boxing.orders.commands import Command
from pbem.games.boxing.orders.context import Attempt, attempts
from pbem.games.boxing.orders.model import TALENT_SLOT, Order
from pbem.games.boxing.orders.notation.search import read
from pbem.games.boxing.orders.refusals import question
from pbem.games.boxing.settings import Settings
from pbem.games.boxing.state import State
from pbem.games.contract import Finding, PlayerId, Round
from pbem.lines import Line, Origin
from pbem.parsing.tokens import numbers_in
from pbem.text import Text, _

MOST_PROBLEMS = 5
_SPARE_LINEUPS = 30  # so many are read, in addition to two for each of his boxers
_MOST_NUMBERS = 50_000  # twice what the largest stable needs, with its rounds numbered
_MOST_LABEL_WORDS = 5


def claim(
    round_: Round[State, Order],
    player: PlayerId,
    lines: Sequence[Line],
    arrived: datetime,
    settings: Settings,
) -> list[Finding[Order]]:
    state = round_.state
    new = [line for line in lines if line.origin is Origin.NEW]
    filed = round_.orders.get(player, {}).get(TALENT_SLOT)
    talent_names = [filed.order.name] if filed else []
    sender = Sender(round_, player, talent_names)
    given = commands.recognised(new, sender)
    named = [
        command.argument
        for command in given
        if command.kind == "talent" and not state.talent_name_problem(player, command.argument)
    ]
    if named:
        sender = Sender(round_, player, talent_names + named)
    taken = {command.line.number for command in given}
    found = _attempts(sender, [line for line in new if line.number not in taken])
    if found is None:
        problem = _("This mail holds too many rows of numbers. Please send just your line-ups.")
        findings = [question((line.number for line in new), lineups.LABEL, problem)]
    else:
        orders = [attempt for attempt in found if not attempt.sparring]
        findings = [
            *lineups.judged(sender, orders),
            *_obeyed(sender, given, orders, arrived),
            *sparring.sparred(sender, new, [one for one in found if one.sparring], settings),
        ]
        findings += commands.ditto_questions(sender, new, findings)
        if not found and not any(command.kind != "talent" for command in given):
            findings += _old(sender, lines)
    if findings and not state.managers[player].active:
        return [_merged(findings, _gone(state.managers[player].left == "expelled"), tried=False)]
    numbers = {line.number for line in lines}
    return [replace(finding, lines=finding.lines & numbers) for finding in _few(findings)]


def looks_like_order(text: str) -> bool:
    """Whether the line is a line-up with no more than a short label and a sum."""
    if len(numbers_in(text)) > ROUNDS**2:
        return False
    tokens, candidates = read([Line(0, text)])
    if len(candidates) != 1 or candidates[0].faint:
        return False
    candidate = candidates[0]
    if candidate.values and abs(len(candidate.values) - ROUNDS) > 1:
        return False
    before = [token for token in tokens[: candidate.start] if token.word]
    after = {token.word for token in tokens[candidate.end :] if token.word}
    gaps = "".join(token.gap for token in tokens[1 : candidate.start + 1])
    unusual = [token for token in before if token.word not in words.PLAIN]
    if ":" in gaps:
        is_label = len(before) <= _MOST_LABEL_WORDS
    else:
        # Without a colon, only capitals tell a name from the start of a sentence.
        is_label = len(unusual) <= 2 or all(token.raw[0].isupper() for token in unusual)
        is_label &= len(before) <= _MOST_LABEL_WORDS - 1
    return is_label and after <= words.PLAIN


def _attempts(sender: Sender, lines: list[Line]) -> list[Attempt] | None:
    """The tries at a line-up, or None if the mail holds more numbers than any stable needs."""
    if _floods(lines):
        return None
    tokens, candidates = read(lines, sender.own)
    most = 2 * len(sender.own) + _SPARE_LINEUPS
    if len(candidates) > most:
        candidates = [candidate for candidate in candidates if not candidate.faint]
    if len(candidates) > most:
        return None
    return lineups.serious(attempts(tokens, candidates, sender))


def _floods(lines: list[Line]) -> bool:
    return sum(len(numbers_in(line.text)) for line in lines) > _MOST_NUMBERS


def _obeyed(
    sender: Sender, given: list[Command], orders: list[Attempt], arrived: datetime
) -> Iterator[Finding[Order]]:
    meant = (sender.meant(attempt.names, shared=attempt.shared) for attempt in orders)
    served = {boxer.id for boxers in meant if not isinstance(boxers, Text) for boxer in boxers}
    for command in given:
        if command.kind == "same":
            yield from commands.same_again(sender, command, served)
    if away := [command for command in given if command.kind == "away"]:
        yield commands.away_until(away, arrived.astimezone(sender.round.deadline.tzinfo).date())
    if talent := [command for command in given if command.kind == "talent"]:
        yield commands.talent_named(sender, talent)


def _old(sender: Sender, lines: Sequence[Line]) -> list[Finding[Order]]:
    """Asks about the first line-up in what looks like an older mail below the new one."""
    old = [line for line in lines if line.origin is Origin.OLD and not line.in_subject]
    tokens, candidates = read([] if _floods(old) else old, sender.own)
    near = [r for r in candidates if not r.faint and abs(len(r.values) - ROUNDS) <= 1]
    found = attempts(tokens, near[:MOST_PROBLEMS], sender)
    return [lineups.in_old_text(attempt) for attempt in found if not attempt.sparring][:1]


def _gone(expelled: bool) -> Text:
    if expelled:
        return _("You have been expelled from this game, so this does not count.")
    return _("You have left this game, so this does not count.")


def _merged(findings: list[Finding[Order]], problem: Text, *, tried: bool) -> Finding[Order]:
    lines = frozenset(number for finding in findings for number in finding.lines)
    named = any(finding.named for finding in findings)
    return Finding(lines, findings[0].label, problem=problem, tried=tried, named=named)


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
