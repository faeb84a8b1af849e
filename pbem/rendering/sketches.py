"""Brackets and charts, drawn in characters."""

from collections.abc import Callable, Sequence

from pbem.document import Bracket, Chart, Match
from pbem.marks import GUTTER
from pbem.rendering.shapes import panels, winner
from pbem.rendering.text.layout import WIDTH, clip, hang, pad, width
from pbem.text import Words

Say = Callable[[Words], str]

_MARGIN = f"{GUTTER} "
_ROOM = WIDTH - len(_MARGIN)
_STAGES = 3  # side by side
_NAME = 22
_SHADES = "#="


def bracket(bracket: Bracket, say: Say) -> str:
    trees = (_trees(panel.titles, panel.stages, say) for panel in panels(bracket, _STAGES))
    return "\n\n".join("\n".join((_MARGIN + line).rstrip() for line in tree) for tree in trees)


def _trees(titles: Sequence[Words], stages: Sequence[Sequence[Match]], say: Say) -> list[str]:
    """A column for each stage's pairs and one for the last winners, results below winners."""
    room = min(_ROOM // (len(stages) + 1), _NAME + 4)
    cells: dict[tuple[int, int], str] = {}

    def arm(name: Words, column: int, end: str) -> str:
        text = clip(" " * bool(column) + say(name), room - 2) + " "
        return text + "-" * (room - 1 - width(text)) + end

    def result(row: int, column: int, match: Match) -> None:
        edge = cells.get((row, column), " ")[-1]
        cells[row, column] = pad(clip(f" {say(match.result)}", room - 1), room - 1) + edge

    middles: list[tuple[int, int, Match]] = []
    for column, matches in enumerate(stages):
        reach = 1 << column
        for index, match in enumerate(matches):
            middle = 4 * reach * index + 2 * reach - 1
            for row in range(middle - reach + 1, middle + reach):
                cells[row, column] = " " * (room - 1) + ("+" if row == middle else "|")
            cells[middle - reach, column] = arm(match.a, column, ".")
            cells[middle + reach, column] = arm(match.b, column, "'")
            cells[middle, column + 1] = pad(clip(f" {say(winner(match))}", room), room)
            middles.append((middle, column + 1, match))
    for middle, column, match in middles:
        result(middle + 1, column, match)
    head = "".join(pad(clip(say(title), room - 1), room) for title in titles)
    rows = range(max((row for row, _column in cells), default=-1) + 1)
    columns = range(len(stages) + 1)
    return [head, "", *("".join(cells.get((r, c), " " * room) for c in columns) for r in rows)]


def chart(chart: Chart, say: Say) -> str:
    """A bar for each contender, which changes its shade with every step."""
    traces = [trace for trace in chart.traces if trace.values]
    top = max((max(trace.values) for trace in traces), default=0)
    lines = hang(say(chart.title), _MARGIN, _MARGIN)
    names = min(max((width(say(trace.name)) for trace in traces), default=0), _NAME)
    for trace in traces:
        bar = ""
        for step, value in enumerate(trace.values):
            length = round(max(value, 0) / top * (_ROOM - names - 9)) if top > 0 else 0
            bar = bar[:length].ljust(length, _SHADES[step % 2])
        name = pad(clip(say(trace.name), names), names)
        lines.append(clip(f"{_MARGIN}{name} {bar} {say(trace.values[-1])}", WIDTH))
    return "\n".join(lines)
