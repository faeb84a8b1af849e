"""The GM's rulings on a boxer's strength and points."""

from collections.abc import Sequence
from functools import partial

from pbem.errors import Refused
from pbem.games.boxing.admin.figures import MOST_POINTS, read_count, read_strength
from pbem.games.boxing.settings import Settings
from pbem.games.boxing.state import Boxer, State
from pbem.games.contract import GameAction
from pbem.games.roster_values import tidy
from pbem.parsing.names import fold
from pbem.text import Text, _


def actions(settings: Settings) -> list[GameAction[State]]:
    return [
        GameAction(
            "strength",
            ("stärke, staerke", "strength", "force"),
            _("Correct a boxer's strength"),
            ("boxer", "strength"),
            partial(_correct_strength, settings),
        ),
        GameAction(
            "points",
            ("punkte", "points", "points"),
            _("Correct a boxer's ranking points for this season"),
            ("boxer", "points"),
            _correct_points,
        ),
    ]


def _correct_strength(settings: Settings, state: State, values: Sequence[str]) -> Text:
    name, figure = values
    boxer = _find(state, name)
    old, boxer.strength = boxer.strength, read_strength(figure, settings)
    return _(
        "The strength of {boxer} is corrected from {old} to {new}.",
        boxer=boxer.name,
        old=old,
        new=boxer.strength,
    )


def _correct_points(state: State, values: Sequence[str]) -> Text:
    name, figure = values
    boxer = _find(state, name)
    if boxer.career != "amateur":
        raise Refused(_("{boxer} is a professional and has no ranking points.", boxer=boxer.name))
    old, boxer.points = boxer.points, read_count(figure, _("Points"), MOST_POINTS)
    return _(
        "The ranking points of {boxer} are corrected from {old} to {new}.",
        boxer=boxer.name,
        old=old,
        new=boxer.points,
    )


def _find(state: State, name: str) -> Boxer:
    for boxer in state.active_boxers("amateur") + state.active_boxers("pro"):
        if fold(boxer.name) == fold(tidy(name)):
            return boxer
    raise Refused(_("No active boxer is called {name}.", name=name))
