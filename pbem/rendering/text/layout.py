"""Sets plain text in 72 columns: lines, tables and brackets."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

WIDTH = 72
_WIDEST_STAGE = 26  # of a bracket

# Control characters, and those that turn the direction of writing.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_STACKED_ACCENTS = re.compile("([\u0300-\u036f]{2})[\u0300-\u036f]+")
_MAYBE_WIDE = re.compile("[^\x00-\u10ff]")
_SPACES = re.compile("[ \t\n]+")  # not the no-break space, at which no line may end


def printable(text: str) -> str:
    """Drops control characters, and all but two of the accents that are stacked on a letter."""
    text = _UNPRINTABLE.sub("", text)
    return text if text.isascii() else _STACKED_ACCENTS.sub(r"\1", text)


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = (unicodedata.east_asian_width(letter) in "WF" for letter in _MAYBE_WIDE.findall(text))
    return len(text) + sum(wide)


def pad(text: str, columns: int, *, right: bool = False) -> str:
    space = " " * (columns - width(text))
    return space + text if right else text + space


def _pieces(word: str, columns: int) -> list[str]:
    if width(word) <= columns:
        return [word]
    pieces = [""]
    for letter in word:
        if pieces[-1] and width(pieces[-1] + letter) > columns:
            pieces.append("")
        pieces[-1] += letter
    return pieces


def clip(text: str, columns: int) -> str:
    if width(text) <= columns:
        return text
    kept = text[: columns - 1]
    while (over := width(kept) - (columns - 1)) > 0:
        kept = kept[: -(over + 1) // 2]
    return kept.rstrip() + "…"


def wrap(text: str, columns: int = WIDTH) -> list[str]:
    """Returns at least one line. A word that is longer than a line is broken."""
    if width(line := _SPACES.sub(" ", text.strip())) <= columns:
        return [line]
    words = [piece for word in _SPACES.split(text.strip()) for piece in _pieces(word, columns)]
    lines = words[:1]
    for word in words[1:]:
        if width(lines[-1]) + 1 + width(word) <= columns:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    # A word or two alone on a line could come back as a command.
    while len(lines) > 1 and lines[-1].count(" ") < 2 and lines[-2].count(" ") > 2:
        rest, _space, last = lines[-2].rpartition(" ")
        if width(last) + 1 + width(lines[-1]) > columns:
            break
        lines[-2:] = [rest, f"{last} {lines[-1]}"]
    return lines


def columns(
    rows: Sequence[Sequence[str]], right: Sequence[bool], gaps: Sequence[str]
) -> list[list[str]]:
    """Returns each row's lines. The widest columns are narrowed and wrapped until all fit."""
    by_column = [*zip(*rows, strict=True)]
    widths = [max(map(width, cells)) for cells in by_column]
    room = WIDTH - sum(map(len, gaps))
    # Columns in which every cell is one word or number are narrowed last.
    words = [max(map(width, " ".join(cells).split(" "))) for cells in by_column]
    for _ in range(sum(widths) - room):
        spare = [now - least for now, least in zip(widths, words, strict=True)]
        too_long = max(widths) > room / 3 or max(spare) <= 0
        widths[widths.index(max(widths)) if too_long else spare.index(max(spare))] -= 1

    def line(cells: Sequence[str]) -> str:
        places = zip(cells, widths, right, gaps, strict=True)
        return "".join(gap + pad(cell, w, right=flush) for cell, w, flush, gap in places).rstrip()

    def lines(row: Sequence[str]) -> list[str]:
        cells = [[c] if width(c) <= w else wrap(c, w) for c, w in zip(row, widths, strict=True)]
        return [*map(line, zip_longest(*cells, fillvalue=""))]

    return [*map(lines, rows)]


def tree(panel: dict[str, Any], columns: int) -> list[str]:
    """Draws a bracket. Each stage is a column, and a result stands below its winner."""
    stages = panel["stages"]
    room = min(columns // (len(stages) + 1), _WIDEST_STAGE)
    cells: dict[tuple[int, int], str] = {}

    def arm(name: str, column: int, end: str) -> str:
        text = clip(" " * bool(column) + name, room - 2) + " "
        return text + "-" * (room - 1 - width(text)) + end

    results: dict[tuple[int, int], str] = {}
    for column, matches in enumerate(stages):
        reach = 1 << column
        for index, match in enumerate(matches):
            middle = 4 * reach * index + 2 * reach - 1
            for row in range(middle - reach + 1, middle + reach):
                cells[row, column] = " " * (room - 1) + ("+" if row == middle else "|")
            cells[middle - reach, column] = arm(match["a"], column, ".")
            cells[middle + reach, column] = arm(match["b"], column, "'")
            cells[middle, column + 1] = pad(clip(f" {match['winner']}", room), room)
            results[middle + 1, column + 1] = pad(clip(f" {match['result']}", room - 1), room - 1)
    cells |= {place: result + cells.get(place, " ")[-1] for place, result in results.items()}
    head = "".join(pad(clip(title, room - 1), room) for title in panel["titles"])
    rows = range(max((row for row, _column in cells), default=-1) + 1)
    across = range(len(stages) + 1)
    return [head, "", *("".join(cells.get((r, c), " " * room) for c in across) for r in rows)]
