"""An issue in one language, as plain data. The HTML templates and typst only lay it out."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias, assert_never

from pbem import document
from pbem.document import Block, Story
from pbem.issue import Issue
from pbem.rendering import phrases, shapes
from pbem.rendering.text.layout import clip, printable
from pbem.rendering.voice import Voice
from pbem.text import Words

Proof: TypeAlias = dict[str, Any]

_FIGURES = re.compile(r"[\d ]{0,40}")
_NAME = 40  # on a card
_SHORT_NAME = 24  # in a picture


class Prover:
    def __init__(self, voice: Voice, bracket_depth: int) -> None:
        self._say = voice.line
        self._language = voice.language
        self._depth = bracket_depth

    def issue(self, issue: Issue, title: str, day: Words) -> Proof:
        lead = issue.lead
        return {
            "title": self._say(title),
            "language": self._language,
            "number": issue.number,
            "words": {key: self._say(text) for key, text in phrases.fixed(issue, day).items()},
            "lead": self._story(lead.story) if lead else None,
            "kicker": self._say(lead.title) if lead else "",
            "editorial": _lines(issue.editorial),
            "sections": [
                {
                    "game": section.game,
                    "title": self._say(section.title),
                    "story": None if section is lead else self._story(section.story),
                    "blocks": self.blocks(section.blocks),
                }
                for section in issue.sections
            ],
            "press": self.blocks(issue.press),
            "rulings": self._all(issue.rulings),
            "dice": issue.dice.model_dump(),
        }

    def blocks(self, blocks: Iterable[Block]) -> list[Proof]:
        proofs: list[Proof] = [{"kind": b.kind, **self._block(b)} for b in _joined(blocks)]
        # A contest that ended early is filled up, so that all cards' rounds stand in columns.
        scores = [row["scores"] for p in proofs if p["kind"] == "card" for row in p["rows"]]
        most = max(map(len, scores), default=0)
        for row in filter(None, scores):
            row += [" " * len(row[0])] * (most - len(row))
        return proofs

    def _all(self, items: Iterable[Words]) -> list[str]:
        return [*map(self._say, items)]

    def _story(self, story: Story | None) -> Proof | None:
        if story is None:
            return None
        return {"headline": self._say(story.headline), "paragraphs": self._all(story.paragraphs)}

    def _block(self, block: Block) -> Proof:
        match block:
            case document.Paragraph():
                return {"text": self._say(block.text)}
            case document.Heading():
                return {"text": self._say(block.text), "level": block.level}
            case document.Bullets():
                return {"lines": self._all(block.items)}
            case document.Specimen() | document.Form():
                return {"lines": self._all(block.lines)}
            case document.Callout():
                return {"title": self._say(block.title), "lines": self._all(block.items)}
            case document.Quote():
                return {"lines": _lines(block.text), "by": self._say(block.by or "")}
            case document.Table():
                return self._table(block)
            case document.ScoreCard():
                return self._card(block)
            case document.Bracket():
                return {"panels": [*map(self._panel, shapes.panels(block, self._depth))]}
            case document.Chart():
                return self._chart(block)
            case document.Extra():
                raise AssertionError("extras have been flattened")
            case _:
                assert_never(block)

    def _table(self, table: document.Table) -> Proof:
        rows = [*map(self._all, table.rows)]
        columns = [
            {
                "title": self._say(title),
                "right": right,
                "figures": all(_FIGURES.fullmatch(row[index]) for row in rows),
            }
            for index, (title, right) in enumerate(
                zip(table.head, shapes.flush_right(table), strict=True)
            )
        ]
        return {"columns": columns, "rows": rows}

    def _card(self, card: document.ScoreCard) -> Proof:
        digits = max([2, *(len(str(score)) for row in card.rows for score in row.scores)])
        rows = [
            {
                "name": clip(self._say(row.name), _NAME),
                "won": row.won,
                "scores": [str(score).rjust(digits) for score in row.scores],
                "marked": row.marked,
            }
            for row in card.rows
        ]
        return {"rows": rows, "verdict": self._say(card.verdict), "notes": self._all(card.notes)}

    def _panel(self, panel: document.Bracket) -> Proof:
        """A column for each stage and one for the last winners, each with how he got there."""
        names = [
            [side for m in matches for side in ((m.a, m.a_won), (m.b, not m.a_won))]
            for matches in panel.stages
        ] + [[(shapes.winner(match), True) for match in panel.stages[-1]]]
        results = [[], *([match.result for match in matches] for matches in panel.stages)]
        columns = [
            [
                {
                    "name": clip(self._say(name), _SHORT_NAME),
                    "won": won,
                    "result": clip(self._say(by[index]), _SHORT_NAME) if index < len(by) else "",
                }
                for index, (name, won) in enumerate(column)
            ]
            for column, by in zip(names, results, strict=True)
        ]
        titles = [clip(title, _SHORT_NAME) for title in self._all(panel.titles)]
        return {"titles": titles, "columns": columns}

    def _chart(self, chart: document.Chart) -> Proof:
        """`heights` run from 0 to 1, from the lowest value or zero up to the highest."""
        traces = [trace for trace in chart.traces if trace.values]
        values = [0, *(value for trace in traces for value in trace.values)]
        low, span = min(values), max(values) - min(values) or 1
        return {
            "title": self._say(chart.title),
            "steps": self._all(chart.steps),
            "traces": [
                {
                    "name": clip(self._say(trace.name), _SHORT_NAME),
                    "total": self._say(trace.values[-1]),
                    "heights": [round((value - low) / span, 4) for value in trace.values],
                }
                for trace in traces
            ],
        }


def flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if block.kind == "extra":
            yield from flattened(block.blocks)
        else:
            yield block


def _joined(blocks: Iterable[Block]) -> list[Block]:
    """A table that was parted, so that a mail could drop its end, is one again."""
    whole: list[Block] = []
    for block in flattened(blocks):
        above = whole[-1] if whole else None
        if block.kind == "table" and above and above.kind == "table" and above.head == block.head:
            whole[-1] = document.Table(head=block.head, rows=above.rows + block.rows)
        else:
            whole.append(block)
    return whole


def _lines(text: str) -> list[str]:
    """A person's lines, with no runs of empty ones."""
    tidy = "\n".join(" ".join(line.split()) for line in printable(text).split("\n")).strip()
    return re.sub(r"\n{3,}", "\n\n", tidy).split("\n") if tidy else []
