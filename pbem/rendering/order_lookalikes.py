"""Finds lines of the zine's own prose that could be read as an order if a reply repeats them.

That happens when a name in them looks like a command or a line-up. Such lines get the gutter
sign, which tables, specimens and people's text always have. Only a line's shape is tested, so
this works for the keywords of any game.
"""

import re

# Four or more numbers in a row could be part of a line-up.
NUMBERS = re.compile(r"\d+(?:[^\w:]{1,3}\d+){3,}")
CAPITALS = re.compile(r"\b[A-ZÄÖÜÉÈ]{4,}\b")
# A command opens with up to three words and a colon, or with capitals, or is a single word.
_OPENING = re.compile(rf"\W*(?:(?:\w+ ){{0,2}}[^\W\d]+\s?:|{CAPITALS.pattern}|\w+\W*$)")


def could_be_order(line: str) -> bool:
    return bool(_OPENING.match(line) or NUMBERS.search(line))
