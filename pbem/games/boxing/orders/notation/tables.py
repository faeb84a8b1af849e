"""Line-ups in tables: under a head of round numbers, or side by side in columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from pbem.games.boxing.lineup import HIGHEST, ROUNDS
from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.notation.candidate import (
    LEAST_SUM,
    Candidate,
    Flaw,
    by_round,
    in_order,
)
from pbem.games.boxing.orders.tokens import Token, by_line

_SHORTEST_HEAD = 4
_FEWEST_ROWS = ROUNDS - 2


def without_heads(tokens: list[Token]) -> list[Token]:
    """Drops "Round 1 2 3 …", so that the rows below it are plain line-ups."""
    last = max((n for n, token in enumerate(tokens) if token.value is not None), default=0)
    lines = list(by_line(tokens))
    heads = set(_heads(tokens, lines))
    kept: list[Token] = []
    for line in lines:
        row = tokens[line.start : line.stop]
        # With no other numbers near it, "1 2 3 …" is no head but his try at a line-up.
        if line in heads and (line.stop <= last or _is_foot(tokens, line)):
            rest = [t for t in row if t.value is None and t.word not in words.ROUND]
            kept += [replace(t, gap=row[0].gap) if t is rest[0] else t for t in rest]
            if not rest and row[0].gap.lstrip(" ").startswith(":"):
                tokens[line.stop].gap = ":" + tokens[line.stop].gap  # it still announces the rows
        else:
            kept += row
    return kept


def _is_foot(tokens: list[Token], line: range) -> bool:
    above = tokens[max(line.start - ROUNDS, 0) : line.start]
    whole = sum(tokens[n].small for n in line) == ROUNDS
    return whole and sum(token.small for token in above) >= _FEWEST_ROWS


def _heads(tokens: list[Token], lines: list[range]) -> Iterator[range]:
    """The rows that count upwards, and either mention rounds or together reach twelve."""
    pieces: list[range] = []
    counted = 0.0
    for line in lines:
        row = tokens[line.start : line.stop]
        values = [token.value for token in row if token.value is not None]
        if len(values) < _SHORTEST_HEAD or any(b != a + 1 for a, b in pairwise(values)):
            continue
        if len(values) == ROUNDS or any(token.word in words.ROUND for token in row):
            yield line
        if values[0] in (1, counted + 1):
            pieces, counted = [*pieces, line] if values[0] > 1 else [line], values[-1]
            if counted == ROUNDS:
                yield from pieces


def columns(tokens: list[Token]) -> Iterator[Candidate]:
    rows = (_cells(tokens, line) for line in by_line(tokens))
    for width, group in groupby(rows, key=len):
        table = list(group)
        if width > 1 and len(table) >= _FEWEST_ROWS:
            yield from _read(tokens, table)


def _cells(tokens: list[Token], line: range) -> list[int]:
    """The indexes of the line's numbers. A row that holds only sums has none."""
    cells = [n for n in line if tokens[n].value is not None]
    return cells if any((tokens[n].value or 0) < LEAST_SUM for n in cells) else []


def _read(tokens: list[Token], table: list[list[int]]) -> Iterator[Candidate]:
    start, end = table[0][0], table[-1][-1] + 1
    found = [[tokens[n] for n in column] for column in zip(*table, strict=True)]
    numbered = len(table) > ROUNDS + 1 or any(map(_are_labels, found))
    if len(found) == 2 and (numbered or found[1][0].gap == ":"):
        return  # these are numbered rounds or scores, which other notations deal with
    labels = found.pop(0) if _are_labels(found[0]) else None
    if not labels and len(found) >= _FEWEST_ROWS:
        return  # this is a large stable, with one boxer to a row
    # Running totals are no line-up.
    found = [column for column in found if 2 * sum(t.small for t in column) > len(column)]
    if len(found) > 1 and len({_wording(tokens, row) for row in table}) > 1:
        yield Candidate(start, end, flaw=Flaw.UNCLEAR)
        return
    for n, column in enumerate(found):
        if labels:
            candidate = by_round(start, end, list(zip(labels, column, strict=True)))
        else:
            candidate = in_order(start, end, column)
        yield replace(candidate, column=(n, len(found))) if len(found) > 1 else candidate


def _are_labels(column: Sequence[Token]) -> bool:
    values = {token.value or 0 for token in column}
    beyond_points = HIGHEST < max(values) <= ROUNDS + 1
    return len(values) >= len(column) - 2 and (beyond_points or len(values) == len(column))


def _wording(tokens: list[Token], row: list[int]) -> tuple[str, ...]:
    """Names inside the rows must come in the same order in each."""
    return tuple(token.word for token in tokens[row[0] : row[-1]])
