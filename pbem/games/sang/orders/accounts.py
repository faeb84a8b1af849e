"""Collects what a report says of each army, line by line, remembering whose figures are listed.

A clause counts only if every word in it is known, so "nearly won" is never a victory.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from pbem.games.sang.orders.clauses import (
    CARGOES,
    ENDINGS,
    OWN_LOSS,
    RANKS,
    Figure,
    Outcome,
    Topic,
    WhoseFigure,
    by_name,
    read_figures,
    read_outcome,
    topic_of,
    without_against,
)
from pbem.games.sang.orders.tokens import Token, Unclear, clauses, of_kind
from pbem.games.sang.orders.words import Kind, Role

_LONGEST_CLAUSE = 60


@dataclass
class Account:
    """What is said of one army."""

    counts: dict[str, set[float]] = field(default_factory=dict)  # two values are a contradiction
    sunk: Counter[str] = field(default_factory=Counter)
    marches: list[float] = field(default_factory=list)  # EE and bases in turn


@dataclass
class Said:
    """All that a passage says. The writer's account is under True, his opponent's under False."""

    outcomes: set[Outcome] = field(default_factory=set)
    accounts: dict[bool, Account] = field(
        default_factory=lambda: {True: Account(), False: Account()}
    )
    rounds: set[float] = field(default_factory=set)
    figures: int = 0


class Collector:
    def __init__(self) -> None:
        self.said = Said()
        self._topic: Topic | None = None
        self._label: str | None = None  # what a bare number counts
        self._columns: tuple[bool, bool] | None = None
        self._lists_losses = False  # whether the current line speaks of losses

    def lose_thread(self) -> None:
        """Forgets whose figures are listed, as a line that was not understood may be a heading."""
        self._topic = self._label = None

    def read(self, tokens: Sequence[Token]) -> None:
        lasting = True
        self._lists_losses = bool(of_kind(tokens, *OWN_LOSS))
        for whole in clauses(tokens):
            if len(whole) > _LONGEST_CLAUSE:
                raise Unclear
            for clause in _parts(self._without_round(whole)):
                lasting &= self._clause(clause)
        if not lasting:
            self._topic = None
        heading = not of_kind(tokens, Kind.NUMBER) and self._label in ("ee", "elements")
        goes_on = heading or tokens[-1].kind is Kind.COLON or tokens[-1].text == ","
        if not goes_on and of_kind(tokens, Kind.FIELD):
            self._label = "ee" if self._topic and self._topic.losses else None

    def _without_round(self, clause: list[Token]) -> list[Token]:
        for index, token in enumerate(clause[:-1]):
            if token.kind is Kind.ROUND and clause[index + 1].kind is Kind.NUMBER:
                self.said.rounds.add(clause[index + 1].number)
                return [*clause[:index], *clause[index + 2 :]]
        return clause

    def _clause(self, whole: list[Token]) -> bool:
        """Reads one clause. Returns False if the side that it names holds for this line only."""
        if of_kind(whole, Kind.UNKNOWN, Kind.STRANGER, Kind.ROUND):
            raise Unclear
        sides = of_kind(whole, Kind.SIDE)
        counts = of_kind(whole, Kind.NUMBER, Kind.FIELD)
        if len({side.mine for side in sides}) == len(sides) == 2 and _is_pair(whole):
            self._columns, self._topic = (sides[0].mine, sides[1].mine), None
            return True
        if len(sides) == 2 and not sides[0].mine and _is_pair(whole):
            self._topic = None  # "Opponent: Bob"
            return True
        clause, implied = without_against(whole)
        if not clause:
            return True
        sides = of_kind(clause, Kind.SIDE)
        self._check_pronouns(sides)
        heading = clause[-1].kind is Kind.COLON
        if of_kind(clause, *ENDINGS) or (of_kind(clause, Kind.LOST) and not counts and not heading):
            if counts:
                raise Unclear
            if implied is None and self._is_own_outcome(clause):
                implied = True
            outcome, mine = read_outcome(clause, implied)
            self.said.outcomes |= {outcome} if outcome else set()
            self._topic = Topic(mine, by_name(sides)) if mine is not None and sides else None
            return [token.kind for token in clause[:2]] == [Kind.SIDE, Kind.COLON]
        self._count(clause, sides)
        return True

    def _is_own_outcome(self, clause: Sequence[Token]) -> bool:
        """A bare "victory" is the writer's, but among the opponent's figures it may be his."""
        topic = self._topic
        if topic is None or topic.mine or topic.dealt:
            return True
        return topic.losses and bool(of_kind(clause, Kind.KEYWORD))

    def _check_pronouns(self, sides: Sequence[Token]) -> None:
        """One who writes of himself by name may mean himself by "his"."""
        himself = bool(self._topic and self._topic.mine and self._topic.named)
        for side in sides:
            if himself and side.pronoun and not side.mine:
                raise WhoseFigure
            himself = side.mine and not side.pronoun

    def _count(self, clause: list[Token], sides: Sequence[Token]) -> None:
        fields = [token.field for token in of_kind(clause, Kind.FIELD)]
        pair = len(sides) == 2 and sides[0].mine != sides[1].mine and _in_label(clause, sides[1])
        if pair:
            self._columns, self._topic = (sides[0].mine, sides[1].mine), None
        else:
            self._topic = topic_of(clause, self._topic)
        if fields in (["ee"], ["elements"]) and not of_kind(clause, Kind.NUMBER, Kind.ARTICLE):
            self._label = fields[0]  # a heading, or a line of the form that is left blank
            return
        if fields and (of_kind(clause, Kind.COLON) or "marches" in fields):
            self._label = fields[0]
        elif not fields and of_kind(clause, *OWN_LOSS, Kind.INFLICTED):
            self._label = "ee"
        elif sides and not of_kind(clause, Kind.NUMBER, Kind.FIELD):
            self._label = "ee" if self._label == "ee" else None
        figures = read_figures(clause, self._label)
        afloat = "ships" in fields or self._label == "ships"
        for figure in figures:
            self._note(figure, clause, afloat=afloat)
        if len(figures) == 1 and not self._label and not afloat and _trails(clause):
            self._label = figures[0].field  # "24 EE for me, 42 for Bob"
        if _trails(clause):
            self._topic = None

    def _note(self, figure: Figure, clause: Sequence[Token], *, afloat: bool) -> None:
        self.said.figures += 1
        what, numbers, topic = figure.field, figure.numbers, self._topic
        if what in ("generals", "ships", "marches") and numbers and not any(numbers):
            return
        if topic is None:
            if (
                not self._columns
                or len(numbers) != 2
                or afloat
                or of_kind(clause, Kind.INFLICTED, Kind.DESTROYED)
            ):
                raise WhoseFigure
            for mine, number in zip(self._columns, numbers, strict=True):
                self._add(mine, what, number)
        elif self._label == "marches":
            self._march(self.said.accounts[topic.mine], figure)
        elif what == "ee" and len(numbers) == 2:
            self._add(topic.mine, "ee", numbers[0])
            self._add(topic.mine, "size", numbers[1])
        elif len(numbers) > 1 or not (numbers or afloat or what in RANKS):
            raise Unclear
        elif afloat and what in CARGOES and (count := (numbers or (1,))[0]) == int(count):
            self.said.accounts[topic.mine].sunk[what] += int(count)
        elif what == "buas" and self._may_be_lost(topic, figure, clause):
            raise WhoseFigure
        elif numbers or what == "commander":
            self._add(topic.mine, what, (numbers or (1,))[0])
        else:  # "sub, sub"
            counts = self.said.accounts[topic.mine].counts
            counts[what] = {max(counts.get(what, {0})) + 1}

    def _may_be_lost(self, topic: Topic, figure: Figure, clause: Sequence[Token]) -> bool:
        """An area among a side's losses may well be one that the other side holds."""
        if topic.dealt or of_kind(clause, Kind.LOST, Kind.LOSSES):
            return True
        held = any(token.held for token in clause)
        return topic.losses and self._lists_losses and any(figure.numbers) and not held

    def _add(self, mine: bool, what: str, number: float) -> None:
        if what not in ("ee", "size", "elements", "baggage", "buas", *RANKS):
            raise Unclear
        self.said.accounts[mine].counts.setdefault(what, set()).add(number)

    @staticmethod
    def _march(account: Account, figure: Figure) -> None:
        expected = ("ee", "bases")[len(account.marches) % 2]
        if not figure.numbers or figure.field not in ("marches", expected):
            raise Unclear
        account.marches += figure.numbers


