"""Which parts of a mail are read, and what in it cannot be."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from pbem.lines import Origin
from pbem.reading.attachments import Format, format_of, has_logo_name
from pbem.reading.charsets import decode
from pbem.reading.html.layout import html_lines
from pbem.reading.mail import MAX_TAGS, MAX_TEXT_BYTES, Obstacle, OverLimit
from pbem.reading.mime import Part
from pbem.reading.plain_text import plain_lines
from pbem.reading.quoting.marks import quote_like
from pbem.reading.quoting.origins import make_old, mark_origins
from pbem.reading.quoting.signatures import logos
from pbem.reading.raw_line import RawLine

_PICTURE_DATA = re.compile(rb"(?<=[\"']data:image/)[\w+.-]{1,20};base64,[\w+/=\s]*+")
_KNOWN_QUOTE = re.compile(rb"<blockquote", re.IGNORECASE)
_TAG = re.compile(r"<(?!br[\s/>])", re.IGNORECASE)
_WEB_PAGE = re.compile(r"\s*<(?:!doctype )?html\b", re.IGNORECASE)
_BODY_REST = re.compile(r"att\d+\.(?:txt|html?)")  # what Exchange calls the text after a picture
_IN_THE_TEXT = (
    (re.compile(r"-----BEGIN PGP MESSAGE-----"), Obstacle.ENCRYPTED),
    (re.compile(r"begin \d{3} (?i:winmail\.dat)"), Obstacle.WINMAIL),
)


@dataclass(frozen=True)
class Contents:
    parts: list[list[RawLine]]  # the body, then each attachment
    obstacles: list[Obstacle]


@dataclass
class _Text:
    """A body or an attachment. A body that pictures divide into several parts is one text."""

    is_old: bool
    lines: list[RawLine] = field(default_factory=list)


def read_contents(mail: Part, *, is_forward: bool) -> Contents:
    """The lines of the body and of each attachment. Raises OverLimit if there is too much text."""
    collector = _Collector()
    collector.collect(mail, collector.texts[0])
    parts: list[list[RawLine]] = []
    for text in collector.texts:
        lines = mark_origins(text.lines)
        # The attachments of a forward usually came with the forwarded mail.
        if text.is_old or (parts and is_forward):
            make_old(lines)
        parts.append(lines)
    lines = [line for part in parts for line in part]
    found = collector.obstacles + _in_the_text(lines) + _pictures(collector.pictures, lines)
    return Contents(parts, list(dict.fromkeys(found)))


class _Collector:
    def __init__(self) -> None:
        self.texts = [_Text(is_old=False)]
        self.obstacles: list[Obstacle] = []
        self.pictures: list[Part] = []
        self._size = self._plain_size = self._tags = 0

    def collect(self, part: Part, body: _Text) -> None:
        if part.type == "multipart/encrypted":
            self.obstacles.append(Obstacle.ENCRYPTED)
        elif not part.children:
            self._take(part, body)
        elif part.is_mail:
            self.texts.append(_Text(is_old=True))
            self.collect(part.children[0], self.texts[-1])
        elif part.type == "multipart/alternative":
            self._choose(part.children, body)
        else:
            for child in part.children:
                self.collect(child, body)

    def _choose(self, alternatives: list[Part], body: _Text) -> None:
        """Prefers HTML, because the plain text shows no striking out and may be a mere stub."""
        start = len(body.lines)
        for alternative in sorted(alternatives, key=_has_html, reverse=True):
            self.collect(alternative, body)
            if any(not line.is_blank for line in body.lines[start:]):
                self._copy_quotes(alternative, alternatives, body.lines[start:])
                return

    def _copy_quotes(self, chosen: Part, alternatives: list[Part], lines: list[RawLine]) -> None:
        """If we do not recognise a program's HTML quotes, its plain text still marks them."""
        plain = next((part for part in alternatives if part.type == "text/plain"), None)
        pages = [part.content for part in chosen.parts() if part.type == "text/html"]
        if plain is None or not pages or any(map(_KNOWN_QUOTE.search, pages)):
            return
        self._plain_size += len(plain.content)
        if self._plain_size <= MAX_TEXT_BYTES:
            quote_like(lines, _plain_lines(plain, plain.text))

    def _take(self, part: Part, body: _Text) -> None:
        found = format_of(part)
        if found is Obstacle.PICTURE:
            self.pictures.append(part)
        elif isinstance(found, Obstacle):
            self.obstacles.append(found)
        elif found is not Format.IGNORED:
            if (part.filename or part.is_attached) and not _BODY_REST.fullmatch(part.filename):
                body = _Text(body.is_old)
                self.texts.append(body)
            body.lines += self._lines(part, found)

    def _lines(self, part: Part, found: Format) -> list[RawLine]:
        data = _PICTURE_DATA.sub(b"", part.content) if found is Format.HTML else part.content
        self._size += len(data)
        if self._size > MAX_TEXT_BYTES:
            raise OverLimit(Obstacle.TOO_MUCH_TEXT)
        text = decode(data, part.parameter("charset"))
        if found is Format.HTML or _WEB_PAGE.match(text):
            self._tags += len(_TAG.findall(text))
            if self._tags > MAX_TAGS:  # the parser takes quadratic time over nested tags
                raise OverLimit(Obstacle.TOO_MUCH_TEXT)
            return html_lines(text)
        return _plain_lines(part, text)


def _plain_lines(part: Part, text: str) -> list[RawLine]:
    flowed = part.parameter("format").lower() == "flowed"
    delete_space = part.parameter("delsp").lower() == "yes"
    return plain_lines(text, flowed=flowed, delete_space=delete_space) if text else []


def _has_html(part: Part) -> bool:
    return any(inner.type == "text/html" for inner in part.parts())


def _in_the_text(lines: list[RawLine]) -> list[Obstacle]:
    texts = [line.text for line in lines if line.text and line.origin is not Origin.QUOTED]
    return [found for start, found in _IN_THE_TEXT if any(map(start.match, texts))]


def _pictures(parts: list[Part], lines: list[RawLine]) -> list[Obstacle]:
    sources = {source for line in lines for source in line.pictures}
    decoration = {unquote(source) for source in logos(lines)}
    shown = {source for source in sources if source.startswith("data:image/")}
    for part in parts:
        if not has_logo_name(part):
            shown.add("cid:" + part.headers.first("content-id").strip("<>"))
    return [Obstacle.PICTURE] if shown - decoration else []
