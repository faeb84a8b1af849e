"""Finds runs of numbers with no word between them, on one line or over several."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from pbem.games.boxing.lineup import ROUNDS
from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.notation.candidate import LEAST_SUM
from pbem.games.boxing.orders.tokens import APART, BLANK, JOINED, Token
from pbem.parsing.unwrapping import is_long

NEARLY = 9  # so many small numbers in a row are no accident
_EDGE = 3  # so many numbers at either end may be a label or a remark
_LEAST_STRENGTH = 60
_DIVIDER = re.compile(r"[:=()\[\]!>→]|\.(?=\s)")


@dataclass
class Run:
    start: int
    end: int
    numbers: list[Token]  # without labels, sums and remarks
    labels: list[Token]
    led: bool  # words stand before it on its line
    followed: bool  # words stand after it on its line
    spaced: bool = False  # it has an empty line inside


def runs(tokens: list[Token], span: range) -> Iterator[Run]:
    run: Run | None = None
    last = None
    for piece in _pieces(tokens, span):
        if run and last and _joins(tokens, run, last, piece):
            run.end, run.followed = piece.end, piece.followed
            run.spaced |= BLANK in tokens[piece.start].gap
            run.numbers += piece.numbers
            run.labels += piece.labels
        else:
            if run:
                yield run
            run = replace(piece, numbers=list(piece.numbers), labels=list(piece.labels))
        last = piece
    if run:
        yield run


def mostly_small(numbers: list[Token]) -> bool:
    return 3 * sum(number.small for number in numbers) >= 2 * len(numbers)


def _pieces(tokens: list[Token], span: range) -> Iterator[Run]:
    """The runs within single lines."""
    for (line, is_word), group in groupby(
        span, key=lambda n: (tokens[n].line.number, tokens[n].value is None)
    ):
        if is_word:
            continue
        indexes = list(group)
        start, end = indexes[0], indexes[-1] + 1
        led = "\n" not in tokens[start].gap
        followed = tokens[end].line.number == line
        numbers = tokens[start:end]
        if all((number.value or 0) >= LEAST_SUM for number in numbers):
            yield Run(start, end, [], [], led, followed)
            continue
        head = max(_head(numbers), _is_numbered(tokens, start, numbers))
        tail = _tail(numbers[head:], followed)
        labels = [number for number in numbers[:head] if number.small]
        yield Run(start, end, numbers[head : head + tail], labels, led, followed)


def _dividers(numbers: list[Token]) -> set[int]:
    """The places of signs that come only once, and so cannot be the writer's separator."""
    signs = [set(_DIVIDER.findall(number.gap)) for number in numbers[1:]]
    uses = Counter(sign for gap in signs for sign in gap)
    return {n for n, gap in enumerate(signs, 1) if any(uses[sign] == 1 for sign in gap)}


def _odd_gap(numbers: list[Token], at: int) -> bool:
    gaps = [number.gap.strip() for number in numbers[1:]]
    return len(gaps) > _EDGE and gaps.count(gaps[at - 1]) == 1


def _is_numbered(tokens: list[Token], start: int, numbers: list[Token]) -> bool:
    """Whether the first number belongs to the word before it, as in "Tournament 4"."""
    gap, noun = numbers[0].gap.strip(" "), tokens[start - 1]
    if gap == "#" and len(numbers) > 1:
        return "#" not in numbers[1].gap
    if not numbers[0].gap and noun.word in ("t", "z", "s"):  # tournament, Zug, season
        return True
    if gap not in ("", ".", "#", "°") or noun.word not in words.NUMBERED:
        return False
    article = tokens[start - 2]
    particular = article.line is noun.line and (article.small or article.word in words.DETERMINER)
    always = noun.word in words.EDITION | words.SEASON and not particular
    return always or len(numbers) == 1 or _odd_gap(numbers, 1)


def _head(numbers: list[Token]) -> int:
    """How many numbers come before the points, as in "4 (70): 8 5 …"."""
    if len(numbers) == 1:
        return 0
    dividers = _dividers(numbers)
    cuts = [
        n
        for n in range(1, min(_EDGE + 1, len(numbers)))
        if (n in dividers and sum(number.small for number in numbers[n:]) >= _EDGE)
        or ((numbers[n - 1].value or 0) >= _LEAST_STRENGTH and (n == 1 or len(numbers) > ROUNDS))
    ]
    return max(cuts, default=0)


def _tail(numbers: list[Token], followed: bool) -> int:
    """Where the points end, as in "… 6 4 = 68 (2 left)"."""
    if len(numbers) <= 1:
        return len(numbers)
    dividers = _dividers(numbers)
    *points, final = (number.value or 0 for number in numbers)
    if len(points) in dividers and len(points) > 1 and sum(points) == final:
        return len(points)  # a group's own sum, however small
    for n in range(max(1, len(numbers) - _EDGE), len(numbers)):
        number = numbers[n]
        last = n == len(numbers) - 1
        aside = followed or not number.small or ("(" in number.gap and n >= ROUNDS)
        remark = last and followed and _odd_gap(numbers, n) and number.gap.strip(" ,") != JOINED
        total = (number.value or 0) >= LEAST_SUM and (last or n >= ROUNDS)
        if (n in dividers and aside) or (remark and number.gap.strip()) or total:
            return n
    return len(numbers)


def _joins(tokens: list[Token], run: Run, last: Run, piece: Run) -> bool:
    """Whether the numbers go on in the next line."""
    gap = tokens[piece.start].gap
    have, more = len(run.numbers), len(piece.numbers)
    if piece.start != run.end or APART in gap or not last.numbers or not more:
        return False
    if min(have, more) >= NEARLY:
        return False
    complete = have == ROUNDS or more >= ROUNDS
    if complete and not (mostly_small(last.numbers) and mostly_small(piece.numbers)):
        return False
    if BLANK in gap and complete and not run.spaced:
        return False
    ending = gap.partition("\n")[0].strip()
    summed = last.numbers[-1] is not tokens[last.end - 1]
    stops = tuple(".:!?" if summed and not complete else ".:!?)")
    if last.led and ending[-1:] in stops and last.numbers[-1].gap.strip() != ending:
        return False
    # A number beside words belongs to them, unless the line was merely too long.
    in_column = len(last.numbers) == more == 1
    loose_start = last.led and (more >= ROUNDS or (have == 1 and ":" not in tokens[last.start].gap))
    loose_end = piece.followed and (complete or more == 1)
    if complete and more == 1 and piece.followed and tokens[piece.end].gap == " ":
        return False
    if in_column and not complete:
        return not loose_end or "(" in tokens[piece.end].gap
    if loose_start or loose_end:
        goes_on = is_long(tokens[last.start].line) or ending in (",", "-", "/")
        return goes_on and BLANK not in gap and not summed
    return True
