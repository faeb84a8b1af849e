"""A mail's tree of parts, as the standard library parses it, kept within the limits."""

import binascii
import re
from collections.abc import Iterator
from contextlib import suppress
from email.parser import BytesParser
from functools import cached_property
from typing import Any

from pbem.reading.headers import POLICY, Headers, decode_words
from pbem.reading.mail import MAX_DEPTH, MAX_TEXT_BYTES, Budget, Obstacle, OverLimit

_HEADER_START = re.compile(rb"From |[!-9;-~]++[ \t]*+:")
_HEADER_END = re.compile(rb"\n\r*+\n")
_PADDED = re.compile(r"\n(?:(?<==\n)|(?<==\r\n))")
_NO_HEADER = re.compile(rb"^(?![!-9;-~]++:|[ \t]).*+(?:\n[ \t].*+)*+\n", re.MULTILINE)

_SIGNED_DATA = bytes.fromhex("2a864886f70d010702")
_DATA = bytes.fromhex("2a864886f70d010701")
_OCTETS, _IDENTIFIER, _CONSTRUCTED = 0x04, 0x06, 0x20
_MOST_ELEMENTS = 30_000  # programs write S/MIME in chunks of 1,000 bytes or more


class Part(Headers):
    """A whole mail or one of its parts."""

    depth = 0
    start = b""  # how a whole mail's body begins, unparsed; bounces are recognised by it

    def __init__(self) -> None:
        super().__init__(POLICY)
        self.children: list[Part] = []
        self.budget = Budget()  # all parts of a mail share one

    @cached_property
    def type(self) -> str:
        declared = self.keyword("content-type")
        return declared if "/" in declared else self.get_default_type()

    @cached_property
    def name(self) -> str:
        """The file's name as the sender sees it, or an empty string."""
        name = self.parameter("filename", "content-disposition") or self.parameter("name")
        return decode_words(name[:500])

    @property
    def filename(self) -> str:
        return self.name.lower()

    @property
    def is_attached(self) -> bool:
        return self.keyword("content-disposition") == "attachment"

    @property
    def is_mail(self) -> bool:
        return self.type in ("message/rfc822", "message/global") or self.filename.endswith(".eml")

    @cached_property
    def content(self) -> bytes:
        """The body without its transfer encoding."""
        if self.keyword("content-transfer-encoding") == "base64" and not self.children:
            # Some programs pad every line, and the library would drop all but the first in silence.
            with suppress(ValueError, LookupError, TypeError):
                return b"".join(map(binascii.a2b_base64, _PADDED.split(str(self.get_payload()))))
        content = self.get_payload(decode=True)
        return content if isinstance(content, bytes) else b""

    def parts(self) -> Iterator["Part"]:
        """This part and all those inside it."""
        yield self
        for child in self.children:
            yield from child.parts()

    # The library's parser calls the following methods.

    def attach(self, payload: Any) -> None:
        if self.depth >= MAX_DEPTH:
            raise OverLimit(Obstacle.TOO_DEEP)
        self.budget.spend("parts", 1)
        payload.depth, payload.budget = self.depth + 1, self.budget
        self.children.append(payload)

    def get_content_type(self) -> str:
        # The parser would open a report, and a mail without undoing its transfer encoding.
        encoded = self.keyword("content-transfer-encoding") in ("base64", "quoted-printable")
        closed = self.type.startswith("message/") and (encoded or not self.is_mail)
        return "application/octet-stream" if closed else self.type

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
    mail = Part()
    BytesParser(lambda: mail, policy=POLICY).parsebytes(_well_formed(head), headersonly=True)
    return mail


def parse(head: bytes, body: bytes, mail: Part) -> Part:
    """Fills an empty Part, and opens the mails in it. Raises OverLimit once a limit is passed."""
    data = _well_formed(head) + body.replace(b"\r\r\n", b"\r\n")
    mail.budget.spend("parsed bytes", len(data))
    mail.budget.spend("parsed lines", data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n"))
    unused = [mail]  # the parser asks for the mail itself first, and then for each part
    BytesParser(lambda: unused.pop() if unused else Part(), policy=POLICY).parsebytes(data)
    for part in list(mail.parts()):
        mail.budget.spend("header bytes", len(part.source) + 1)
        is_smime = part.type.endswith("pkcs7-mime") or part.filename.endswith(".p7m")
        if inner := part.content if part.is_mail else is_smime and _signed_content(part.content):
            part.attach(Part())
            parse(*split_head(inner), part.children[-1])
    return mail


def _well_formed(head: bytes) -> bytes:
    """Drops malformed lines, because the parser would take the first for the body's start."""
    return _NO_HEADER.sub(b"", head.replace(b"\r", b" ") + b"\n") + b"\n"


def _signed_content(data: bytes) -> bytes:
    """The mail in opaque-signed S/MIME (RFC 5652), unless it is encrypted or damaged.

    The content is the run of octet strings after the identifier for "data", so a flat walk
    that steps into every constructed element finds it, with definite lengths or without.
    """
    position = 0
    identifiers: list[bytes] = []
    chunks: list[bytes] = []
    for _ in range(_MOST_ELEMENTS):
        if position + 2 > len(data):
            break
        tag, length = data[position : position + 2]
        position += 2
        if length >= 0x80:
            size = length - 0x80
            length = int.from_bytes(data[position : position + size])
            position += size
        if tag == _OCTETS and identifiers[-1:] == [_DATA]:
            chunks.append(data[position : position + length])
        elif chunks:
            return b"".join(chunks) if identifiers[0] == _SIGNED_DATA else b""
        elif tag == _IDENTIFIER:
            identifiers.append(data[position : position + length])
        if not tag & _CONSTRUCTED:
            position += length
    return b""
