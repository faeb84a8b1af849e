"""HTML as a flat run of text and tags, in which every element that starts also ends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from pbem.reading.mail import Obstacle, OverLimit

# Mail programs leave "<uwe@example.net>" unescaped, and a parser would take it for a tag.
_ADDRESS = re.compile(r"<(?=[^\s/<>@]++@)")
# To an HTML parser, XHTML's "<title/>" opens a title that takes in the whole mail.
_SELF_CLOSED = re.compile(r"<(?:title|style|script|xml)\b[^<>]*+(?<=/)>", re.IGNORECASE)
# The parser copies these elements, or their attributes, if they are left open or repeated, and
# 2,000 tags can make a million elements. So it is given them under names that it does not know.
_COPIED = re.compile(
    r"(</?)(?=(?:[abiu]|big|body|code|em|font|html|nobr|small|strong|tt)[\s/>])", re.IGNORECASE
)
# Striking out must carry on as in a browser. Without attributes, it is copied at most three times.
_STRIKE = re.compile(r"<(?:s|strike)(?=[\s/])", re.IGNORECASE)
_PREFIX = "pbem-"
_TAG = re.compile(r"""<[a-z](?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+""", re.IGNORECASE)
_WORD = re.compile(r"""[^\s/"']+""")
_MOST_WORDS_IN_TAG = 5000  # the parser takes quadratic time over a tag's attributes
_NOT_SHOWN = ("script", "style", "title", "xml")


@dataclass(frozen=True, slots=True)
class Tag:
    name: str
    attributes: dict[str, str]


class Document:
    def __init__(self, source: str) -> None:
        if any(len(_WORD.findall(tag)) > _MOST_WORDS_IN_TAG for tag in _TAG.findall(source)):
            raise OverLimit(Obstacle.TOO_MUCH_TEXT)
        source = _ADDRESS.sub("&lt;", _SELF_CLOSED.sub("", source))
        source = _STRIKE.sub(r"\g<0>><wbr", source)  # the invisible <wbr> takes the attributes
        self._tree = LexborHTMLParser(_COPIED.sub(rf"\1{_PREFIX}", source))

    def style_sheets(self) -> list[str]:
        return [node.text() for node in self._tree.tags("style")]

    def walk(self) -> Iterator[str | Tag | None]:
        """Yields text, a Tag where an element starts, and None where the innermost one ends."""
        waiting = [self._tree.root]  # not recursion, because nesting may be thousands deep
        while waiting:
            node = waiting.pop()
            if node is None:
                yield None
            elif node.is_text_node:
                yield node.text_content or ""
            elif node.is_element_node and node.tag not in _NOT_SHOWN:
                attributes = {key: value or "" for key, value in node.attributes.items()}
                yield Tag((node.tag or "").removeprefix(_PREFIX), attributes)
                waiting += [None, *reversed(list(node.iter(include_text=True)))]
