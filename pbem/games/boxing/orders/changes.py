"""Finds the orders that start from the standing line-up: SAME AGAIN, SWAP 3 7 and ROUND 12: 9."""

import re
from dataclasses import replace
from itertools import pairwise

from pbem.games.boxing.lineup import ROUNDS
from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.model import Edit
from pbem.games.boxing.orders.notation.candidate import Candidate, Flaw
from pbem.games.boxing.orders.sentences import Sentence
from pbem.games.boxing.orders.tokens import Token
from pbem.parsing.names import Fit
from pbem.parsing.numbers import ORDINALS

# These patterns are for a sentence's folded words and numbers, each with a space behind it.
_ROUND = "|".join(sorted(words.ROUND))
_SAME = (
    "(?:(?:gleiche?|selbe|dasselbe|genau ?so) )?(?:aufstellung )?wie (?:zuletzt|gehabt|bisher"
    "|vorher|(?:beim |das |im )?letzte[sn]? (?:mal|turnier))"
    "|same (?:line ?up )?(?:again|as (?:before|last(?: time| tournament)?))"
    "|comme (?:avant|la derniere fois|precedemment)"
)
# These are common in talk, so they count only among ordering words.
_HABIT = "wie immer|unverandert|same as usual|as before|unchanged|comme d habitude|inchangee?"
_SWAP = "(?:ver)?tausch(?:en?)?|swap|[eé]chang(?:e|er|ez)|intervertis"
_COMMAND = re.compile(
    rf"\b(?:(?P<same>{_SAME})|(?P<habit>{_HABIT})"
    rf"|(?:{_SWAP}) (?:(?:{_ROUND}) )?(?P<first>\d+) (?:(?:mit|gegen|with|avec) )?"
    rf"(?:(?:{_ROUND}) )?(?P<second>\d+)|(?:{_ROUND}) (?P<round>\d+) (?P<points>\d+)) "
)
_ASKING = re.compile(rf"\b(?:(?P<swap>{_SWAP})|ae?nder[en]|change[rz]?) ")
# This one is for raw text, to find the lines of a long mail that are worth reading.
KEYWORD = re.compile(rf"(?m)(?:^|: )(?=\w)(?:(?:{_SAME})\W?$|(?:{_SWAP}|{_ROUND}) ?\d)")


def changes(sentence: Sentence, start: int) -> list[Candidate]:
    """The commands in the sentence, whose first token has the index `start`."""
    tokens = sentence.tokens
    text = "".join(f"{t.word or ('?' if t.value is None else f'{t.value:g}')} " for t in tokens)
    found = {}
    for match in _COMMAND.finditer(text):
        span = range(text.count(" ", 0, match.start()), text.count(" ", 0, match.end()))
        misfit = match["round"] and not _gives_points(sentence, tokens[span[1]], tokens[span[2]])
        # A boxer may be called "Same Again", and is then talked about.
        named = any(m.fit is Fit.EXACT and m.tokens[0] is tokens[span[0]] for m in sentence.found)
        if not misfit and not (named and sentence.rest):
            found[span] = match
    numbers, keywords = _numbers(sentence), {tokens[n] for span in found for n in span}
    # Another number beside a keyword would be a part of the order that is not understood.
    if found and keywords.issuperset(numbers) and _is_command(sentence, found):
        return [
            Candidate(start + span.start, start + span.stop, edits=_edits(match))
            for span, match in found.items()
        ]
    same = any(match["same"] for match in found.values()) and not keywords.issuperset(numbers)
    edits = _guess(sentence, numbers, _ASKING.search(text), same=same) if numbers else None
    loose = Candidate(start, start + len(tokens), flaw=Flaw.LOOSE, edits=edits)
    return [] if edits is None else [loose]


def _gives_points(sentence: Sentence, label: Token, points: Token) -> bool:
    """A dash would make a range of rounds, a comma a list, and "6:4" amid talk is a score."""
    talk = not next(clause for clause in sentence.clauses if label in clause.tokens).is_label
    score = ":" in label.gap or (points.gap == ":" and talk and not label.line.text.isupper())
    return points.gap.strip() in ("", ":", "=") and not score


def _numbers(sentence: Sentence) -> dict[Token, int]:
    """The tokens that may stand for a round or for points."""
    ordinals = ORDINALS if sentence.says(words.ROUND) else {}
    return {
        token: ordinals.get(token.word) or int(token.value or 0)
        for before, token in pairwise([sentence.tokens[0], *sentence.tokens])
        if token.word in ordinals or (token.small and before.word not in words.NUMBERED)
    }


def _is_command(sentence: Sentence, found: dict[range, re.Match[str]]) -> bool:
    """Words in the middle of talk are none, and "Thanks, as always" orders nothing."""
    spans = list(found)
    lead = replace(sentence, tokens=sentence.tokens[: spans[0].start])
    trail = replace(sentence, tokens=sentence.tokens[spans[-1].stop :])
    if any(match["habit"] for match in found.values()):
        return lead.is_label and trail.is_label and not lead.says(words.THANKS)
    goes_on = trail.tokens and trail.tokens[0].gap.isspace() and not trail.clauses[0].is_label
    return not goes_on or sentence.tokens[spans[-1].start].raw.isupper()


def _edits(match: re.Match[str]) -> tuple[Edit, ...]:
    if match["first"]:
        return (Edit(int(match["first"]), int(match["second"]), swap=True),)
    return (Edit(int(match["round"]), int(match["points"])),) if match["round"] else ()


def _guess(
    sentence: Sentence, numbers: dict[Token, int], asking: re.Match[str] | None, *, same: bool
) -> tuple[Edit, ...] | None:
    """What "only a 9 in round 12" may mean, if anything. None if it asks for no change."""
    values, rounds = list(numbers.values()), sentence.says(words.ROUND)
    swap, two = bool(asking and asking["swap"]), len(values) == 2
    asks = asking and (rounds or (swap and (two or asking.start() == 0)))
    several = rounds and len(values) > 1 and values != [1, ROUNDS]
    if not (same or asks or (several and numbers.keys() >= set(sentence.unknown))):
        return None
    if two and swap:
        return (Edit(values[0], values[1], swap=True),)
    # A round is known by "round" before it, or by being an ordinal: "twelfth", "12.".
    pairs = list(pairwise(sentence.tokens))
    labels = {b for a, b in pairs if a.word in words.ROUND} | {a for a, b in pairs if b.gap == ". "}
    order = [token for token in numbers if token.word or token in labels]
    if not (two and order):
        return ()
    round_, points = values if order[0] is next(iter(numbers)) else reversed(values)
    return (Edit(round_, points),)