def _parts(clause: list[Token]) -> list[list[Token]]:
    """Splits what is written without a comma: "Anne 24 Bob 42", "Anne - Bob: draw"."""
    for index, token in enumerate(clause):
        before, after = clause[:index], clause[index:]
        if token.kind is Kind.COLON and _is_pair(before) and len(of_kind(before, Kind.SIDE)) == 2:
            return [before, *_parts(after[1:])]
        opens = token.kind in (Kind.SIDE, Kind.NUMBER, Kind.FIELD, Kind.LOSSES)
        if opens and of_kind(before, *ENDINGS) and of_kind(after, Kind.NUMBER):
            named = token.kind is Kind.SIDE and not of_kind(before, Kind.SIDE)
            if not (named and token.role is not Role.OWNER) and before[-1].kind is not Kind.AGAINST:
                return [before, *_parts(after)]
        complete = (
            of_kind(before, Kind.NUMBER) and of_kind(before, Kind.SIDE) and not _trails(before)
        )
        if token.kind is Kind.SIDE and complete and of_kind(after, Kind.NUMBER):
            return [before, *_parts(after)]
    return [clause] if clause else []


def _is_pair(clause: Sequence[Token]) -> bool:
    plain = (Kind.SIDE, Kind.KEYWORD, Kind.COLON, Kind.SLASH, Kind.AGAINST, Kind.LOSSES)
    return len(of_kind(clause, *plain)) == len(clause)


def _in_label(clause: Sequence[Token], side: Token) -> bool:
    """Whether the side ends a label, as in "EE lost (me/him): 24/42"."""
    kinds = [token.kind for token in clause[clause.index(side) :]]
    return kinds[1:2] == [Kind.COLON] and not of_kind(clause, Kind.DESTROYED, Kind.INFLICTED)


def _trails(clause: Sequence[Token]) -> bool:
    """Whether the side comes after its number, and so says nothing of the next clause."""
    order = of_kind(clause, Kind.SIDE, Kind.NUMBER)
    return bool(order) and order[0].kind is Kind.NUMBER and bool(of_kind(order, Kind.SIDE))
