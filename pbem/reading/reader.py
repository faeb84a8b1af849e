"""From a mail's bytes to the Mail that the office acts on."""

import codecs
import hashlib
import re
from collections.abc import Iterator

from pbem.lines import Line, Origin
from pbem.marks import CODE, GUTTER
from pbem.reading.automatic import kind_of
from pbem.reading.bounces import failed_recipients
from pbem.reading.charsets import decode
from pbem.reading.contents import Contents, read_contents
from pbem.reading.dmarc import dmarc_passed
from pbem.reading.headers import decode_words
from pbem.reading.mail import MAX_MAIL_BYTES, MAX_TEXT_BYTES, Kind, Mail, Obstacle, OverLimit
from pbem.reading.mime import Parser, Part, read_head, split_head
from pbem.reading.quoting import subjects

_START_BYTES = 20_000
_LEAD_IN = re.compile(rb"(?:%b)?\s*+" % codecs.BOM_UTF8)


def read(raw: bytes, auth_server: str | None) -> Mail:
    data = raw if b"\n" in raw else raw.replace(b"\r", b"\n")
    head, body = split_head(_LEAD_IN.sub(b"", data, count=1))
    mail = read_head(head)
    headers = mail.headers
    try:
        if len(raw) > MAX_MAIL_BYTES:
            raise OverLimit(Obstacle.TOO_LARGE)
        mail = Parser().parse(head, body)
        contents = read_contents(mail, is_forward=subjects.is_forward(headers.subject))
    except OverLimit as limit:
        contents = Contents([], [limit.obstacle])
    mail.start = body[:_START_BYTES]
    kind, reason = kind_of(mail)
    lines = tuple(_lines(headers.subject, contents))
    codes = (code.upper() for text in _texts(mail, lines) for code in CODE.findall(text))
    return Mail(
        identity=_identity(head, body),
        kind=kind,
        reason=reason,
        sender=headers.sender,
        sender_name=headers.sender_name,
        subject=headers.subject,
        message_id=headers.message_id,
        date=headers.date,
        lines=lines,
        codes=tuple(dict.fromkeys(codes)),
        obstacles=tuple(contents.obstacles),
        dmarc_passed=dmarc_passed(headers, auth_server) if auth_server else False,
        failed_recipients=failed_recipients(mail) if kind is Kind.BOUNCE else (),
    )


def _lines(subject: str, contents: Contents) -> Iterator[Line]:
    if subject:
        origin = Origin.OLD if GUTTER in subject else Origin.NEW
        yield Line(0, subject, Origin.QUOTED if subjects.is_inherited(subject) else origin, part=0)
    number = 0
    for part, lines in enumerate(contents.parts, start=1):
        for line in lines:
            number += 1
            yield Line(number, line.text.rstrip(), line.origin, part)


def _texts(mail: Part, lines: tuple[Line, ...]) -> Iterator[str]:
    """Every text in which a code may stand, beginning with the ID of the answered mail."""
    yield decode_words(mail.headers.first("in-reply-to"))
    for references in mail.headers.all("references"):
        yield from reversed(references.split())  # the nearest ancestor stands last
    yield mail.headers.subject
    yield "\n".join(line.text for line in lines)
    for part in mail.parts():
        if part is not mail:
            yield part.headers.source
        readable = part.type.startswith(("text/", "message/", "multipart/"))
        if readable and not part.children and len(part.content) <= 4 * MAX_TEXT_BYTES:
            yield re.sub(r"=\r?\n", "", part.text)  # a bounce may repeat quoted-printable as it was


def _identity(head: bytes, body: bytes) -> str:
    """A hash that stays the same when servers add headers, refold them or change line ends.

    The store remembers mail by it, so it must never change. That is why it does not use the parser.
    """
    digest = hashlib.sha256()
    for name in (b"from", b"date", b"message-id", b"subject"):
        found = re.search(rb"(?im)^%b[ \t]*+:(.*+(?:\n[ \t].*+)*+)" % name, head)
        value = decode(found[1][:4000]) if found else ""
        digest.update(" ".join(value.split()).encode() + b"\n")
    digest.update(body.replace(b"\r", b"").rstrip())
    return digest.hexdigest()
