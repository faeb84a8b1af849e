"""Finds the passages of a mail that try to report a battle, and leaves out the chat."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pbem.games.sang.orders import words
from pbem.games.sang.orders.accounts import Said
from pbem.games.sang.orders.clauses import Unclear, WhoseFigure
from pbem.games.sang.orders.tokens import Cast, Token, clauses_of, has_idle_words, of_kind, tokenise
from pbem.games.sang.orders.words import ENDINGS, OWN_LOSS, Kind, Role
from pbem.lines import Line
from pbem.parsing.names import squeezed
from pbem.parsing.unwrapping import may_be_wrapped

_ANY_LOSS = (*OWN_LOSS, Kind.INFLICTED, Kind.DESTROYED)
_OURS = (Kind.FIELD, *_ANY_LOSS, *ENDINGS)
_LABELLED_NUMBER = re.compile(r"[^\d:=]{1,40}[:=]\s*\d{1,3}([.,]5)?\W*|\W*\d{1,3} [^\W\d]+\W*")
_OUR_HEADING = re.compile(r"== \S.* ={3,}")
_FOREIGN_ROW = 6  # so many numbers without a word of ours are another game's business
_MOST_JOINED = 15
_FIGURE, _CHAT_AFTER_FIGURE = (Kind.NUMBER, Kind.FIELD), (Kind.FIELD, Kind.UNKNOWN)
_LEADING_ON = (Kind.BREAK, Kind.ARTICLE, Kind.AGAINST, Kind.OF, Kind.HAVE, Kind.BEAT)


class Row(NamedTuple):
    """A line as it was typed, which a mail program may have wrapped into several."""

    lines: Sequence[Line]
    text: str
    tokens: list[Token]


@dataclass
class Passage:
    """One try at a report."""

    said: Said
    lines: set[int] = field(default_factory=set)
    unread: set[int] = field(default_factory=set)  # those of `lines` that say more than was read
    unclear: list[Row] = field(default_factory=list)
    sideless: list[Row] = field(default_factory=list)  # it is unclear which army these mean
    stranger: bool = False  # it names a player who is not in this battle
    announced: Line | None = None  # the line with the keyword, or the form's line for the winner
    section_end: float = math.inf  # the line of the next heading of ours below that one
    named: bool = False  # it names the opponent
    telling: bool = False  # some clear line gives an outcome or a figure

    @property
    def is_clear(self) -> bool:
        return not (self.unclear or self.sideless)

    @property
    def is_whole(self) -> bool:
        """Whether it gives all that is needed, and nothing twice."""
        sides = [account.counts for account in self.said.accounts.values()]
        once = all(len(values) == 1 for counts in sides for values in counts.values())
        complete = len(self.said.outcomes) == 1 and all("ee" in counts for counts in sides)
        return once and complete and self.is_clear

    @property
    def is_report(self) -> bool:
        """A report needs the keyword, or figures and an outcome, or figures for both sides."""
        # Doubtful prose above an untouched form, or in a later section, does not make it a report.
        start = self.announced.number if self.announced else 0
        doubtful = (row.lines[0].number for row in self.unclear + self.sideless)
        doubts = any(start <= number < self.section_end for number in doubtful)
        counts = [account.counts for account in self.said.accounts.values()]
        figures = any(counts) or self.sideless
        enough = self.announced or all(counts) or (figures and self.said.outcomes)
        return bool((self.telling or doubts) and enough)


def passages(lines: Sequence[Line], cast: Cast) -> Iterator[Passage]:
    """Each RESULT begins a new passage, unless it only labels the outcome of the current one."""
    rows: list[Row] = []
    opened = decided = False
    for line in lines:
        tokens = tokenise(line.text, cast)
        decides = bool(of_kind(tokens, *ENDINGS))
        if announces(tokens) and not line.in_subject:
            if opened and (decided or not decides):
                yield _best_reading(rows, cast)
                rows, decided = [], False
            opened = True
        decided |= decides
        rows.append(Row([line], line.text, tokens))
    yield _best_reading(rows, cast)


def announces(tokens: Sequence[Token]) -> bool:
    """Whether the line begins with RESULT as a command, and not as a word in a sentence."""
    start = [token for token in tokens[:3] if not (token.role is Role.OWNER and token.mine)]
    if not start or start[0].kind is not Kind.KEYWORD:
        return False
    emphatic = start[0].text.isupper() or of_kind(start[1:2], Kind.COLON, Kind.AGAINST)
    return bool(emphatic) or not of_kind(tokens, Kind.UNKNOWN)


def _best_reading(rows: Sequence[Row], cast: Cast) -> Passage:
    """Tries the lines as sent and joined, since a long line may or may not have been wrapped."""
    as_sent = _read(rows, cast)
    if as_sent.is_whole or len(whole := _rejoined(rows, cast)) == len(rows):
        return as_sent
    as_typed = _read(whole, cast)
    better = as_typed.is_report and (as_typed.is_clear or not as_sent.is_clear)
    return as_typed if better else as_sent


def _read(rows: Sequence[Row], cast: Cast) -> Passage:
    said = Said()
    passage = Passage(said)
    adjoins = False  # the line above belongs to the report
    for row in rows:
        if passage.announced and _OUR_HEADING.match(row.text):
            passage.section_end = min(passage.section_end, row.lines[0].number)
        if not row.tokens:
            adjoins = False
            continue
        names_winner = [token.kind for token in row.tokens[:2]] == [Kind.WINNER, Kind.COLON]
        opening = announces(row.tokens) or names_winner
        passage.announced = passage.announced or (row.lines[0] if opening else None)
        clear = _without_chat(row, opening=opening, adjoins=adjoins)
        adjoins = bool(clear)
        if not clear:
            said.lose_thread()
            continue
        numbers = {line.number for line in row.lines}
        passage.lines |= numbers
        shortened = list(clauses_of(clear)) != list(clauses_of(row.tokens))
        if shortened or has_idle_words(row.text, cast):
            passage.unread |= numbers
        passage.stranger |= bool(of_kind(clear, Kind.STRANGER))
        passage.named |= any(map(names_opponent, clear))
        before = len(said.outcomes), said.figures
        try:
            said.read(clear)
            passage.telling |= before != (len(said.outcomes), said.figures)
        except Unclear as doubt:
            (passage.sideless if isinstance(doubt, WhoseFigure) else passage.unclear).append(row)
            passage.unread |= numbers
            said.lose_thread()
    return passage


def names_opponent(token: Token) -> bool:
    by_name = squeezed(token.text) not in words.OPPONENT and not token.pronoun
    return token.kind is Kind.SIDE and not token.mine and by_name


def _without_chat(row: Row, *, opening: bool, adjoins: bool) -> list[Token]:
    """The tokens of those clauses that concern the report, whether they are readable or not."""
    tokens = row.tokens
    ours = of_kind(tokens, *_OURS)
    numbers = [token for token in of_kind(tokens, Kind.NUMBER) if token.text[:1].isdigit()]
    foreign = len(numbers) >= (2 if of_kind(tokens, Kind.ROUND) else _FOREIGN_ROW)
    if foreign and not ours and not opening:
        return []
    found = list(clauses_of(tokens))
    if ours and any(squeezed(token.text) in words.SECOND_THOUGHTS for token in tokens):
        return tokens
    known = [clause for clause in found if not of_kind(clause, Kind.UNKNOWN, Kind.STRANGER)]
    if len(known) == len(found):
        concerned = ours or opening or adjoins or of_kind(tokens, Kind.SIDE)
        return tokens if found and concerned else []
    if adjoins and _LABELLED_NUMBER.fullmatch(row.text):
        return tokens
    telling = opening or any(of_kind(clause, *_OURS) for clause in known)
    kept = [
        clause
        for index, clause in enumerate(found)
        if (opening and not index) or _bears_on_it(clause, clause in known, beside_report=telling)
    ]
    return [token for clause in kept for token in (Token(Kind.BREAK), *clause)][1:]


def _bears_on_it(clause: Sequence[Token], known: bool, *, beside_report: bool) -> bool:
    figure = any(token.text[:1].isdigit() for token in clause)
    field_, loss = of_kind(clause, Kind.FIELD), of_kind(clause, *_ANY_LOSS)
    labelled = of_kind(clause, Kind.COLON)
    if beside_report:
        return bool(figure or of_kind(clause, *_OURS) or (known and labelled))
    # "I burnt his baggage" may be a figure; "my general is proud" is not.
    owned = of_kind(clause, Kind.SIDE) and any(token.field != "generals" for token in field_)
    return bool((field_ and (figure or loss or labelled or owned)) or (loss and figure))


def _rejoined(rows: Sequence[Row], cast: Cast) -> list[Row]:
    """Joins the lines that look as if a mail program had wrapped them."""
    groups: list[list[Line]] = []
    for above, row in zip([None, *rows], rows, strict=False):
        if above and len(groups[-1]) < _MOST_JOINED and _runs_on(above, row):
            groups[-1] += row.lines
        else:
            groups.append([*row.lines])
    texts = [" ".join(line.text for line in group) for group in groups]
    return [Row(g, text, tokenise(text, cast)) for g, text in zip(groups, texts, strict=True)]


def _runs_on(above: Row, below: Row) -> bool:
    if not (above.tokens and below.tokens and may_be_wrapped(above.lines[-1], below.lines[0])):
        return False
    last, first, start = above.tokens[-1], below.tokens[0], below.lines[0].text[0]
    if last.text in (".", "!", "?") or first.kind in (Kind.KEYWORD, Kind.WINNER):
        return False
    if last.kind in _LEADING_ON or last.role is Role.OWNER or start == ":":
        return True
    opening = next(clauses_of(below.tokens), [])
    if of_kind(opening, Kind.COLON) or (last.kind, first.kind) == _CHAT_AFTER_FIGURE:
        return False
    if (last.kind, first.kind) == _FIGURE or (last.kind is Kind.DESTROYED and start.islower()):
        return True
    # A line that names a side is a new statement.
    return (start.islower() or start.isdigit()) and not of_kind(opening, Kind.SIDE)
