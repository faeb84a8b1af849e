"""Line-ups with no round numbers: which runs of numbers are one, nearly one, or something else."""

import re
from collections.abc import Iterator
from dataclasses import replace
from string import ascii_lowercase

from pbem.games.boxing.lineup import HIGHEST, MOST_COPIES, ROUNDS
from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.notation.candidate import LEAST_SUM, Candidate, Flaw, in_order
from pbem.games.boxing.orders.notation.runs import NEARLY, Run, mostly_small, runs
from pbem.games.boxing.orders.tokens import APART, Token
from pbem.parsing.numbers import ROMAN

_FEWEST = 4
_SMALLEST_GROUP = 3
_MOST_WORDS_BETWEEN = 4
_LONGEST_COMMENT = 15
_DOUBT = words.OR | words.TIMES | words.REORDERING
_LIST_MARKS = (ascii_lowercase, tuple(ROMAN))
_POINTS = re.compile(r"10|[1-9]")


def unlabelled(tokens: list[Token], span: range) -> Iterator[Candidate]:
    groups: list[Run] = []
    for run in runs(tokens, span):
        if _are_scores(run, ":") or (_are_scores(run, "-") and (run.led or run.followed)):
            continue
        candidate = _run_together(tokens, run) or _whole(run)
        anew = _begins_anew(tokens, groups, run)
        if groups and (candidate or anew or not _close(tokens, groups[-1], run)):
            yield from _scattered(tokens, groups)
            groups = []
        if candidate:
            yield candidate
        elif any(number.small for number in run.numbers):
            groups.append(run)
    yield from _scattered(tokens, groups)


def _are_scores(run: Run, mark: str) -> bool:
    """Whether the numbers are results of fights, as in "7:5, 6:6"."""
    numbers = run.numbers
    return (
        len(numbers) > 1
        and len(numbers) % 2 == 0
        and all(number.gap == mark for number in numbers[1::2])
        and all(number.gap != mark for number in numbers[2::2])
    )


def _whole(run: Run) -> Candidate | None:
    if len(run.numbers) < NEARLY or not mostly_small(run.numbers):
        return None
    return _read(run.start, run.end, run.numbers, run.labels, doubtful=_are_scores(run, "-"))


def _read(
    start: int, end: int, numbers: list[Token], labels: list[Token], *, doubtful: bool = False
) -> Candidate:
    gaps = [number.gap.strip() for number in numbers[1:]]
    multiplied = 0 < sum(gap in ("*", "×") for gap in gaps) < len(gaps) - _SMALLEST_GROUP
    # Labels from several lines must rise, or the groups may be out of order.
    order = [label.value or 0 for label in labels]
    shuffled = len({label.line.number for label in labels}) > 1 and order != sorted(set(order))
    if doubtful or multiplied or shuffled:
        return Candidate(start, end, flaw=Flaw.UNCLEAR)
    return in_order(start, end, _with_signs(_with_halves(numbers)))


def _with_halves(numbers: list[Token]) -> list[Token]:
    """The comma in "7,5" is a decimal one, unless commas separate the other numbers too."""
    decimals = numbers[1::2]
    if len(decimals) >= NEARLY and all(n.value == 0 and n.gap in (",", ".") for n in decimals):
        return numbers[::2]  # a spreadsheet's "8.0"
    gaps = ["", *(number.gap for number in numbers[1:]), ""]
    halves = {
        n
        for n, number in enumerate(numbers)
        if number.raw == "5" and gaps[n] in (",", ".") and gaps[n] not in (gaps[n - 1], gaps[n + 1])
    }
    separators = {sign for n, gap in enumerate(gaps) if n not in halves for sign in gap}
    if len(numbers) - len(halves) != ROUNDS:
        halves = {n for n in halves if gaps[n] not in separators}
    return [
        replace(number, value=(number.value or 0) + 0.5) if n + 1 in halves else number
        for n, number in enumerate(numbers)
        if n not in halves
    ]


def _with_signs(numbers: list[Token]) -> list[Token]:
    """A single dash that clings to its number is a minus."""
    dashed = [number for number in numbers[1:] if "-" in number.gap]
    if len(dashed) != 1 or not dashed[0].gap.endswith(" -"):
        return numbers
    return [replace(n, value=-(n.value or 0)) if n is dashed[0] else n for n in numbers]


