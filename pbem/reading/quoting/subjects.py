"""The prefixes that programs put before the subject of a reply or a forward."""

import re

_TAGS = r"(?:\s*+(?:\[[^\[\]]{0,40}\]|\{[^{}]{0,40}\}|\*++[^*]{1,40}\*++|\([^()]{0,20}\)):?)*+"
_WARNING = r"(?:\s*+(?:ext|extern(?:al|e)?|spam)\s*+[:-])?"
_LEAD = re.compile(rf"{_TAGS}{_WARNING}{_TAGS}\s*+", re.IGNORECASE)
_REPLY = (
    "re|aw|antw|antwort|r[ée]p|r[ée]f|r|rif|res|sv|vs|odp|vá|ynt|atb|απ|σχετ|отв|ответ|השב|رد"
    "|回复|回覆|答复|返信|답장|회신"
)
_FORWARD = "fwd?|wg|wtr|wtrlt|tr|rv|i|enc|doorst|pd|vb|vl|ilt|πρθ|пересл|转发|轉寄|転送|전달"
_COUNT = r"\.?(?:\s?[\[(^-]?\d{1,3}[\])]?(?<=[\])]|(?<=[\^-])\d))?\s*+[:：]"
_PREFIX = re.compile(rf"(?:{_REPLY}|({_FORWARD})){_COUNT}", re.IGNORECASE)
_BRACKETED = re.compile(r"\[fwd?:", re.IGNORECASE)


def without_tags(subject: str) -> str:
    """Without the "[EXT]" or "***SPAM***" of a filter."""
    return _LEAD.sub("", subject, count=1)


def is_inherited(subject: str) -> bool:
    """Whether this is an earlier mail's subject."""
    return bool(_PREFIX.match(without_tags(subject)) or _BRACKETED.match(subject))


def is_forward(subject: str) -> bool:
    found = _PREFIX.match(without_tags(subject))
    return bool((found and found[1]) or _BRACKETED.match(subject))
