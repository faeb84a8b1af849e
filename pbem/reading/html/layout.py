"""HTML laid out as the lines that its writer saw."""

import re
from collections import Counter
from dataclasses import dataclass

from pbem.lines import Origin
from pbem.marks import GUTTER
from pbem.reading.charsets import clean
from pbem.reading.html.styles import Look, StyleSheet, opens_earlier_mail
from pbem.reading.html.tags import End, Start, tokens
from pbem.reading.raw_line import RawLine

_BLOCK = re.compile(
    r"address|article|aside|blockquote|body|caption|center|d[dlt]|div|fieldset|figure|footer"
    r"|h[1-6r]|header|li|main|[ou]l|p|pre|section|table|tr"
)
_EMPTY = re.compile(r"area|base|br|col|hr|img|input|link|meta|script|style|title|wbr|xml")
_CELLS = ("td", "th")
# An element may be left open if one of these follows it.
_ENDED_BY = {"li": ("li",), "p": ("p", "div"), "td": (*_CELLS, "tr"), "th": (*_CELLS, "tr")}
_NO_MARGIN = re.compile(r"mso|margin(?:-bottom)?: ?0", re.IGNORECASE)


@dataclass(slots=True)
class _Element:
    name: str
    look: Look
    spaced: bool = False  # a paragraph with room below it
    count: int = 0  # of a list's items or a row's cells


def html_lines(source: str) -> list[RawLine]:
    """Hidden text comes last, so that it parts no lines that are neighbours to the eye."""
    page = _Page()
    for token in tokens(source):
        if isinstance(token, Start):
            page.start(token)
        elif isinstance(token, End):
            page.end(token.name)
        else:
            page.write(token)
    return page.finish()


class _Page:
    def __init__(self) -> None:
        self._lines: list[RawLine] = []
        self._line = RawLine("")
        self._pieces: list[str] = []
        self._pictures: list[str] = []
        self._hidden: list[str] = []
        self._has_text = False
        self._number = ""  # of the list item whose text is yet to come
        # Breaks in a cell wait for more text: Word wraps each cell's text in a paragraph.
        self._waiting_breaks = 0
        self._cell_has_text = self._cell_has_lines = False
        self._stack = [_Element("", Look())]
        self._open: Counter[str] = Counter()
        self._sheet = StyleSheet()

    def start(self, tag: Start) -> None:
        while tag.name in _ENDED_BY.get(self._stack[-1].name, ()):
            self.end(self._stack[-1].name)
        parent = self._stack[-1]
        element = _Element(tag.name, parent.look.inside(tag, self._sheet))
        if not element.look.unseen:
            self._lay_out(tag, element, parent)
        if tag.name == "style":
            self._sheet.read(tag.raw_text)
        if not _EMPTY.fullmatch(tag.name):
            self._stack.append(element)
            self._open[tag.name] += 1

    def _lay_out(self, tag: Start, element: _Element, parent: _Element) -> None:
        attributes = tag.attributes
        if tag.name in ("table", "tr") or element.look.quoted != parent.look.quoted:
            self._end_line()
        elif _BLOCK.fullmatch(tag.name):
            self._break()
        match tag.name:
            case "br":
                self._break(even_if_empty=True)
            case "hr":
                self._lines.append(RawLine("____", _origin(element.look)))
            case "p":
                styling = attributes.get("class", "") + attributes.get("style", "")
                element.spaced = not (_NO_MARGIN.search(styling) or self._open["li"])
            case "img":
                self._pictures.append(attributes.get("src", ""))
                self._take_on(element.look)
            case "ol" if re.fullmatch(r"\d{1,6}", attributes.get("start", "")):
                element.count = int(attributes["start"]) - 1
            case "li" if parent.name == "ol":
                parent.count += 1
                self._number = f"{parent.count}. "
            case "td" | "th":
                # Side by side, the last line of one cell has nothing to do with the next's first.
                if parent.count and self._cell_has_lines:
                    self._end_line()
                self._cell_has_lines = False
                self._pieces.append("\t" if parent.count else "")
                parent.count += 1
                self._waiting_breaks, self._cell_has_text = 0, False
        self._line.opens_old |= opens_earlier_mail(tag)

    def end(self, name: str) -> None:
        while self._open[name]:
            element = self._stack.pop()
            self._open[element.name] -= 1
            if not element.look.unseen:
                self._close(element)
            if element.name == name:
                break

    def _close(self, element: _Element) -> None:
        if element.name in ("table", "tr") or element.look.quoted != self._stack[-1].look.quoted:
            self._end_line()
        elif _BLOCK.fullmatch(element.name):
            self._break()
            if element.spaced:
                self._break(even_if_empty=True)
        if element.name == "li":
            self._number = ""

    def write(self, text: str) -> None:
        look = self._stack[-1].look
        if look.unseen or look.tiny or look.struck:
            self._hidden.append(text)
            if GUTTER in text:  # our print stays ours, however it is styled
                self._add(f" {GUTTER} ", look)
            elif look.struck and re.search(r"\s", text):
                self._pieces.append(" ")
        elif look.keeps_breaks:
            for index, piece in enumerate(clean(text).split("\n")):
                if index:
                    self._break(even_if_empty=True)
                self._add(piece, look)
        else:
            text = re.sub(r"[ \t\r\n\f]+", " ", text)
            self._add(text if self._has_text else text.lstrip(" "), look)

    def _add(self, text: str, look: Look) -> None:
        if text.strip(" "):
            if breaks := self._waiting_breaks:
                self._end_line()
                self._cell_has_lines = True
                self._lines += [RawLine("", _origin(look)) for _ in range(breaks - 1)]
            self._take_on(look)
            text, self._number = self._number + text, ""
            self._has_text = self._cell_has_text = True
        self._pieces.append(text)

    def _take_on(self, look: Look) -> None:
        if not self._has_text:
            self._line.origin, self._line.in_signature = _origin(look), look.signature

    def _break(self, *, even_if_empty: bool = False) -> None:
        if self._open["td"] or self._open["th"]:
            if self._cell_has_text:
                self._waiting_breaks = max(1, self._waiting_breaks + even_if_empty)
        elif even_if_empty and not self._has_text and not self._pictures:
            self._lines.append(RawLine("", _origin(self._stack[-1].look)))
        else:
            self._end_line()

    def _end_line(self) -> None:
        if self._has_text or self._pictures:
            cells = clean("".join(self._pieces)).replace("\n", " ").split("\t")
            self._line.text = "\t".join(c.strip() for c in cells) if cells[1:] else cells[0]
            self._line.pictures = tuple(self._pictures)
            self._lines.append(self._line)
            self._line = RawLine("", opens_old=self._line.opens_old and self._line.is_blank)
        self._hidden.append("\0")
        self._pieces, self._pictures = [], []
        self._has_text = self._cell_has_text = False
        self._waiting_breaks = 0

    def finish(self) -> list[RawLine]:
        self._end_line()
        hidden = (" ".join(clean(text).split()) for text in "".join(self._hidden).split("\0"))
        return self._lines + [RawLine(text, Origin.HIDDEN) for text in hidden if text]


def _origin(look: Look) -> Origin:
    return Origin.QUOTED if look.quoted else Origin.NEW
