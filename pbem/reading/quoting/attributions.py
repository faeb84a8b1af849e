"""The line with which a mail program says who wrote the text below, and when."""

import re
from collections.abc import Sequence

LONGEST = 300  # characters; a longer line is prose, and would slow the patterns down
_MOST_LINES = 6

ADDRESS = re.compile(r"\w@[\w-]+\.\w")
TIME = re.compile(
    r"(?<![\d:])[0-2]?\d(?::|h| h )[0-5]\d(?!\d)"
    r"|(?:\b(?:kl|klo|om|um|at)\.?|(?<=20\d\d),?) [0-2]?\d\.[0-5]\d\b(?!\.\d{4})"
)
DATE = re.compile(
    r"(?<!\d)(?:(?:19|20)\d\d(?!\d)|\d\d?([./-])\d\d?\1\d\d(?![./-]?\d))"
    r"|\b\d\d?\.? (?:jan|f[eé][bv]|m[aä]r|a[pv]r|ma[iy]|ju[inl]|aug|ao[uû]|sep|o[ck]t|nov"
    r"|d[eé][cz])"
    r"|\b(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)[a-z]*\.? \d",
    re.IGNORECASE,
)
_WROTE = (
    r"\b(?:wrote|writes|schrieb|schreibt|geschrieben|a écrit|escribió|escriure|escreveu|scritto"
    r"|schreef|geschreven|skrev|skrifaði|kirjoitti|kirjutas|napisał|pisze|napsal|napísal|napisao"
    r"|írta|scris|yazdı|έγραψε|написал|пишет)(?:\(\w\)|/?[aа])?(?!\w)|写道|寫道|작성|書きました"
)
_VERB = re.compile(_WROTE, re.IGNORECASE)
_ENDS_IN_VERB = re.compile(rf"\S (?:{_WROTE}) ?:$", re.IGNORECASE)
_QUOTING = re.compile(r"(?:quoting|zitat von|citando|citeren|selon|en réponse à) ", re.IGNORECASE)
_OWN_WORDS = re.compile(
    r"\b(?:ich|mein\w*|wir|du|hier|für|wie|I|my|we|here|for|as|je|j['’]ai|mon(?= \D)|ma(?= \D)"
    r"|mes|voici|pour|comme|ZAT|deadline)\b(?!\.)",
    re.IGNORECASE,
)
_SENDER_LAST = re.compile(r"@[\w.-]+>[^\d:]{0,30}:$")
_YOU_WROTE = re.compile(
    r"(?:du schriebst|du hast geschrieben|sie schrieben|ihr schriebt|(?:vous avez|tu as) écrit)"
    r"(?: (?:am|le) [^,]{1,40})? ?:",
    re.IGNORECASE,
)
_NAME_OR_ADDRESS = re.compile(r'"[^"]*+"|<[^<>]*+>|(?<!\S)[^\s@]++@\S++')
_COLON = re.compile(r"(?<!\d)[:：]|[:：](?!\d)")


def attribution_length(texts: Sequence[str]) -> int:
    """How many of these lines, from the first, make one attribution. Programs wrap long ones."""
    first = texts[0][:LONGEST]
    if _is_attribution(texts[0]) or _starts_with_attribution(first):
        return 1
    dated = bool(DATE.search(first) and TIME.search(first))
    if not (dated or first.endswith("<") or (ADDRESS.search(first) and "<" in first)):
        return 0
    for count, last in enumerate(texts[1:_MOST_LINES], start=2):
        # If the next line has its own date, or is a whole attribution, the sender wrote the first.
        if DATE.search(last[:LONGEST]) if dated else _is_attribution(last):
            break
        joined = " ".join(texts[:count])
        if last and _is_attribution(joined) and (_VERB.search(joined) or ADDRESS.search(last)):
            return count
        # Only the pieces of an address stand on further lines.
        if not (re.search("[<>@]", last) or (count == 2 and dated)):
            break
    return int(dated and _is_stamp(texts[0]))


def _is_stamp(text: str) -> bool:
    """An attribution without a colon has a date, a time and a name, and hardly anything else."""
    date, time = DATE.search(text), TIME.search(text)
    if len(text) > LONGEST or not (date and time) or _has_own_words(text):
        return False
    before = text[: min(date.start(), time.start())]
    after = _VERB.sub("", text[max(date.end(), time.end()) :])
    names = re.findall(r"[^\W\d]+", _NAME_OR_ADDRESS.sub("", after))
    if text.endswith((".", "!", "?")) or len(before.split()) > 5 or len(names) > 5:
        return False
    if ADDRESS.search(text) or _VERB.search(text):
        return sum(name.islower() for name in names) <= 1
    return len(before.split()) <= 3 and len(names) >= 2 and all(n[0].isupper() for n in names)


def _has_own_words(text: str) -> bool:
    return bool(_OWN_WORDS.search(_NAME_OR_ADDRESS.sub("", text)))


def _is_attribution(text: str) -> bool:
    if len(text) > LONGEST:
        return False
    ruled = text.startswith("--") and text.endswith("--")
    if not (ruled or text.endswith((":", "："))):
        return "@" in text and all(sign.search(text) for sign in (ADDRESS, DATE, TIME, _VERB))
    address, date, time = ADDRESS.search(text), DATE.search(text), TIME.search(text)
    verb = _VERB.search(text) or _QUOTING.match(text)
    if _YOU_WROTE.fullmatch(text) or (address and ((date and time) or (verb and "<" in text))):
        return True
    if verb and date and time:
        return not re.search(r"\b(?:ich|I|j['’]ai)\b(?!\.)", text)
    if _has_own_words(text):
        return False
    if verb:
        short = len(text.split()) <= 6 and (_ENDS_IN_VERB.search(text) or _QUOTING.match(text))
        return bool(address or date or time or ruled or short)
    if date and len(text[: date.start()].split()) <= 1 and _SENDER_LAST.search(text, date.end()):
        return True
    # In an unknown language, we expect a verb and a name after the time. A time on the hour is
    # more likely a deadline that the sender mentions.
    after = text[time.end() :] if date and time and not time[0].endswith("00") else ""
    return len(re.findall(r"[^\W\d]{2,}", after)) >= 2


def _starts_with_attribution(text: str) -> bool:
    """Some programs put the old text on the same line as the attribution."""
    if ":" not in text or not (TIME.search(text) and DATE.search(text)):
        return False
    for colon in list(_COLON.finditer(text))[:3]:
        start = text[: colon.end()]
        if (ADDRESS.search(start) or _VERB.search(start)) and _is_attribution(start):
            return True
    return False
