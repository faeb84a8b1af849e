"""What one clause of a report says: an outcome, or figures and the army that they are for."""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from pbem.games.sang.orders.tokens import Token, of_kind
from pbem.games.sang.orders.words import CARGOES, ENDINGS, OWN_LOSS, RANKS, Kind, Role

_INTRODUCES = {"generals": RANKS, "marches": ("ee",), "ships": tuple(CARGOES)}


class Unclear(Exception):
    """A clause cannot be read with certainty."""


class WhoseFigure(Unclear):
    """The clause is readable, but not which army it is about."""


class Outcome(NamedTuple):
    ending: Literal["won", "draw", "absent"]
    mine: bool = False  # whether it is the writer who won, or was absent


def without_against(clause: Sequence[Token]) -> tuple[list[Token], bool | None]:
    """Drops "against Bob", and says whether that makes the writer the clause's subject."""
    for index, token in enumerate(clause[:-1]):
        if token.kind is Kind.AGAINST and clause[index + 1].kind is Kind.SIDE:
            return [*clause[:index], *clause[index + 2 :]], not clause[index + 1].mine
    return list(clause), None


def read_outcome(
    clause: Sequence[Token], implied: bool | None
) -> tuple[Outcome | None, bool | None]:
    """The outcome, unless the line is left blank, and the side that the clause speaks of."""
    sides = of_kind(clause, Kind.SIDE)
    kinds = {token.kind for token in of_kind(clause, Kind.LOST, *ENDINGS)}
    if kinds == {Kind.WINNER} and not sides:
        return None, None
    if len(kinds) > 1 and clause[-1].kind is not Kind.WINNER:
        kinds.discard(Kind.WINNER)  # it is only the form's label
    if len(kinds) > 1:
        raise Unclear
    kind = kinds.pop()
    if kind is Kind.DRAW:
        return Outcome("draw"), None
    if kind is Kind.BEAT:
        passive = of_kind(clause, Kind.OF) or (sides and sides[0].role is Role.OBJECT)
        if passive or len(sides) != 2 or sides[0].mine == sides[1].mine:
            raise Unclear
        return Outcome("won", sides[0].mine), sides[0].mine
    meant = {side.mine for side in sides}
    if len(meant) > 1 or (not meant and kind in (Kind.ABSENT, Kind.GAVE_UP)):
        raise Unclear
    mine = meant.pop() if meant else implied
    if mine is None:
        raise Unclear
    if kind is Kind.ABSENT:
        return Outcome("absent", mine), None
    return Outcome("won", mine == (kind in (Kind.WINNER, Kind.WON))), mine


class Topic(NamedTuple):
    """The army whose figures are being listed."""

    mine: bool
    named: bool = False  # it was called by name, so "his" may mean the same side
    losses: bool = False  # under this heading, "destroyed" means its own troops
    dealt: bool = False  # it is the victim of the sentence's subject


def topic_of(clause: Sequence[Token], earlier: Topic | None) -> Topic | None:
    kinds = [token.kind for token in clause if token.kind is not Kind.ARTICLE]
    sides = of_kind(clause, Kind.SIDE)
    # Generals "killed" and ships "sunk" are one's own; troops "destroyed" may be either's.
    fields = {token.field for token in clause}
    troops = "ships" not in fields and not fields.isdisjoint(("ee", "elements", "baggage"))
    if Kind.INFLICTED in kinds or (Kind.DESTROYED in kinds and _is_active(clause)):
        return _victim(clause, earlier)
    if len({side.mine for side in sides}) > 1:
        raise WhoseFigure
    if sides:
        # "Killed his general" and "Destroyed: Bob 9" are two things.
        dealt = kinds[0] is Kind.DESTROYED
        unsure = Kind.DESTROYED in kinds and (dealt or troops)
        if unsure and sides[0].role is not Role.OWNER and not of_kind(clause, *OWN_LOSS):
            raise WhoseFigure
        return Topic(sides[0].mine, not sides[0].pronoun, bool(of_kind(clause, *OWN_LOSS)), dealt)
    if earlier is None:
        return Topic(True, losses=True) if Kind.SUFFERED in kinds else None
    if earlier.dealt and of_kind(clause, *OWN_LOSS):
        if kinds[0] is not Kind.LOST and Kind.SUFFERED not in kinds:
            raise WhoseFigure
        return Topic(not earlier.mine, losses=True)  # "… and lost 9 elements"
    if Kind.DESTROYED in kinds and not earlier.dealt:
        labelled = Kind.COLON in kinds
        if kinds[0] is Kind.DESTROYED and not labelled:
            raise WhoseFigure
        if troops and not (labelled and earlier.losses):
            raise WhoseFigure
    return earlier


