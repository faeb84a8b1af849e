"""Line-ups whose rounds are numbered.

A round's number is called its label. Points never cover all of 1 to 12, so if every second number
does, those are the labels, whatever the language.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from pbem.games.boxing.lineup import ROUNDS
from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.notation.candidate import ALL_ROUNDS, Candidate, Flaw, by_round
from pbem.games.boxing.orders.tokens import BLANK, JOINED, Token

_MOST_WORDS_BETWEEN = 12
_FEWEST_PAIRS = 5
_DASHES = ("-", "–", "—", "..", "...", "…")


@dataclass(frozen=True, slots=True)
class _Number:
    token: Token
    index: int
    link: str  # all that stands between the number before and this one, without spaces


def labelled(tokens: list[Token], span: range) -> Iterator[Candidate]:
    for stretch in _stretches(tokens, span):
        found, rests = _all_complete(stretch)
        yield from found
        for rest in rests:
            found, unread = _all_complete(_with_ranges_spread(tokens, rest))
            yield from found
            for numbers in unread:
                yield from _incomplete(numbers)


def _all_complete(numbers: list[_Number]) -> tuple[list[Candidate], list[list[_Number]]]:
    """The line-ups that have all twelve labels, and the numbers between them."""
    found, rests = [], []
    values = [number.token.value for number in numbers]
    done = at = 0
    while at + 2 * ROUNDS <= len(numbers):
        if ROUNDS in values[at : at + 2 * ROUNDS] and (candidate := _complete(numbers, at, done)):
            found.append(candidate)
            rests.append(numbers[done:at])
            while at < len(numbers) and numbers[at].index < candidate.end:
                at += 1
            done = at
        else:
            at += 1
    return found, [*rests, numbers[done:]]


def _stretches(tokens: list[Token], span: range) -> Iterator[list[_Number]]:
    stretch: list[_Number] = []
    between: list[str] = []
    for index in span:
        token = tokens[index]
        running_total = token.value is not None and not token.small and "(" in token.gap
        if token.value is None or running_total:
            between.append(token.gap + token.word)
            continue
        if len(between) > _MOST_WORDS_BETWEEN:
            yield stretch
            stretch = []
        stretch.append(_Number(token, index, "".join([*between, token.gap]).replace(" ", "")))
        between = []
    yield stretch


def _with_ranges_spread(tokens: list[Token], numbers: list[_Number]) -> list[_Number]:
    """Turns "Rounds 1-3: 8 5 4" into "1: 8, 2: 5, 3: 4"."""
    spread: list[_Number] = []
    at = 0
    while at < len(numbers):
        rounds = _range_at(tokens, numbers, at)
        if not rounds:
            spread.append(numbers[at])
            at += 1
            continue
        first, points = numbers[at], [numbers[at + 2]]
        at += 3
        while at < len(numbers) and _goes_on(tokens, numbers, at, len(points) < len(rounds)):
            points.append(numbers[at])
            at += 1
        around = (tokens[points[0].index - 1].word, tokens[points[0].index + 1].word)
        if len(points) == 1 and words.EACH.intersection(around):
            points *= len(rounds)
        for n, number in enumerate(points):
            label = replace(first.token, value=rounds[min(n, len(rounds) - 1)])
            index = number.index if n else first.index
            # Other words before round 1, such as a name, begin another line-up.
            anew = label.value == 1 and _letters(first.link) not in words.ROUND | {""}
            spread += [_Number(label, index, BLANK if anew else "\n"), replace(number, link=":")]
    return spread


def _range_at(tokens: list[Token], numbers: list[_Number], at: int) -> range | None:
    if at + 2 >= len(numbers):
        return None
    first, last, points = numbers[at : at + 3]
    announced = tokens[first.index - 1].word in words.ROUND and ":" not in first.token.gap
    link = last.link.removesuffix(tokens[first.index - 1].word) if announced else last.link
    if link not in _DASHES and link.strip(".") not in words.UP_TO:
        return None
    heads = first.link not in (*_DASHES, ":") and any(sign in points.link for sign in ":=\t")
    rounds = range(int(first.token.value or 0), int(last.token.value or 0) + 1)
    heads &= len(rounds) > 2 or ":" in points.link
    if not (announced or heads) or len(rounds) < 2 or rounds.stop > ROUNDS + 2:
        return None
    # "Round 1 - 8, round 2 - 5" has points where the end of a range would be.
    follows = "\n" not in points.link and not any(map(points.link.endswith, words.ROUND))
    alone = points.link.startswith(":\n") and not any(map(str.isalpha, points.link))
    return rounds if points.token.small and (alone or (follows and points.link != ",")) else None


def _goes_on(tokens: list[Token], numbers: list[_Number], at: int, wanted: bool) -> bool:
    number = numbers[at]
    adjacent = number.index == numbers[at - 1].index + 1 and number.token.small
    return adjacent and (wanted or "\n" not in number.link) and not _range_at(tokens, numbers, at)


def _complete(numbers: list[_Number], at: int, done: int) -> Candidate | None:
    """The line-up whose twelve pairs begin at `at`. Numbers before `done` are already taken."""
    window = numbers[at : at + 2 * ROUNDS]
    firsts, seconds = window[::2], window[1::2]
    label_first = {number.token.value for number in firsts} == ALL_ROUNDS
    if not label_first and {number.token.value for number in seconds} != ALL_ROUNDS:
        return None
    slack = _looseness(firsts[1:]) - _looseness(seconds[1:])
    if slack < 0 or (slack == 0 and not label_first):
        return None
    labels, points = (firsts, seconds) if label_first else (seconds, firsts)
    if _has_stray_pair(window, labels):
        return None
    pairs = [(a.token, b.token) for a, b in zip(labels, points, strict=True)]
    start, end = window[0].index, window[-1].index + 1
    inner, outer = window[-1].link, window[-2].link
    before, after = numbers[max(at - 2, done) : at], numbers[at + 2 * ROUNDS : at + 2 * ROUNDS + 2]
    if [number.link for number in after] == [outer, inner] and after[0].token.small:
        label, extra = after if label_first else reversed(after)
        if window[2].link != outer and label.token.value == labels[0].token.value:
            return None  # the line-up begins one pair later
        return by_round(start, after[1].index + 1, [*pairs, (label.token, extra.token)])
    more_before = (
        bool(before)
        and window[0].link == outer
        and before[-1].token.small
        and (slack == 0 or (len(before) == 2 and before[1].link == inner))
    )
    more_after = bool(after) and after[0].token.small and after[0].link in ("", ",", ".", "/", "-")
    if more_before or more_after:
        return Candidate(start, end, flaw=Flaw.UNCLEAR)
    return by_round(start, end, pairs)


def _has_stray_pair(window: list[_Number], labels: list[_Number]) -> bool:
    """Two numbers from the text around may happen to look like a round and its points."""
    order = [label.token.value or 0 for label in labels]
    if order == sorted(order):
        return False
    inner = {number.link.replace("\n", "") for number in window[1::2]}
    outer = {_letters(number.link) for number in window[2::2]}
    return len(inner) > 1 or len(outer) > 1


def _letters(link: str) -> str:
    return "".join(filter(str.isalpha, link))


def _looseness(numbers: Sequence[_Number]) -> int:
    """How strong the separators before these numbers are. They are weakest within a pair."""
    weights = {BLANK: 4, "\n": 3, ";": 2, ",": 1, "/": 1, JOINED: 1}
    return sum(
        max((weight for mark, weight in weights.items() if mark in number.link), default=0)
        for number in numbers
        if number.token.gap not in (",", "/")
    )


def _incomplete(numbers: list[_Number]) -> Iterator[Candidate]:
    """Finds rows of like pairs whose labels count the rounds, but skip or repeat some."""
    at = 0
    while at + 2 * _FEWEST_PAIRS <= len(numbers):
        end = at
        while (
            end + 1 < min(len(numbers), at + 4 * ROUNDS)
            and numbers[end].token.small
            and numbers[end + 1].link == numbers[at + 1].link
            and (end == at or numbers[end].link != numbers[at + 1].link)
        ):
            end += 2
        labels = [number.token for number in numbers[at:end:2]]
        if _count_rounds(labels):
            points = [number.token for number in numbers[at + 1 : end : 2]]
            pairs = list(zip(labels, points, strict=True))
            candidate = by_round(numbers[at].index, numbers[end - 1].index + 1, pairs)
            faint = any(map(_is_chat, numbers[at + 1 : at + 3]))
            yield replace(candidate, flaw=candidate.flaw or Flaw.UNCLEAR, faint=faint)
            at = end
        else:
            at += 1


def _count_rounds(labels: list[Token]) -> bool:
    if len(labels) < _FEWEST_PAIRS:
        return False
    values = [label.value or 0 for label in labels]
    steps = sum(b == a + 1 for a, b in pairwise(values))
    return 4 * steps >= 3 * (len(values) - 1) or len(set(values)) >= ROUNDS - 2


def _is_chat(number: _Number) -> bool:
    """A list of remarks or of files has other words than "round" between its numbers."""
    wording = _letters(number.link)
    return bool(wording) and wording not in words.ROUND
