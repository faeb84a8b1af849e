"""The prefixes that programs put before the subject of a reply or a forward."""

import re

from pbem.marks import CODE

_TAG = (
    r"(?:\[++[^\[\]]{0,60}\]++|\{[^{}]{0,40}\}|\([^()]{0,40}\)|<++[^<>]{1,40}>++"
    r"|(?<![*#!+])[*#!+]++[^*#!+]{1,40}[*#!+]++"
    r"|\b(?:ext|extern(?:al|e)?(?: e?-?mail| sender)?|spam)\s?(?::|- )):?"
)
_LEAD = re.compile(rf"(?:[\s⚠\ufe0f]*+{_TAG})*+\s*+", re.IGNORECASE)
_ANY_TAG = re.compile(rf"[⚠\ufe0f ]{{0,4}}{_TAG}", re.IGNORECASE)
_WARNING = re.compile(
    r"\bext\b|ext[eé]r[ni]|spam|junk|bulk|phish|virus|suspe[ck]t|suspicious|verd[aä]cht|caution"
    r"|warn[iu]ng|vorsicht|outside|außerhalb|unverified|untrusted|marketing|massmail|indésirable",
    re.IGNORECASE,
)
_REPLY = (
    "re|aw|antw|antwort|r[ée]p|r[ée]f|r|rif|res|sv|vs|odp|vá|ynt|atb|απ|σχετ|отв|ответ|השב|رد"
    "|回复|回覆|答复|返信|답장|회신"
)
_FORWARD = "fwd?|wg|wtr|wtrlt|tr|rv|i|enc|doorst|pd|vb|vl|ilt|πρθ|пересл|转发|轉寄|転送|전달"
_COUNT = r"\.?(?:\s?[\[(^-]?\d{1,3}[\])]?(?<=[\])]|(?<=[\^-])\d))?\s*+[:：]"
_PREFIX = re.compile(rf"(?:{_REPLY}|({_FORWARD})){_COUNT}", re.IGNORECASE)
_BRACKETED = re.compile(r"\[fwd?:", re.IGNORECASE)


def without_tags(subject: str) -> str:
    """Without whatever stands in brackets or between stars at its start."""
    return _LEAD.sub("", subject, count=1)


def as_written(subject: str) -> str:
    """Without the "[EXTERN]" or "***SPAM***" of a gateway.

    Other tags may be the sender's, as "[Sparring]" is. But a subject with a code was made by us.
    """
    if CODE.search(subject):
        subject = without_tags(subject)
    return _ANY_TAG.sub(lambda tag: "" if _WARNING.search(tag[0]) else tag[0], subject).strip()


def is_inherited(subject: str) -> bool:
    """Whether this is an earlier mail's subject."""
    return bool(_PREFIX.match(without_tags(subject)) or _BRACKETED.match(subject))


def is_forward(subject: str) -> bool:
    found = _PREFIX.match(without_tags(subject))
    return bool((found and found[1]) or _BRACKETED.match(subject))