def _victim(clause: Sequence[Token], earlier: Topic | None) -> Topic:
    sides = of_kind(clause, Kind.SIDE)
    if not sides:
        if earlier and not earlier.mine and not earlier.dealt:
            raise WhoseFigure
        return Topic(False, losses=True, dealt=True)
    victims = {side.mine for side in sides[1:]} | {not sides[0].mine}
    if len(victims) > 1 or not _is_active(clause):
        raise WhoseFigure
    return Topic(victims.pop(), losses=True, dealt=True)


def _is_active(clause: Sequence[Token]) -> bool:
    """Whether a side is the subject: "I destroyed", "Bob a détruit" and "Bob hat … vernichtet"."""
    row = [token for token in clause if token.kind is not Kind.ARTICLE]
    subject = row[0].kind is Kind.SIDE and row[0].role in (Role.NAME, Role.SUBJECT)
    return subject and len(row) > 1 and row[1].kind in (Kind.DESTROYED, Kind.INFLICTED, Kind.HAVE)


class Figure(NamedTuple):
    field: str
    numbers: tuple[float, ...]  # none for a word alone; two for a row of a table


def read_figures(clause: Sequence[Token], default: str | None) -> list[Figure]:
    """Pairs each number with its word. Numbers stand all before their words, or all after them."""
    if not (row := _row(clause)):
        return []
    runs = [list(run) for _, run in groupby(row, lambda token: token.kind)]
    if len(runs) == 1 and row[0].kind is Kind.NUMBER:
        if default is None:
            raise Unclear
        return [Figure(default, tuple(token.number for token in row))]
    if len(runs) == 3 and len(runs[2]) == 1 and runs[0][-1].field == runs[2][0].field != "":
        runs.pop()  # "EE lost: 24 EE"
    numbers_first = row[0].kind is Kind.NUMBER
    if not numbers_first and all(token.field in RANKS for token in runs[0]) and len(runs) % 2:
        numbers_first = True  # "cinc 2 subs"
    figures: list[Figure] = []
    for index, run in enumerate(runs):
        if run[0].kind is Kind.NUMBER:
            if numbers_first and index == len(runs) - 1:
                raise Unclear
            continue
        at, beside = (0, index - 1) if numbers_first else (len(run) - 1, index + 1)
        numbers = tuple(t.number for t in runs[beside]) if 0 <= beside < len(runs) else ()
        figures += [Figure(t.field, numbers if n == at else ()) for n, t in enumerate(run)]
    return figures


def _row(clause: Sequence[Token]) -> list[Token]:
    """The clause's numbers and fields, without labels that are blank or only introduce others."""
    fields = {token.field for token in clause}
    row: list[Token] = []
    for index, token in enumerate(clause):
        after = clause[index + 1 :]
        if "ee" in fields and after and after[0].field == "marches":
            continue  # "1 flank march of 7 EE"
        cargo = of_kind(after, Kind.NUMBER, Kind.ARTICLE) if after and after[0].laden else []
        if cargo and 0 < _amount(token) == _amount(cargo[0]):
            continue  # "1 ship with 1 baggage"
        if token.kind is Kind.ARTICLE and after and after[0].kind is Kind.FIELD:
            if not any(one.kind is Kind.NUMBER for one in clause[max(index - 1, 0) : index]):
                row.append(Token(Kind.NUMBER, number=1))
        elif token.kind is Kind.NUMBER or (token.field and not _is_label(token, after, fields)):
            row.append(token)
    return row


def _amount(token: Token) -> float:
    return 1 if token.kind is Kind.ARTICLE else token.number


def _is_label(token: Token, after: Sequence[Token], fields: set[str]) -> bool:
    if fields.intersection(_INTRODUCES.get(token.field, ())):
        return True
    colon = next((n for n, one in enumerate(after) if one.kind is Kind.COLON), None)
    if colon is None or any(one.kind is Kind.NUMBER for one in after[:colon]):
        return False
    return colon == len(after) - 1 or token.field == "marches"
