"""Document blocks as plain text. The templates call these as filters."""

from collections.abc import Sequence
from itertools import zip_longest

from pbem.document import (
    Block,
    Bracket,
    Bullets,
    Callout,
    Chart,
    Extra,
    Form,
    Heading,
    Paragraph,
    Quote,
    ScoreCard,
    Specimen,
    Table,
)
from pbem.marks import GUTTER
from pbem.rendering import sketches
from pbem.rendering.guard import NUMBERS, could_be_order
from pbem.rendering.shapes import flush_right
from pbem.rendering.text.layout import WIDTH, columns, hang, pad, printable, width, wrap
from pbem.rendering.voice import Voice
from pbem.text import Words

_MARGIN = f"{GUTTER} "
_NAME = 24  # columns on a score card
_SCORES = (WIDTH - _NAME - 3) // 3


class PlainText:
    def __init__(self, voice: Voice) -> None:
        self.words = voice.line

    def wrapped(self, words: Words) -> str:
        text = self.words(words)
        lines = wrap(text)
        return "\n".join(hang(text, _MARGIN, _MARGIN) if any(map(could_be_order, lines)) else lines)

    def framed(self, words: Words, *, capitals: bool = False) -> str:
        """Centred between two gutter signs."""
        text, room = self.words(words), WIDTH - 2 * len(_MARGIN)
        lines = wrap(text.upper() if capitals else text, room)
        centred = (pad(" " * ((room - width(line)) // 2) + line, room) for line in lines)
        return "\n".join(f"{_MARGIN}{line} {GUTTER}" for line in centred)

    def _item(self, words: Words) -> list[str]:
        text = self.words(words)
        lines = hang(text, "• ", "  ")
        if NUMBERS.search(text) or any(map(could_be_order, lines[1:])):
            return hang(text, _MARGIN, _MARGIN)
        return lines

    def heading(self, words: Words, level: int) -> str:
        """Never the words alone on a line, where they could be taken for a command."""
        text = self.words(words)
        if NUMBERS.search(text):
            return self.marked(text)
        if level == 1:
            return "\n".join(["=" * WIDTH, *hang(text.upper(), "== ", "== "), "=" * WIDTH])
        if level == 2:
            *upper, last = hang(text, "== ", "== ")
            return "\n".join([*upper, f"{last} {'=' * (WIDTH - width(last) - 1)}".rstrip()])
        return "\n".join(hang(text, "~~ ", "~~ "))

    def marked(self, words: Words) -> str:
        text = self.words(words)
        fits = width(text) <= WIDTH - len(_MARGIN)  # then its own spacing is kept
        return _MARGIN + text if fits else "\n".join(hang(text, _MARGIN, _MARGIN))

    def quoted(self, text: str) -> str:
        return "\n".join(
            set_ for line in printable(text).split("\n") for set_ in hang(line, _MARGIN, _MARGIN)
        )

    def blocks(self, blocks: Sequence[Block]) -> str:
        return "\n\n".join(filter(None, map(self._block, blocks)))

    def _block(self, block: Block) -> str:
        match block:
            case Heading():
                return self.heading(block.text, block.level)
            case Paragraph():
                return self.wrapped(block.text)
            case Bullets():
                return "\n".join(line for item in block.items for line in self._item(item))
            case Specimen():
                return "\n".join(map(self.marked, block.lines))
            case Quote():
                by = (
                    hang(self.words(block.by), f"{_MARGIN}    – ", f"{_MARGIN}      ")
                    if block.by
                    else []
                )
                return "\n".join([self.quoted(block.text), *by])
            case Table():
                return self._table(block)
            case ScoreCard():
                return self._card(block)
            case Form():
                return "\n".join(set_ for line in block.lines for set_ in wrap(self.words(line)))
            case Callout():
                title = hang(self.words(block.title).upper(), f"{_MARGIN}** ", f"{_MARGIN}** ")
                items = (hang(self.words(i), f"{_MARGIN}• ", f"{_MARGIN}  ") for i in block.items)
                return "\n".join(line for lines in (title, *items) for line in lines)
            case Bracket():
                return sketches.bracket(block, self.words)
            case Chart():
                return sketches.chart(block, self.words)
            case Extra():
                return self.blocks(block.blocks)

    def _table(self, table: Table) -> str:
        count = len(table.head)
        gaps = [_MARGIN] if count == 1 else ["", f" {GUTTER} ", *["  "] * (count - 2)]
        cells = [[self.words(cell) for cell in row] for row in (table.head, *table.rows)]
        head, *rows = columns(cells, flush_right(table), gaps)
        lines = [line for row in rows for line in row]
        rule = "-" * max(map(width, [*head, *lines]))
        return "\n".join([*head, rule, *lines])

    def _card(self, card: ScoreCard) -> str:
        lines, indent = [], f"{_MARGIN}  "
        for row in card.rows:
            marks = ("*" if index in row.marked else " " for index in range(len(row.scores)))
            scores = [f"{score:>2}{mark}" for score, mark in zip(row.scores, marks, strict=True)]
            parts = ["".join(scores[at : at + _SCORES]) for at in range(0, len(scores), _SCORES)]
            for name, part in zip_longest(wrap(self.words(row.name), _NAME), parts, fillvalue=""):
                lines.append(f"{_MARGIN}{pad(name, _NAME)} {part}".rstrip())
        lines += hang(self.words(card.verdict), f"{_MARGIN}» ", indent)
        lines += [line for note in card.notes for line in hang(self.words(note), indent, indent)]
        return "\n".join(lines)
