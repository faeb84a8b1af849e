"""Cuts a mail's lines into one stream of numbers and words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from pbem.games.boxing.lineup import HIGHEST, ROUNDS
from pbem.games.boxing.orders import words
from pbem.lines import Line
from pbem.parsing.names import fold, parts
from pbem.parsing.numbers import ORDINALS, ROMAN, value_of
from pbem.parsing.unwrapping import adjacent

# These marks can stand in the gap before a token.
BLANK = "\n\n"  # a new paragraph begins
APART = "\n\n\f"  # another part of the mail begins, or lines were left out
JOINED = "&"  # "and" or "then" stood here
_LONGEST_WORD = 80

_TOKEN = re.compile(
    r"""
    (?P<noise>  # addresses, dates, times and the like, whose digits are never points
        (?:https?://|www\.)\S+
      | (?<![\w.+-])[\w.+-]{1,64}@[\w.-]+
      | \b(?-i:[A-Z]{2}\d\d(?:\ ?[\dA-Z]{4}){3,7}(?:\ ?\d{1,3}\b)?)  # IBAN
      | \b(?:t[eé]l\w{0,8}|fax|mobile?|handy|phone)\W{1,4}(?<=[^+])[+0][\d\ ()/.-]+
      | \b(?:ust\W?id\w{0,3}|vat|tva|sire[nt]|konto\w{0,6}|blz)\W{1,4}[a-z]{0,2}[\d\ /.-]+
      | (?<!\d)(?<!\d\ )(?:\+(?!10)\d\d|0\d\d)[\d\ ()/.-]{4,16}\d  # telephone
      | (?<!\d)(?<!\d\W)0[1-9](?:[\ .]\d\d){4}(?!\W?\d)  # in France
      | (?<!\d[./-])(?:
            \d{4}-\d\d-\d\d
          | \d\d?(?P<mark>[./-])\d\d?(?P=mark)(?:\d{4}|1[3-9]|[2-9]\d)
          | \d\d?\.\d\d?\.
        )(?!\d)
      | (?<!\d:)\d\d?:(?:00|1[3-9]|[2-5]\d)(?::\d\d)?(?!\d)
      | \d\d?(?:[.:]\d\d)?\ ?(?:uhr|h(?:\d\d)?|pm)\b
      | \d{1,6}(?:[.,]\d\d)?\ ?(?:[€%]|euro?\b)
      | 8-\) | <3\b
      | \b(?=\w{0,40}[a-qs-wyz]\d{1,9}[a-qs-wyz]{1,9}\d)[^\W_]+  # a code
    )
    | (?P<smudge>\b(?-i:1[Oo]|[lI][0O])\b)
    | (?P<number>(?:1[3-9]|[2-9]\d)[.,][05](?![.,]?\d) | \d+(?:\ ?½)?)
      (?P<ordinal>(?:st|nd|rd|th|te|er|re|[eè]re|[eè]me|e)\b)?
    | (?P<word>[^\W\d_]+)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LOOK_ALIKES = {"O": 0, "o": 0, "l": 1, "I": 1}


@dataclass(slots=True, eq=False)
class Token:
    raw: str
    gap: str  # the spaces, punctuation and line breaks before it
    line: Line
    word: str = ""  # folded; empty for numbers and noise
    value: float | None = None
    smudged: bool = False  # a letter stands for a digit

    @property
    def small(self) -> bool:
        """Whether it is small enough for a round or its points, allowing for a slip of one."""
        return self.value is not None and self.value <= ROUNDS + 1


def tokenize(lines: Iterable[Line], names: Iterable[str] = ()) -> list[Token]:
    """Digits that belong to one of `names` count as words. An empty token closes the stream."""
    tokens = list(_scan(lines))
    _keep_names_whole(tokens, names)
    _read_letters_as_numbers(tokens)
    return _without_fillers(_without_denominators(tokens))


def typed(tokens: Sequence[Token]) -> str:
    return "".join(token.gap + token.raw if n else token.raw for n, token in enumerate(tokens))


def by_line(tokens: Sequence[Token]) -> Iterator[range]:
    """The indexes of each line's tokens."""
    start = 0
    for _, group in groupby(token.line.number for token in tokens):
        end = start + sum(1 for _ in group)
        yield range(start, end)
        start = end


def _scan(lines: Iterable[Line]) -> Iterator[Token]:
    previous: Line | None = None
    tail, break_ = "", APART
    for line in lines:
        if previous and not adjacent(previous, line):
            break_ = APART
        elif break_ != APART:
            break_ = BLANK if break_ == BLANK or not line.text.strip() else "\n"
        previous, position = line, 0
        for found in _TOKEN.finditer(line.text):
            yield _token(found, tail + break_ + line.text[position : found.start()], line)
            tail, break_, position = "", "", found.end()
        if position:
            tail = line.text[position:]
    if previous:
        yield Token("", tail + APART, Line(previous.number + 1, ""))


