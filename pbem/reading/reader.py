"""From a mail's bytes to the Mail that the office acts on."""

import codecs
import hashlib
import re
from collections.abc import Iterator

from pbem.lines import Line, Origin
from pbem.marks import CODE, GUTTER
from pbem.reading.automatic import kind_of
from pbem.reading.bounces import failed_recipients
from pbem.reading.contents import Contents, read_contents
from pbem.reading.dmarc import dmarc_passed
from pbem.reading.headers import decode_words
from pbem.reading.mail import MAX_MAIL_BYTES, MAX_TEXT_BYTES, Kind, Mail, Obstacle
from pbem.reading.mime import OverLimit, Part, Splitter, part_of
from pbem.reading.quoting import subjects

_LEAD_IN = re.compile(rb"(?:%b)?\s*+" % codecs.BOM_UTF8)


def read(raw: bytes, auth_server: str | None) -> Mail:
    data = raw if b"\n" in raw else raw.replace(b"\r", b"\n")
    mail = part_of(_LEAD_IN.sub(b"", data, count=1))
    headers = mail.headers
    try:
        if len(raw) > MAX_MAIL_BYTES:
            raise OverLimit(Obstacle.TOO_LARGE)
        Splitter().split(mail)
        contents = read_contents(mail, is_forward=subjects.is_forward(headers.subject))
    except OverLimit as limit:
        contents = Contents([], [limit.obstacle])
    kind, reason = kind_of(mail)
    lines = tuple(_lines(headers.subject, contents))
    codes = (code.upper() for text in _texts(mail, lines) for code in CODE.findall(text))
    return Mail(
        identity=_identity(mail),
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
    """Everywhere a code may stand, beginning with the mail that this one answers."""
    yield decode_words(mail.headers.first("in-reply-to"))
    for references in mail.headers.all("references"):
        yield from reversed(references.split())  # the nearest ancestor stands last
    yield mail.headers.subject
    yield "\n".join(line.text for line in lines)
    for part in mail.walk():
        if part is not mail:
            yield part.head.decode("latin-1")
        readable = part.type.startswith(("text/", "message/", "multipart/"))
        if readable and not part.children and len(part.body) <= 4 * MAX_TEXT_BYTES:
            yield re.sub(r"=\r?\n", "", part.text)  # a bounce may repeat quoted-printable as it was


def _identity(mail: Part) -> str:
    """Servers add headers, refold them and change line ends; none of that makes another mail."""
    digest = hashlib.sha256()
    for name in ("from", "date", "message-id", "subject"):
        digest.update(mail.headers.first(name).encode() + b"\n")
    digest.update(bytes(mail.body).replace(b"\r", b"").rstrip())
    return digest.hexdigest()
