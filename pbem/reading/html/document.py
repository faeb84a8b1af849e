"""Parses HTML with selectolax, after mending what would mislead or exhaust it."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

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
_TAG = re.compile(r"""<[a-z](?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+""", re.IGNORECASE)
_WORD = re.compile(r"""[^\s/"']+""")
_MOST_WORDS_IN_TAG = 5000  # the parser takes quadratic time over a tag's attributes


def parse_html(source: str) -> LexborHTMLParser:
    if any(len(_WORD.findall(tag)) > _MOST_WORDS_IN_TAG for tag in _TAG.findall(source)):
        raise OverLimit(Obstacle.TOO_MUCH_TEXT)
    source = _ADDRESS.sub("&lt;", _SELF_CLOSED.sub("", source))
    source = _STRIKE.sub(r"\g<0>><wbr", source)  # the invisible <wbr> takes the attributes
    return LexborHTMLParser(_COPIED.sub(r"\1pbem-", source))


class Tag:
    def __init__(self, node: LexborNode) -> None:
        self.name = (node.tag or "").removeprefix("pbem-")
        self.attributes = {key: value or "" for key, value in node.attributes.items()}
