"""HTML as text and tags, in linear time: `html.parser` is quadratic on unclosed markup."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

_MARKUP = re.compile(
    r"""<!--(?:-?>|.*?(?:--!?>|\Z))
      | <(/?)([a-z][^\s/<>@]*+)(?!@)((?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+)(?:>|\Z)
      | <[!?][^>]*+>?""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+)))?""")
_ENDLESS_NUMBER = re.compile(r"&#(?:\d{9,}+|[xX][0-9a-fA-F]{9,}+);?")  # int() would refuse it
_RAW_ENDS = {
    name: re.compile(rf"</{name}\b|<body\b|\Z", re.IGNORECASE)
    for name in ("script", "style", "title", "xml")
}


@dataclass(frozen=True, slots=True)
class Start:
    name: str
    attributes: dict[str, str]
    raw_text: str = ""  # of a style sheet or the like


@dataclass(frozen=True, slots=True)
class End:
    name: str


def tokens(source: str) -> Iterator[str | Start | End]:
    position = 0
    while found := _MARKUP.search(source, position):
        if found.start() > position:
            yield _unescape(source[position : found.start()])
        position = found.end()
        closing, name, rest = found.groups("")
        name = name.lower()
        if closing:
            yield End(name)
        elif name in _RAW_ENDS and not rest.endswith("/"):
            end = _RAW_ENDS[name].search(source, position)
            position = end.start() if end else len(source)
            yield Start(name, {}, source[found.end() : position])
        elif name:
            pairs = _ATTRIBUTE.findall(rest)
            yield Start(name, {key.lower(): a or b or c for key, a, b, c in pairs})
    yield _unescape(source[position:])


def _unescape(text: str) -> str:
    return html.unescape(_ENDLESS_NUMBER.sub("", text))
