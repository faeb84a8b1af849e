"""Words and numbers, the pieces into which every grammar cuts a line."""

import re

WORD = r"[^\W\d_]+"  # letters of any alphabet

words_in = re.compile(WORD).findall
numbers_in = re.compile(r"\d+").findall


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
