"""Finds signatures. Text that only may be one is marked as old, so that the sender is asked."""

import re

from pbem.lines import Origin
from pbem.reading.mail import RawLine

_SENT = (
    r"sent|gesendet|versendet|envoyé|verzonden|verstuurd|enviado|inviato|wysłane|skickat|sendt"
    r"|get|télécharge[rz]|obtenir|herunterladen|beziehen"
)
_PROGRAM = (
    r"iphone|ipad|android|samsung|galaxy|huawei|xperia|blackberry|smartphone|handy|mobile?|phone"
    r"|tablet|téléphone|outlook|yahoo|gmx|web\.de|proton(?:mail)?|k-9|thunderbird|windows|telekom|app"
)
_ADVERT_START = re.compile(
    rf"(?:{_SENT}|von meinem|mit der|diese nachricht wurde|outlook für)\b", re.IGNORECASE
)
_ADVERT_WORDS = [re.compile(rf"\b(?:{words})\b", re.IGNORECASE) for words in (_SENT, _PROGRAM)]
_LINK = re.compile(r"<?https?://\S+")
_POSTSCRIPT = re.compile(r"P\.? ?S\b", re.IGNORECASE)
_FAREWELL = re.compile(
    r"\b(?:gr(?:u|ü|ue)(?:ß|ss)(?:en?)?|mfg|lg|vg|regards|cheers|sincerely|cordialement"
    r"|amicalement|amitiés|salutations)\b",
    re.IGNORECASE,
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


def _mark_html_signature(new: list[RawLine]) -> None:
    """If nothing stands outside the signature's element, the writer may have typed into it."""
    wrote_outside = any(not (line.in_signature or line.is_blank) for line in new)
    for line in new:
        if line.in_signature:
            line.origin = Origin.SIGNATURE if wrote_outside else Origin.OLD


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
        elif len(line.text) <= 40 and _FAREWELL.search(line.text):
            signed_off = True
    return sources
