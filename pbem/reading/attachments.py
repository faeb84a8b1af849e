"""Tells a part's format by its first bytes, or else by its file name, or else by its type."""

import re
from enum import Enum, auto

from pbem.reading.charsets import is_text
from pbem.reading.mail import Obstacle
from pbem.reading.mime import Part


class Format(Enum):
    TEXT = auto()
    HTML = auto()
    IGNORED = auto()  # signatures, keys, cards and what only programs read
    OTHER = auto()  # calendars, sound, film and data, which nobody would send as an order


_MAGIC: tuple[tuple[bytes, Obstacle], ...] = (
    (rb"\x78\x9f\x3e\x22", Obstacle.WINMAIL),
    (rb"%PDF-|PK\x03\x04|\xd0\xcf\x11\xe0|\{\\rtf", Obstacle.DOCUMENT),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyphei", Obstacle.PICTURE),
    (rb"\s*+-----BEGIN PGP MESSAGE", Obstacle.ENCRYPTED),
)
# Each row: the endings of file names, the declared types, and what they stand for.
_KNOWN: tuple[tuple[str, str, Format | Obstacle], ...] = (
    ("txt|text|csv|tsv|md", "text/plain|.*csv|text/.*separated-values", Format.TEXT),
    ("html?", r"text/html|application/xhtml\+xml", Format.HTML),
    ("tnef", ".*ms-tnef", Obstacle.WINMAIL),
    ("p7m|pgp|gpg|rpmsg", ".*pkcs7-mime|.*pgp-encrypted", Obstacle.ENCRYPTED),
    (
        "p7s|asc|sig|vcf",
        ".*-signature|.*pgp-keys|.*vcard|text/directory|.*reaction.json|.*applefile"
        "|text/rfc822-headers|text/.*(?:watch|amp)-html|message/.*",
        Format.IGNORED,
    ),
    ("ics|json", "text/calendar|.*json|(?:audio|video)/.*", Format.OTHER),
    ("png|jpe?g|gif|bmp|tiff?|heic|webp|svg", "image/.*", Obstacle.PICTURE),
    (
        "pdf|rtf|docx?|xlsx?|pptx?|od[tsp]|pages|numbers|zip|msg",
        ".*(?:pdf|rtf|msword|officedocument.*|opendocument.*)",
        Obstacle.DOCUMENT,
    ),
)
_LOGO_NAME = re.compile(r"logo|signatur|banner|icon|smiley|emoji|facebook|linkedin|instagram")


def format_of(part: Part) -> Format | Obstacle:
    for magic, obstacle in _MAGIC:
        if re.match(magic, part.content, re.DOTALL):
            return obstacle
    if part.filename == "winmail.dat":
        return Obstacle.WINMAIL
    ending = part.filename.rpartition(".")[2] if "." in part.filename else ""
    by_name = (found for endings, _, found in _KNOWN if re.fullmatch(endings, ending))
    by_type = (found for _, types, found in _KNOWN if re.fullmatch(types, part.type[:100]))
    found = next(by_name, None) or next(by_type, Format.TEXT)
    declared_body = part.type.startswith("text/") and not part.filename
    if found is Format.TEXT and not (declared_body or is_text(part.content)):
        return Obstacle.DOCUMENT
    return found


def has_logo_name(part: Part) -> bool:
    return bool(_LOGO_NAME.search(part.filename))
