"""Finds signatures. Text that only may be one is marked as old, so that the sender is asked."""

import re

from pbem.lines import Origin
from pbem.parsing.greetings import is_greeting
from pbem.reading.mail import RawLine
from pbem.reading.quoting.openings import may_hold_order

_SENT = (
    r"sent|gesendet|versendet|envoyé|verzonden|verstuurd|enviado|inviato|wysłane|skickat|sendt"
    r"|get|télécharge[rz]|obtenir|herunterladen|beziehen"
)
_PROGRAM = (
    r"iphone|ipad|android|samsung|galaxy|huawei|xperia|blackberry|smartphone|handy|mobile?|phone"
    r"|tablet|téléphone|outlook|yahoo|gmx|web\.de|proton(?:mail)?|k-9|thunderbird|windows|telekom|app"
)
_ADVERT_START = re.compile(
    rf"(?:{_SENT}|von (?:meinem|outlook|samsung|yahoo|mail)|mit der|diese nachricht wurde"
    r"|outlook für)\b",
    re.IGNORECASE,
)
_ADVERT_WORDS = [re.compile(rf"\b(?:{words})\b", re.IGNORECASE) for words in (_SENT, _PROGRAM)]
_LINK = re.compile(r"<?https?://\S+")
_POSTSCRIPT = re.compile(r"P\.?[ -]?S\b", re.IGNORECASE)
_FAREWELL = re.compile(
    r"\b(?:gr(?:u|ü|ue)(?:ß|ss)(?:en?)?|mfg|lg|vg|regards|cheers|sincerely|cordialement"
    r"|amicalement|amitiés|salutations|best wishes|bien à (?:toi|vous))\b",
    re.IGNORECASE,
)
_LABEL = r"(?:t[eé]l\w*|phone|fon|fax|mobil\w*|handy|portable|e-?mail|web|internet|[tfmew])\b[.: ]*"
_PHONE = r"\(?(?=[+0](?:[ ()./-]*+\d){6})"
_ONLINE = r"(?:\S+@\S+\.\w\S*|www\.\S+|https?://[^/\s]+/?)$"
_TOWN = r"(?:^|[,|·] )(?:[A-Z]{1,2}-)?\d{5} (?-i:[A-ZÄÖÜÉ])\D*$"
_CONTACT = re.compile(rf"^(?:{_LABEL})?(?:{_PHONE}|{_ONLINE})|{_TOWN}", re.IGNORECASE)
# Capitalised words with a few small ones between them, and perhaps the number of a house.
_NAME_PART = r"[A-ZÄÖÜÉ][\w.'’-]*+|[&|]|(?:und|and|of|et|de|du|la|von|für|rue|avenue)\b|e\.V\."
_NAME_OR_STREET = re.compile(
    rf"[\W_]*+|(?:\d{{1,4}},? )?(?:(?:{_NAME_PART}),? ?){{1,8}}+(?:\d{{1,4}}[a-z]?)?"
)


def mark_signatures(lines: list[RawLine]) -> None:
    below = Origin.NEW  # the origin that the following unmarked lines get
    for line in lines:
        text = line.text.strip()
        if line.origin is not Origin.NEW:
            below = Origin.NEW  # people write below the quote that follows their signature
        elif text == "--":
            line.origin = Origin.SIGNATURE
            # Without the space after it, "--" may just be a line between two orders.
            below = Origin.SIGNATURE if line.text.endswith(" ") else Origin.OLD
        elif _is_advert(text):
            line.origin = Origin.SIGNATURE
            below = Origin.NEW if below is Origin.NEW else Origin.OLD
        else:
            if below is Origin.SIGNATURE and _POSTSCRIPT.match(text):
                below = Origin.OLD
            line.origin = below
    _mark_html_signature([line for line in lines if line.origin is Origin.NEW])
    _mark_contact_details(lines)


def _mark_html_signature(new: list[RawLine]) -> None:
    """If at most a greeting stands outside the signature's element, the writer typed into it."""
    outside = (line.text for line in new if not (line.in_signature or line.is_blank))
    origin = Origin.OLD if all(map(is_greeting, outside)) else Origin.SIGNATURE
    for line in new:
        if line.in_signature:
            line.origin = origin


def _mark_contact_details(lines: list[RawLine]) -> None:
    """Below the last farewell, short lines that lead up to a phone number or an address."""
    new = [line for line in lines if line.origin is Origin.NEW and not line.is_blank][-30:]
    start = max((n + 1 for n, line in enumerate(new) if _is_farewell(line.text)), default=len(new))
    waiting = []
    for line in new[start:]:
        text = line.text.strip()
        if _POSTSCRIPT.match(text) or may_hold_order(text):
            return
        waiting.append(line)
        is_prose = len(text) > 150 or sum(w.isalpha() and w.islower() for w in text.split()) > 2
        if not is_prose and _CONTACT.search(text):
            for detail in waiting:
                detail.origin = Origin.SIGNATURE
        elif len(text) > 60 or text.isupper() or not _NAME_OR_STREET.fullmatch(text):
            return


def _is_farewell(text: str) -> bool:
    return len(text) <= 40 and bool(_FAREWELL.search(text))


def _is_advert(text: str) -> bool:
    """Whether this is "Sent from my phone" and nothing more."""
    if not _ADVERT_START.match(text):
        return False
    text = _LINK.sub("", text)
    short = len(text) <= 120 and ":" not in text and len(re.findall(r"\d+", text)) <= 2
    return short and all(words.search(text) for words in _ADVERT_WORDS)


def logos(lines: list[RawLine]) -> set[str]:
    """The sources of the pictures that stand outside the new text, or below its farewell."""
    sources: set[str] = set()
    signed_off = False
    for line in lines:
        if signed_off or line.origin is not Origin.NEW:
            sources.update(line.pictures)
        elif _is_farewell(line.text):
            signed_off = True
    return sources
