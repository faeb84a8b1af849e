"""Finds the orders that start from the standing line-up: SAME AGAIN, SWAP 3 7 and ROUND 12: 9."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from pbem.games.boxing.lineup import ROUNDS
from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.boxer_names import Mention
from pbem.games.boxing.orders.certainty import certainty
from pbem.games.boxing.orders.context import introduction
from pbem.games.boxing.orders.sentences import Sentence
from pbem.games.boxing.orders.tokens import BLANK, Token
from pbem.games.contract import Certainty
from pbem.parsing.numbers import ORDINALS

# These patterns are for a sentence's folded words and numbers, each with a space behind it.
_ROUND = "|".join(sorted(words.ROUND))
_SAME = (
    "(?:(?:gleiche?|selbe|dasselbe|genau ?so) )?(?:aufstellung )?wie (?:zuletzt|gehabt|bisher"
    "|vorher|(?:beim |das |im )?letzte[sn]? (?:mal|turnier))|unverandert"
    "|same (?:line ?up )?(?:again|as (?:before|last(?: time| tournament)?))|as before|unchanged"
    "|comme (?:avant|la derniere fois|precedemment)|inchangee?"
)
_SWAP = "(?:ver)?tausch(?:en?)?|swap|echang(?:e|er|ez)|intervertis"
_COMMAND = re.compile(
    rf"\b(?:(?P<same>{_SAME})|(?P<habit>wie immer|same as usual|comme d habitude)"
    rf"|(?:{_SWAP}) (?:(?:{_ROUND}) )?(?P<first>\d+) (?:(?:mit|gegen|with|avec|and|und|et) )?"
    rf"(?:(?:{_ROUND}) )?(?P<second>\d+)|(?:{_ROUND}) (?P<round>\d+) (?P<points>\d+)) (?!\d)"
)
KEYWORD = re.compile(rf"(?m)(?:^|: )\W{{0,9}}(?:(?:{_SAME})\W{{0,9}}$|(?:{_SWAP}|{_ROUND}) ?\d)")
_SWAPPING = re.compile(rf"\b(?:{_SWAP}) ")
_CHANGING = re.compile(r"\b(?:ae?nder[en]|change[rz]?) ")
_POINTS_SIGNS = {"", ":", "="}


@dataclass(frozen=True)
class Edit:
    round: int
    to: int  # its new points, or the round with which it is swapped
    swap: bool = False


@dataclass
class Change:
    """A keyword with the words around it. With no edit, it keeps the line-up as it stands."""

    sentence: Sentence
    edits: list[Edit] = field(default_factory=list)
    names: list[Mention] = field(default_factory=list)
    certainty: Certainty = Certainty.DOUBTFUL
    understood: list[Token] = field(default_factory=list)
    loose: bool = False  # it is no command, so `edits` are only a guess to show him
    stranger: bool = False  # it bears a name that no boxer has

    @property
    def lines(self) -> set[int]:
        tokens = [*self.sentence.tokens, *self.understood, *(m.tokens[0] for m in self.names)]
        return {token.line.number for token in tokens}


def changes(said: Sequence[Sentence]) -> Iterator[Change]:
    """A name above a row of commands is meant for each of them."""
    above: list[Sentence] = []
    names: list[Mention] = []
    for sentence in said:
        if above and above[0].tokens[0].line.part != sentence.tokens[0].line.part:
            above = []
        if above or BLANK in sentence.tokens[0].gap:
            names = []
        found = list(_read(sentence, above))
        for change in found:
            headed = [s for s in above[:1] if not names and s.is_label]
            names = change.names = change.names or (headed[0].names if headed else names)
            yield change
        above = [] if found else [sentence, *above[:3]]


def _read(sentence: Sentence, above: list[Sentence]) -> Iterator[Change]:
    tokens = sentence.tokens
    text = "".join(f"{t.word or ('?' if t.value is None else f'{t.value:g}')} " for t in tokens)
    found = [
        (m, text.count(" ", 0, m.start()), text.count(" ", 0, m.end()))
        for m in _COMMAND.finditer(text)
    ]
    found = [(m, a, b) for m, a, b in found if not m["round"] or _gives_points(tokens[b - 1])]
    keywords = {token for _, start, end in found for token in tokens[start:end]}
    # Other numbers beside a keyword would be a part of the order that is not understood.
    more = any(_number(a, b) for a, b in pairwise([tokens[0], *tokens]) if b not in keywords)
    if found and not more and not sentence.announces:
        yield from _commands(sentence, found, above)
    elif loose := _loose(sentence, text, same=any(m["same"] for m, _, _ in found)):
        yield loose


def _gives_points(token: Token) -> bool:
    """A dash would make a range of rounds, and a comma or "and" a list."""
    return token.gap.strip() in _POINTS_SIGNS


def _number(before: Token, token: Token) -> int | None:
    """The round or the points that the token may stand for."""
    if token.small and before.word not in words.NUMBERED:
        return int(token.value or 0)
    return ORDINALS.get(token.word)


def _commands(
    sentence: Sentence, found: list[tuple[re.Match[str], int, int]], above: list[Sentence]
) -> Iterator[Change]:
    tokens = sentence.tokens

    def part(start: int, end: int) -> Sentence | None:
        ending = tokens[end].gap if end < len(tokens) else sentence.ending
        return replace(sentence, tokens=tokens[start:end], ending=ending) if start < end else None

    bounds = [0, *(at for _, start, end in found for at in (start, end)), len(tokens)]
    around = [part(*pair) for pair in zip(bounds[::2], bounds[1::2], strict=True)]
    lead, trail = around[0], around[-1]
    talk = {token for piece in around if piece for token in piece.unknown}
    # A word in the middle of a sentence is no command, and "Thanks, as always" orders nothing.
    goes_on = trail and trail.tokens[0].gap == " " and not trail.clauses[0].is_label
    if goes_on and not tokens[bounds[-2] - 1].raw.isupper():
        return
    if any(m["habit"] for m, _, _ in found) and (talk or (lead and lead.says(words.THANKS))):
        return
    intro = [*filter(None, [lead]), *introduction(above, labelled=True)]
    ending = trail.tokens[0].gap if trail else sentence.ending
    sure = certainty(intro, trail, ending, led=bool(lead))
    sure = Certainty.DOUBTFUL if talk and sure is Certainty.FIRM else sure
    labels = [s for s in intro if s is not lead and not s.unknown]
    understood = [t for s in (sentence, *labels) for t in s.tokens if t not in talk]
    names = [piece.names if piece else [] for piece in around]
    # In "SWAP 3 7 for Jab", the name follows its keyword.
    names = names[1:] if names[-1] and not names[0] else names[:-1]
    stranger = bool(
        lead
        and lead.announces
        and not lead.names
        and len(lead.rest) <= 2
        and all(t.raw.istitle() for t in lead.tokens)
        and len(lead.unknown) == len(lead.tokens)
    )
    for (match, _, _), mentions in zip(found, names, strict=True):
        meant = [m for m in mentions if m.own or not (lead and lead.rest)]
        yield Change(sentence, _edits(match), meant, sure, understood, stranger=stranger)


def _edits(match: re.Match[str]) -> list[Edit]:
    if match["first"]:
        return [Edit(int(match["first"]), int(match["second"]), swap=True)]
    return [Edit(int(match["round"]), int(match["points"]))] if match["round"] else []


def _loose(sentence: Sentence, text: str, *, same: bool) -> Change | None:
    """Reads "only a 9 in round 12" and "swap the third and the seventh round"."""
    tokens = sentence.tokens
    numbers = {b: n for a, b in pairwise([tokens[0], *tokens]) if (n := _number(a, b)) is not None}
    values, swap = list(numbers.values()), bool(_SWAPPING.search(text))
    if not values or (values == [1, ROUNDS] and not swap):
        return None
    rounds, two = sentence.says(words.ROUND), len(values) == 2
    asks = same or (swap and (rounds or two)) or (rounds and _CHANGING.search(text))
    if not (asks or (rounds and two and set(sentence.unknown) <= set(numbers))):
        return None
    labels = [
        token
        for before, token, after in zip(
            [tokens[0], *tokens], tokens, [*tokens[1:], tokens[-1]], strict=False
        )
        if token in numbers and (before.word in words.ROUND or (token.word or "." in after.gap))
    ]
    if two and labels and not swap and labels[0] is not next(iter(numbers)):
        values.reverse()
    edits = [Edit(values[0], values[1], swap)] if two and (swap or labels) else []
    return Change(sentence, edits, [m for m in sentence.names if m.own], loose=True)
