"""Which parts of a mail are read, and what in it cannot be."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from pbem.lines import Origin
from pbem.reading.attachments import Format, format_of, has_logo_name
from pbem.reading.charsets import decode
from pbem.reading.html.layout import html_lines
from pbem.reading.mail import MAX_TEXT_BYTES, Obstacle, RawLine
from pbem.reading.mime import Part
from pbem.reading.plain_text import plain_lines
from pbem.reading.quoting.marks import quote_like
from pbem.reading.quoting.origins import make_old, mark_origins
from pbem.reading.quoting.signatures import logos
from pbem.reading.quoting.subjects import is_forward

_PICTURE_DATA = re.compile(rb"(data:image/)[\w+.-]{1,20};base64,[\w+/=\s]*+")
_KNOWN_QUOTE = re.compile(rb"<blockquote", re.IGNORECASE)
_WEB_PAGE = re.compile(r"\s*<(?:!doctype )?html\b", re.IGNORECASE)
_BODY_REST = re.compile(r"att\d+\.(?:txt|html?)")  # what Exchange calls the text after a picture
_IN_THE_TEXT = (
    (re.compile(r"-----BEGIN PGP MESSAGE-----"), Obstacle.ENCRYPTED),
    (re.compile(r"begin \d{3} (?i:winmail\.dat)"), Obstacle.WINMAIL),
)


@dataclass
class _Text:
    """A body or an attachment. A body that pictures divide into several parts is one text."""

    is_old: bool
    lines: list[RawLine] = field(default_factory=list)


@dataclass
class Contents:
    texts: list[_Text] = field(default_factory=list)  # the body, then each attachment
    obstacles: list[Obstacle] = field(default_factory=list)
    _pictures: list[Part] = field(default_factory=list)

    def read(self, mail: Part) -> None:
        """Raises OverLimit if there is too much text."""
        self._collect(mail, self._new_text(is_old=False))
        for index, text in enumerate(self.texts):
            text.lines = mark_origins(text.lines)
            # The attachments of a forward usually came with the forwarded mail.
            if text.is_old or (index and is_forward(mail.subject)):
                make_old(text.lines)
        lines = [line for text in self.texts for line in text.lines]
        self.obstacles += _in_the_text(lines) + _pictures(self._pictures, lines)

    def _new_text(self, *, is_old: bool) -> _Text:
        self.texts.append(_Text(is_old))
        return self.texts[-1]

    def _collect(self, part: Part, body: _Text) -> None:
        if part.type == "multipart/encrypted":
            self.obstacles.append(Obstacle.ENCRYPTED)
        elif not part.children:
            self._take(part, body)
        elif part.is_mail:
            self._collect(part.children[0], self._new_text(is_old=True))
        elif part.type == "multipart/alternative":
            self._choose(part.children, body)
        else:
            for child in part.children:
                self._collect(child, body)

    def _choose(self, alternatives: list[Part], body: _Text) -> None:
        """Prefers HTML, because the plain text shows no striking out and may be a mere stub."""
        start = len(body.lines)
        for chosen in sorted(alternatives, key=lambda part: not _pages(part)):
            self._collect(chosen, body)
            if any(not line.is_blank for line in body.lines[start:]):
                _copy_quotes(chosen, alternatives, body.lines[start:])
                return

    def _take(self, part: Part, body: _Text) -> None:
        found = format_of(part)
        if found is Obstacle.PICTURE:
            self._pictures.append(part)
        elif isinstance(found, Obstacle):
            self.obstacles.append(found)
        elif found is not Format.IGNORED:
            attached = part.filename or part.keyword("content-disposition") == "attachment"
            if attached and not _BODY_REST.fullmatch(part.filename):
                body = self._new_text(is_old=body.is_old)
            body.lines += _lines(part, found)


def _lines(part: Part, found: Format) -> list[RawLine]:
    data = _PICTURE_DATA.sub(rb"\1", part.content) if found is Format.HTML else part.content
    part.budget.spend("text bytes", len(data))
    text = decode(data, part.parameter("charset"))
    if found is Format.HTML or _WEB_PAGE.match(text):
        part.budget.spend("tags", text.count("<"))
        return html_lines(text)
    part.budget.spend("text lines", max(text.count("\n"), text.count("\r")))
    return plain_lines(part, text)


def _copy_quotes(chosen: Part, alternatives: list[Part], lines: list[RawLine]) -> None:
    """If we do not recognise a program's HTML quotes, its plain text still marks them."""
    plain = next((part for part in alternatives if part.type == "text/plain"), None)
    pages = _pages(chosen)
    if plain is not None and pages and not any(map(_KNOWN_QUOTE.search, pages)):
        plain.budget["compared bytes"] += len(plain.content)
        if plain.budget["compared bytes"] <= MAX_TEXT_BYTES:
            text = decode(plain.content, plain.parameter("charset"))
            quote_like(lines, plain_lines(plain, text))


def _pages(part: Part) -> list[bytes]:
    return [inner.content for inner in part.parts() if inner.type == "text/html"]


def _in_the_text(lines: list[RawLine]) -> list[Obstacle]:
    texts = [line.text for line in lines if line.text and line.origin is not Origin.QUOTED]
    return [found for start, found in _IN_THE_TEXT if any(map(start.match, texts))]


def _pictures(parts: list[Part], lines: list[RawLine]) -> list[Obstacle]:
    sources = {source for line in lines for source in line.pictures}
    decoration = {unquote(source) for source in logos(lines)}
    shown = {source for source in sources if source.startswith("data:image/")}
    for part in parts:
        if not has_logo_name(part):
            shown.add("cid:" + part.first("content-id").strip("<>"))
    return [Obstacle.PICTURE] if shown - decoration else []
