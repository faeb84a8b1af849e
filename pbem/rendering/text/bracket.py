"""Draws the lines of a knock-out bracket in characters."""

from pbem.rendering.text.layout import clip, pad, width
from pbem.rendering.view_model import View

_WIDEST_STAGE = 26


def tree(panel: View, columns: int) -> list[str]:
    """Each stage is a column, and so are the last winners. A result stands below its winner."""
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
