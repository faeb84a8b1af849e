"""A mail's tree of parts, as the standard library parses it, kept within the limits."""

import binascii
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from email.parser import BytesParser
from functools import cached_property
from typing import Any

from pbem.reading.charsets import decode
from pbem.reading.headers import POLICY, Headers, decode_words
from pbem.reading.mail import (
    MAX_DEPTH,
    MAX_MAIL_BYTES,
    MAX_PARTS,
    MAX_TEXT_BYTES,
    Obstacle,
    OverLimit,
)
from pbem.reading.smime import signed_content

# The parser's time and memory grow with the lines. 30 MB of attachments have about 400,000.
_MOST_LINES = 1_200_000
_HEADER_START = re.compile(rb"From |[!-9;-~]++[ \t]*+:")
_HEADER_END = re.compile(rb"\n\r*+\n")
_NO_HEADER = re.compile(rb"^(?![!-9;-~]++:|[ \t]).*+(?:\n[ \t].*+)*+\n", re.MULTILINE)
_SPACED_NAME = re.compile(rb"^([!-9;-~]++)[ \t]++:", re.MULTILINE)


class Part(Message):
    """A whole mail or one of its parts."""

    depth = 0
    start = b""  # how a whole mail's body begins, unparsed; bounces are recognised by it

    def __init__(self) -> None:
        super().__init__(POLICY)
        self.children: list[Part] = []

    @cached_property
    def headers(self) -> Headers:
        return Headers(self)

    @cached_property
    def type(self) -> str:
        declared = self.headers.keyword("content-type")
        return declared if "/" in declared else self.get_default_type()

    @cached_property
    def filename(self) -> str:
        """The file's name in lower case, or an empty string."""
        name = self.headers.parameter("content-disposition", "filename")
        return decode_words(name or self.parameter("name")).lower()

    @property
    def is_attached(self) -> bool:
        return self.headers.keyword("content-disposition") == "attachment"

    @property
    def is_mail(self) -> bool:
        return self.type in ("message/rfc822", "message/global") or self.filename.endswith(".eml")

    @property
    def is_smime(self) -> bool:
        return self.type.endswith("pkcs7-mime") or self.filename.endswith(".p7m")

    @cached_property
    def content(self) -> bytes:
        """The body without its transfer encoding."""
        if self["content-transfer-encoding"] == "base64" and self.type.startswith("text/"):
            # Some programs pad every line, and the library would stop at the first padding.
            with suppress(ValueError, LookupError, TypeError):
                runs = re.split(r"(?<==)\s", str(self.get_payload()))
                return b"".join(map(binascii.a2b_base64, runs))
        content = self.get_payload(decode=True)
        return content if isinstance(content, bytes) else b""

    @cached_property
    def text(self) -> str:
        return decode(self.content, self.parameter("charset"))

    def parameter(self, key: str) -> str:
        return self.headers.parameter("content-type", key)

    def parts(self) -> Iterator["Part"]:
        """This part and all those inside it."""
        yield self
        for child in self.children:
            yield from child.parts()

    # The library's parser calls the following methods.

    def attach(self, payload: Any) -> None:
        if self.depth >= MAX_DEPTH:
            raise OverLimit(Obstacle.TOO_DEEP)
        payload.depth = self.depth + 1
        self.children.append(payload)

    def get_content_type(self) -> str:
        # The parser would open an attached mail without undoing its transfer encoding.
        return "application/octet-stream" if self.type.startswith("message/") else self.type

    def get_boundary(self, failobj: Any = None) -> Any:
        return self.parameter("boundary").rstrip() or failobj


def split_head(data: bytes) -> tuple[bytes, bytes]:
    """A mail's block of headers and its body, both as they were sent."""
    if not _HEADER_START.match(data):
        return b"", re.sub(rb"\A\r?\n", b"", data)
    head, *body = _HEADER_END.split(data, maxsplit=1)
    return head[:MAX_TEXT_BYTES], b"".join(body)


def read_head(head: bytes) -> Part:
    """A mail with these headers and no body."""
    part = Part()
    BytesParser(lambda: part, policy=POLICY).parsebytes(_mended(head), headersonly=True)
    return part


def _mended(head: bytes) -> bytes:
    """Drops malformed lines, because the parser would take the first for the body's start."""
    head = _SPACED_NAME.sub(rb"\1:", head.replace(b"\r", b" "))
    return _NO_HEADER.sub(b"", head + b"\n") + b"\n"


class Parser:
    """Parses one mail and the mails inside it. It raises OverLimit as soon as a limit is passed."""

    def __init__(self) -> None:
        self._parts = self._lines = self._bytes = self._header_bytes = 0

    def parse(self, head: bytes, body: bytes, parent: Part | None = None) -> Part:
        self._count(head, body)
        mail = self._new_part()
        if parent is not None:
            parent.attach(mail)
        unused = [mail]  # the parser asks for the mail itself first, and then for each part
        parser = BytesParser(lambda: unused.pop() if unused else self._new_part(), policy=POLICY)
        parser.parsebytes(_mended(head) + body.replace(b"\r\r\n", b"\r\n"))
        for part in list(mail.parts()):
            self._header_bytes += len(part.headers.source)
            if self._header_bytes >= MAX_TEXT_BYTES:
                raise OverLimit(Obstacle.TOO_MUCH_TEXT)
            if part.is_mail and part.content:
                self.parse(*split_head(part.content), part)
            elif part.is_smime and (inner := signed_content(part.content)):
                self.parse(*split_head(inner), part)
        return mail

    def _count(self, head: bytes, body: bytes) -> None:
        # Each attached mail is parsed anew, so nesting must not multiply a large one.
        self._bytes += len(body)
        self._lines += body.count(b"\n") + body.count(b"\r") - body.count(b"\r\n")
        if self._bytes > 4 * MAX_MAIL_BYTES:
            raise OverLimit(Obstacle.TOO_LARGE)
        if self._lines > _MOST_LINES or len(head) >= MAX_TEXT_BYTES:
            raise OverLimit(Obstacle.TOO_MUCH_TEXT)

    def _new_part(self) -> Part:
        if self._parts > MAX_PARTS:  # the mail itself is not one of its parts
            raise OverLimit(Obstacle.TOO_MANY_PARTS)
        self._parts += 1
        return Part()
