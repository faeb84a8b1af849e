"""Collects what a report says of each army, line by line, remembering whose figures are listed.

A clause counts only if every word in it is known, so "nearly won" is never a victory.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from pbem.games.sang.orders import clauses
from pbem.games.sang.orders.clauses import Figure, Outcome, Topic, Unclear, WhoseFigure
from pbem.games.sang.orders.tokens import Token, clauses_of, of_kind
from pbem.games.sang.orders.words import CARGOES, ENDINGS, OWN_LOSS, RANKS, Kind, Role

_LONGEST_CLAUSE = 60


@dataclass
class Account:
    """What is said of one army."""

    counts: dict[str, set[float]] = field(default_factory=dict)  # two values are a contradiction
    sunk: Counter[str] = field(default_factory=Counter)
    marches: list[float] = field(default_factory=list)  # EE and bases in turn


class Said:
    """All that a passage says. The writer's account is under True, his opponent's under False."""

    def __init__(self) -> None:
        self.outcomes: set[Outcome] = set()
        self.accounts = {True: Account(), False: Account()}
        self.rounds: set[float] = set()
        self.figures = 0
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
        for whole in clauses_of(tokens):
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
                self.rounds.add(clause[index + 1].number)
                return [*clause[:index], *clause[index + 2 :]]
        return clause

    def _clause(self, whole: list[Token]) -> bool:
        """Reads one clause. Returns False if the side that it names holds for this line only."""
        if of_kind(whole, Kind.UNKNOWN, Kind.STRANGER, Kind.ROUND):
            raise Unclear
        sides = of_kind(whole, Kind.SIDE)
        counts = of_kind(whole, Kind.NUMBER, Kind.FIELD)
        # "Anne - Bob" heads two columns, but "Opponent: Bob" only names him.
        if len(sides) == 2 and _is_pair(whole) and not all(side.mine for side in sides):
            if sides[0].mine != sides[1].mine:
                self._columns = sides[0].mine, sides[1].mine
            self._topic = None
            return True
        clause, implied = clauses.without_against(whole)
        if not clause:
            return True
        sides = of_kind(clause, Kind.SIDE)
        self._check_pronouns(sides)
        heading = clause[-1].kind is Kind.COLON
        if of_kind(clause, *ENDINGS) or (of_kind(clause, Kind.LOST) and not counts and not heading):
            if counts:
                raise Unclear
            # A bare "victory" is the writer's, but among the opponent's figures it may be his.
            topic = self._topic
            labelled = topic and topic.losses and of_kind(clause, Kind.KEYWORD)
            if implied is None and (not topic or topic.mine or topic.dealt or labelled):
                implied = True
            outcome, mine = clauses.read_outcome(clause, implied)
            self.outcomes |= {outcome} if outcome else set()
            self._topic = Topic(mine, not sides[0].pronoun) if mine is not None and sides else None
            return [token.kind for token in clause[:2]] == [Kind.SIDE, Kind.COLON]
        self._count(clause, sides)
        return True

    def _check_pronouns(self, sides: Sequence[Token]) -> None:
        """One who writes of himself by name may mean himself by "his"."""
        himself = bool(self._topic and self._topic.mine and self._topic.named)
        for side in sides:
            if himself and side.pronoun and not side.mine:
                raise WhoseFigure
            himself = side.mine and not side.pronoun

    def _count(self, clause: list[Token], sides: Sequence[Token]) -> None:
        listing_marches = self._label == "marches" and not of_kind(clause, Kind.COLON)
        if not listing_marches and all(token.field != "marches" for token in clause):
            clause = [t._replace(field="elements") if t.field == "bases" else t for t in clause]
        fields = [token.field for token in of_kind(clause, Kind.FIELD)]
        pair = len(sides) == 2 and sides[0].mine != sides[1].mine
        dealt = of_kind(clause, Kind.DESTROYED, Kind.INFLICTED)
        if pair and not dealt and of_kind(clause[clause.index(sides[1]) :][1:2], Kind.COLON):
            # Both sides end a label, as in "EE lost (me/him): 24/42".
            self._columns, self._topic = (sides[0].mine, sides[1].mine), None
        else:
            self._topic = clauses.topic_of(clause, self._topic)
        if fields in (["ee"], ["elements"]) and not of_kind(clause, Kind.NUMBER, Kind.ARTICLE):
            self._label = fields[0]  # a heading, or a line of the form that is left blank
            return
        if fields and (of_kind(clause, Kind.COLON) or "marches" in fields):
            self._label = fields[0]
        elif not fields and of_kind(clause, *OWN_LOSS, Kind.INFLICTED):
            self._label = "ee"
        elif sides and not of_kind(clause, Kind.NUMBER, Kind.FIELD):
            self._label = "ee" if self._label == "ee" else None
        figures = clauses.read_figures(clause, self._label)
        afloat = "ships" in fields or self._label == "ships"
        for figure in figures:
            self._note(figure, clause, afloat=afloat)
        if _trails(clause):
            self._topic = None
            if len(figures) == 1 and not self._label and not afloat:
                self._label = figures[0].field  # "24 EE for me, 42 for Bob"

    def _note(self, figure: Figure, clause: Sequence[Token], *, afloat: bool) -> None:
        self.figures += 1
        what, numbers, topic = figure.field, figure.numbers, self._topic
        if what in ("generals", "ships", "marches") and numbers and not any(numbers):
            return
        if topic is None:
            dealt = of_kind(clause, Kind.INFLICTED, Kind.DESTROYED)
            if not self._columns or len(numbers) != 2 or afloat or dealt:
                raise WhoseFigure
            for mine, number in zip(self._columns, numbers, strict=True):
                self._add(mine, what, number)
        elif self._label == "marches":
            marches = self.accounts[topic.mine].marches
            if not numbers or what not in ("marches", ("ee", "bases")[len(marches) % 2]):
                raise Unclear
            marches += numbers
        elif what == "ee" and len(numbers) == 2:
            self._add(topic.mine, "ee", numbers[0])
            self._add(topic.mine, "size", numbers[1])
        elif len(numbers) > 1 or not (numbers or afloat or what in RANKS):
            raise Unclear
        elif afloat and what in CARGOES and (count := (numbers or (1,))[0]) == int(count):
            self.accounts[topic.mine].sunk[what] += int(count)
        elif what == "buas" and self._may_be_lost(topic, figure, clause):
            raise WhoseFigure
        elif numbers or what == "commander":
            self._add(topic.mine, what, (numbers or (1,))[0])
        else:  # "sub, sub"
            counts = self.accounts[topic.mine].counts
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
        self.accounts[mine].counts.setdefault(what, set()).add(number)


def _parts(clause: list[Token]) -> list[list[Token]]:
    """Splits what is written without a comma: "Anne 24 Bob 42", "Anne - Bob: draw"."""
    for index, token in enumerate(clause):
        before, after = clause[:index], clause[index:]
        if token.kind is Kind.COLON and _is_pair(before) and len(of_kind(before, Kind.SIDE)) == 2:
            return [before, *_parts(after[1:])]
        opens = token.kind in (Kind.SIDE, Kind.NUMBER, Kind.FIELD, Kind.LOSSES)
        continues = of_kind(after, Kind.NUMBER)
        if opens and of_kind(before, *ENDINGS) and continues:
            named = token.kind is Kind.SIDE and not of_kind(before, Kind.SIDE)
            if not (named and token.role is not Role.OWNER) and before[-1].kind is not Kind.AGAINST:
                return [before, *_parts(after)]
        complete = of_kind(before, Kind.NUMBER) and of_kind(before, Kind.SIDE)
        if token.kind is Kind.SIDE and complete and not _trails(before) and continues:
            return [before, *_parts(after)]
    return [clause] if clause else []


def _is_pair(clause: Sequence[Token]) -> bool:
    plain = (Kind.SIDE, Kind.KEYWORD, Kind.COLON, Kind.SLASH, Kind.AGAINST, Kind.LOSSES)
    return len(of_kind(clause, *plain)) == len(clause)


def _trails(clause: Sequence[Token]) -> bool:
    """Whether the side comes after its number, and so says nothing of the next clause."""
    order = of_kind(clause, Kind.SIDE, Kind.NUMBER)
    return bool(order) and order[0].kind is Kind.NUMBER and bool(of_kind(order, Kind.SIDE))
