"""HTML laid out as the lines that its writer saw."""

import re
from collections import Counter
from dataclasses import dataclass

from pbem.lines import Origin
from pbem.marks import GUTTER
from pbem.reading.charsets import clean
from pbem.reading.html.document import Tag, parse_html
from pbem.reading.html.styles import Look, hiding_rules, opens_earlier_mail
from pbem.reading.mail import RawLine

_BLOCK = re.compile(
    r"address|article|aside|blockquote|body|caption|center|d[dlt]|div|fieldset|figure|footer"
    r"|h[1-6r]|header|li|main|[ou]l|p|pre|section|table|tr"
)
_NO_MARGIN = re.compile(r"mso|margin(?:-bottom)?: ?0", re.IGNORECASE)


@dataclass(slots=True)
class _Element:
    name: str
    look: Look
    spaced: bool = False  # a paragraph with room below it
    count: int = 0  # of a list's items or a row's cells


def html_lines(source: str) -> list[RawLine]:
    """Hidden text comes last, so that lines which the writer saw together stay together."""
    tree = parse_html(source)
    page = _Page(hiding_rules("".join(node.text() for node in tree.tags("style"))))
    waiting = [tree.root]  # None ends an element; nesting may be too deep for recursion
    while waiting:
        node = waiting.pop()
        if node is None:
            page.end()
        elif node.is_text_node:
            page.write(node.text_content or "")
        elif node.is_element_node and node.tag not in ("script", "style", "title", "xml"):
            page.start(Tag(node))
            waiting += [None, *reversed(list(node.iter(include_text=True)))]
    return page.finish()


class _Page:
    """Collects lines as a browser would break them. A table's row is one line with tabs."""

    def __init__(self, sheet: dict[str, str]) -> None:
        self._lines: list[RawLine] = []
        self._line = RawLine("")
        self._pieces: list[str] = []
        self._pictures: list[str] = []
        self._hidden: list[str] = []
        self._has_text = False
        self._number = ""  # of the list item whose text is yet to come
        # A break in a cell counts only if more text follows, as Word makes each cell a paragraph.
        self._waiting_breaks = 0
        self._cell_has_text = self._cell_has_lines = False
        self._stack = [_Element("", Look())]
        self._open: Counter[str] = Counter()
        self._sheet = sheet

    def start(self, tag: Tag) -> None:
        parent = self._stack[-1]
        element = _Element(tag.name, parent.look.inside(tag, self._sheet))
        if not element.look.unseen:
            self._lay_out(tag, element, parent)
        self._stack.append(element)
        self._open[tag.name] += 1

    def _lay_out(self, tag: Tag, element: _Element, parent: _Element) -> None:
        attributes = tag.attributes
        if tag.name in ("table", "tr") or element.look.origin != parent.look.origin:
            self._end_line()
        elif _BLOCK.fullmatch(tag.name):
            self._break()
        match tag.name:
            case "br":
                self._break(even_if_empty=True)
            case "hr":
                self._lines.append(RawLine("____", element.look.origin))
            case "p":
                styling = attributes.get("class", "") + attributes.get("style", "")
                element.spaced = not (_NO_MARGIN.search(styling) or self._open["li"])
            case "img":
                self._pictures.append(attributes.get("src", ""))
                self._set_origin(element.look)
            case "ol" if re.fullmatch(r"\d{1,6}", attributes.get("start", "")):
                element.count = int(attributes["start"]) - 1
            case "li" if parent.name == "ol":
                parent.count += 1
                self._number = f"{parent.count}. "
            case "td" | "th":
                # The last line of a cell with several lines does not go on in the next cell.
                if parent.count and self._cell_has_lines:
                    self._end_line()
                self._cell_has_lines = False
                self._pieces.append("\t" if parent.count else "")
                parent.count += 1
                self._waiting_breaks, self._cell_has_text = 0, False
        self._line.opens_old |= opens_earlier_mail(tag)

    def end(self) -> None:
        element = self._stack.pop()
        self._open[element.name] -= 1
        if element.look.unseen:
            return
        if element.name in ("table", "tr") or element.look.origin != self._stack[-1].look.origin:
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
            if GUTTER in text:  # even if hidden, it marks the line as the zine's own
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
                self._lines += [RawLine("", look.origin) for _ in range(breaks - 1)]
            self._set_origin(look)
            text, self._number = self._number + text, ""
            self._has_text = self._cell_has_text = True
        self._pieces.append(text)

    def _set_origin(self, look: Look) -> None:
        if not self._has_text:
            self._line.origin, self._line.in_signature = look.origin, look.signature
            self._line.indented = look.indented

    def _break(self, *, even_if_empty: bool = False) -> None:
        if self._open["td"] or self._open["th"]:
            if self._cell_has_text:
                self._waiting_breaks = max(1, self._waiting_breaks + even_if_empty)
        elif even_if_empty and not self._has_text and not self._pictures:
            self._lines.append(RawLine("", self._stack[-1].look.origin))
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
