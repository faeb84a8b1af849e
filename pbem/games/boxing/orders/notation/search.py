"""Finds the line-ups in a stream of tokens, trying the least ambiguous notations first."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from pbem.games.boxing.lineup import BASE_STRENGTH, DEAREST, ROUNDS
from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.notation.candidate import LEAST_SUM, Candidate, Flaw
from pbem.games.boxing.orders.notation.numbered import labelled
from pbem.games.boxing.orders.notation.tables import columns, without_heads
from pbem.games.boxing.orders.notation.unnumbered import unlabelled
from pbem.games.boxing.orders.tokens import BLANK, Token, tokenize
from pbem.lines import Line

_WORDS_BEFORE_SUM = 3
_FEW_WORDS = 4
_NEAR = 5  # tokens


def read(lines: Iterable[Line], names: Iterable[str] = ()) -> tuple[list[Token], list[Candidate]]:
    """The tokens, and the line-ups among them in the order in which they were written."""
    tokens = without_heads(tokenize(lines, names))
    candidates = list(columns(tokens))
    for notation in (labelled, unlabelled):
        candidates += [
            found for span in gaps(tokens, candidates) for found in notation(tokens, span)
        ]
        candidates.sort(key=lambda candidate: candidate.start)
    candidates = [candidate for candidate in candidates if not _is_prose(tokens, candidate)]
    taken = {n for candidate in candidates for n in (candidate.start, candidate.end - 1)}
    return tokens, [_checked(tokens, candidate, taken) for candidate in candidates]


def gaps(tokens: list[Token], candidates: Sequence[Candidate]) -> list[range]:
    """The ranges of the tokens that belong to no candidate."""
    starts = [0, *(candidate.end for candidate in candidates)]
    ends = [*(candidate.start for candidate in candidates), len(tokens) - 1]
    return [range(start, end) for start, end in zip(starts, ends, strict=True) if start < end]


def _is_prose(tokens: list[Token], candidate: Candidate) -> bool:
    """Whether its numbers are scattered over sentences, and fit a notation only by chance."""
    inside = tokens[candidate.start : candidate.end]
    talk = {token.word for token in inside} - words.ORDERING - {""}
    rows = sum("\n" in t.gap and (t.small or t.word in words.ROUND) for t in inside)
    listed = rows >= len({token.line.number for token in inside}) - 1 > _FEW_WORDS
    return candidate.flaw is not None and len(talk) > _FEW_WORDS and not listed


def _checked(tokens: list[Token], candidate: Candidate, taken: set[int]) -> Candidate:
    """Notes an "or", a "backwards" or a wrong sum right beside the numbers."""
    if candidate.flaw or candidate.column or len(candidate.values) != ROUNDS:
        return candidate
    for word, beyond in (
        (candidate.start - 1, candidate.start - 2),
        (candidate.end, candidate.end + 1),
    ):
        undecided = tokens[word].word in words.OR and tokens[beyond].small
        if undecided and beyond not in taken and tokens[word].line is tokens[beyond].line:
            return Candidate(candidate.start, candidate.end, flaw=Flaw.UNCLEAR)
    if _runs_backwards(tokens, candidate):
        return Candidate(candidate.start, candidate.end, flaw=Flaw.UNCLEAR)
    stated = _stated_sum(tokens, candidate)
    # The last group may have a sum of its own.
    sums = {sum(candidate.values), sum(candidate.values[ROUNDS // 2 :])}
    return candidate if stated is None or stated in sums else replace(candidate, stated_sum=stated)


def _runs_backwards(tokens: list[Token], candidate: Candidate) -> bool:
    """Whether the line says that the numbers are reversed, as in "Rounds 12 to 1: …"."""
    line = tokens[candidate.start].line
    near = [
        t for t in tokens[max(candidate.start - _NEAR, 0) : candidate.end + _NEAR] if t.line is line
    ]
    said = {token.word for token in near}
    numbers = [token.value for token in near if token.value is not None]
    counts_down = numbers[:2] == [ROUNDS, 1] and len(numbers) == ROUNDS + 2
    return bool(said & words.BACKWARDS) or (counts_down and bool(said & words.ROUND))


def _stated_sum(tokens: list[Token], candidate: Candidate) -> int | None:
    """A number that could be the boxer's strength is a sum only if it is called one."""
    last = max(n for n in range(candidate.start, candidate.end) if tokens[n].small)
    called = False
    for token in tokens[last + 1 : last + 2 + _WORDS_BEFORE_SUM]:
        called = called or "=" in token.gap or token.word in words.SUM
        if token.value is not None:
            beside = token is tokens[last + 1] and "\n" not in token.gap
            is_sum = called or (beside and token.value < BASE_STRENGTH)
            return int(token.value) if is_sum and LEAST_SUM <= token.value <= DEAREST else None
        if token.word not in words.SUM or (BLANK in token.gap and not called):
            break
    return None