def _run_together(tokens: list[Token], run: Run) -> Candidate | None:
    """Reads digits without separators, as in "8548103576464", if they make a likely line-up."""
    numbers = tokens[run.start : run.end]
    if len(numbers) >= ROUNDS or len(run.numbers) >= ROUNDS - 1:
        return None
    digits = "".join(number.raw for number in numbers)
    values = _POINTS.findall(digits)
    if "".join(values) != digits or all(number.small for number in numbers):
        return None
    guess = tuple(map(float, values))
    likely = len(guess) == ROUNDS and max(map(guess.count, guess)) <= MOST_COPIES
    alone = not run.led and not run.followed and abs(len(guess) - ROUNDS) <= 1
    if sum(guess) < LEAST_SUM or not (likely or alone):
        return None
    return Candidate(run.start, run.end, guess, Flaw.SMUDGED, faint=len(numbers) < _FEWEST + 1)


def _close(tokens: list[Token], first: Run, second: Run) -> bool:
    listed = _head_lines([*first.numbers[-1:], *second.numbers[:1]])
    most = _LONGEST_COMMENT if listed else _MOST_WORDS_BETWEEN
    return second.start - first.end <= most and not any(
        APART in token.gap for token in tokens[first.end : second.start + 1]
    )


def _head_lines(numbers: list[Token]) -> bool:
    """Whether each begins a line, as in a list of points with a comment on each."""
    return all("\n" in number.gap for number in numbers)


def _opens_item(tokens: list[Token], run: Run) -> bool:
    """Whether the number only counts an item of a list, as in "2. Half: …"."""
    marked = tokens[run.end].gap.startswith((".", ")")) and not run.led
    return len(run.numbers) == 1 and run.followed and (marked or _opens_stretch(tokens, run))


def _opens_stretch(tokens: list[Token], run: Run) -> bool:
    return run.followed and tokens[run.end].word in words.STRETCH


def _begins_anew(tokens: list[Token], groups: list[Run], run: Run) -> bool:
    """Whether a new line-up begins here: it does at "1. Half:", unless the second came first."""
    if not _opens_stretch(tokens, run) or tokens[run.end - 1].value != 1:
        return False
    near = groups[-ROUNDS:]
    points = sum(len(group.numbers) for group in near if not _opens_stretch(tokens, group))
    return points >= ROUNDS or not any(_opens_stretch(tokens, group) for group in near)


def _are_commented(tokens: list[Token], groups: list[Run], numbers: list[Token]) -> bool:
    """Whether each line holds points and a comment, unlike a numbered list or "2 beers"."""
    values = [number.value or 0 for number in numbers]
    set_off = 2 * sum(tokens[group.end].gap != " " for group in groups) > len(groups)
    like_points = sum(values) >= LEAST_SUM and values != sorted(values)
    return _head_lines(numbers) and set_off and like_points


def _scattered(tokens: list[Token], groups: list[Run]) -> Iterator[Candidate]:
    """Reads a line-up from short runs with a few words between them."""
    labels = [n for g in groups for n in (g.numbers if _opens_item(tokens, g) else g.labels)]
    groups = [group for group in groups if not _opens_item(tokens, group)]
    if not groups:
        return
    start, end = groups[0].start, groups[-1].end
    numbers = [number for group in groups for number in group.numbers]
    between = [token.word for token in tokens[start:end] if token.word]
    in_groups = all(len(group.numbers) >= _SMALLEST_GROUP for group in groups)
    lettered = any(between == list(marks[1 : len(numbers)]) for marks in _LIST_MARKS)
    commented = _are_commented(tokens, groups, numbers)
    if (in_groups or lettered or commented) and len(numbers) >= ROUNDS - 1:
        doubts = words.OR | words.BACKWARDS if commented else _DOUBT
        doubtful = not (lettered or doubts.isdisjoint(between))
        yield _read(start, end, numbers, labels, doubtful=doubtful)
    elif len(numbers) + sum(t.word in words.TIMES for t in tokens[start:end]) > HIGHEST:
        yield Candidate(start, end, flaw=Flaw.UNCLEAR, faint=True)
    else:
        for group in groups:
            if len(group.numbers) >= _FEWEST and all(number.small for number in group.numbers):
                yield replace(in_order(group.start, group.end, group.numbers), faint=True)