def _token(found: re.Match[str], gap: str, line: Line) -> Token:
    raw = found[0][:_LONGEST_WORD]
    if number := found["number"]:
        return Token(raw, gap, line, value=value_of(number))
    if found["smudge"]:
        return Token(raw, gap, line, value=10, smudged=True)
    if raw == "t" and line.text.endswith(("n'", "n’"), 0, found.start()):
        return Token(raw, gap, line, word="not")
    return Token(raw, gap, line, word=fold(raw) if found["word"] else "")


def _keep_names_whole(tokens: list[Token], names: Iterable[str]) -> None:
    pairs = {
        pair for name in names for pair in pairwise(parts(name)) if any(map(str.isdigit, pair))
    }
    if not pairs:
        return
    for first, second in pairwise(tokens):
        if first.value is None or second.value is None:
            pair = parts(first.raw) + parts(second.raw)
            if pair in pairs and second.gap.strip(" ") in ("", "-", ".", "#", "_"):
                for token, part in zip((first, second), pair, strict=True):
                    token.word, token.value = token.word or part, None


def _read_letters_as_numbers(tokens: list[Token]) -> None:
    """Gives number words their value, but only among numbers: "one" and "I" are mostly words."""
    ordinals = len({ORDINALS.get(token.word) for token in tokens}) > ROUNDS - 2
    many = sum(token.word in words.CARDINALS for token in tokens) > ROUNDS - 2
    roman = ROMAN.keys() <= {b.word for a, b in pairwise(tokens) if a.word in words.ROUND}
    for before, token, after in zip(tokens[-1:] + tokens, tokens, tokens[1:], strict=False):
        if not token.word:
            continue
        near = [t for t in (before, after) if t.line is token.line]
        between = sum(t.value is not None for t in near) == 2
        if token.word in words.CARDINALS:
            spelt = any(t.raw and fold(t.raw) in words.CARDINALS for t in (before, after))
            led = before.word in words.ROUND or before.word in words.AND
            if between or spelt or led or (many and before.value is not None):
                token.value = words.CARDINALS[token.word]
        elif ordinals and token.word in ORDINALS:
            token.value = ORDINALS[token.word]
        elif roman and token.word in ROMAN and before.word in words.ROUND:
            token.value = ROMAN[token.word]
        elif between and token.raw in _LOOK_ALIKES:
            token.value, token.smudged = _LOOK_ALIKES[token.raw], True
        if token.value is not None:
            token.word = ""


def _without_denominators(tokens: list[Token]) -> list[Token]:
    """Drops the 12 in "Round 3 of 12" and the 10 in "8/10", if every round has them."""
    found: dict[float, list[range]] = {HIGHEST: [], ROUNDS: []}
    for n, token in enumerate(tokens[:-1]):
        if token.value not in found or "/" in tokens[n + 1].gap:
            continue
        start = n
        while start > max(n - 2, 0) and tokens[start - 1].word in words.OUT_OF:
            start -= 1
        if start and tokens[start - 1].small and (start < n or token.gap.strip(" ") == "/"):
            found[token.value].append(range(start, n + 1))
    dropped = {n for spans in found.values() if len(spans) >= ROUNDS for s in spans for n in s}
    return [token for n, token in enumerate(tokens) if n not in dropped]


def _separators(tokens: list[Token]) -> set[tuple[int, str]]:
    """For each line, a word that follows nearly all of its numbers, such as "x" or some unit."""
    numbers = Counter(token.line.number for token in tokens if token.small)
    uses = Counter((b.line.number, b.word) for a, b in pairwise(tokens) if a.small and b.word)
    return {
        (line, word)
        for (line, word), count in uses.items()
        if count >= ROUNDS - 2 and (word == "x" or numbers[line] <= ROUNDS + 1)
        if word not in words.ROUND | words.TIMES - {"x"}
    }


def _without_fillers(tokens: list[Token]) -> list[Token]:
    """After a number, "points" and "and" are mere separators."""
    separators = _separators(tokens)
    kept: list[Token] = []
    dropped: list[str] = []
    for token in tokens:
        after_number = bool(kept) and kept[-1].value is not None
        parts_numbers = (token.line.number, token.word) in separators
        if after_number and (parts_numbers or token.word in words.UNIT):
            dropped.append(token.gap)
        elif after_number and token.word in words.AND:
            dropped.append(token.gap + JOINED)
        else:
            if dropped:
                token.gap = "".join(dropped) + token.gap
                dropped = []
            kept.append(token)
    return kept
