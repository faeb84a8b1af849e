"""A season's end: promotion, ageing, the new talent, and the reset of points and NMRs."""

from collections.abc import Sequence
from dataclasses import dataclass

from pbem.games.boxing.naming import talent_name
from pbem.games.boxing.professionals import crown
from pbem.games.boxing.ranking import in_ranking_order
from pbem.games.boxing.state import BASE_STRENGTH, Boxer, State

TALENT_STRENGTH = 71.0
STRONGEST_AFTER_AGEING = 77.0


@dataclass(frozen=True)
class Promotion:
    boxer: str
    manager: str
    strength: float
    first_champion: bool
    talent: str


@dataclass(frozen=True)
class Aged:
    boxer: str
    before: float
    after: float


@dataclass(frozen=True)
class SeasonEnd:
    promotion: Promotion | None  # None if the last managers were just expelled
    aged: Sequence[Aged]  # only those who lost strength


def aged(strength: float) -> float:
    return min(STRONGEST_AFTER_AGEING, BASE_STRENGTH + (int(strength) - BASE_STRENGTH) / 2)


def end_season(state: State) -> SeasonEnd:
    ranked = in_ranking_order(state)
    losses = [
        Aged(boxer.name, boxer.strength, aged(boxer.strength))
        for boxer in ranked[1:]
        if boxer.strength > BASE_STRENGTH
    ]
    winner = ranked[0] if ranked else None
    has_title = _has_title(state)
    if winner:
        winner.career, winner.promoted_after = "pro", state.season
    # Those who have left age too, or a pardon would bring them back too strong.
    for manager in state.managers.values():
        manager.nmrs = []
        for boxer in manager.boxers:
            boxer.points, boxer.places = 0, []
            if boxer.career == "amateur":
                boxer.strength = aged(boxer.strength)
    state.title_night = state.season if has_title else None
    promotion = _follow_up(state, winner, first_champion=not has_title) if winner else None
    state.season, state.held = state.season + 1, 0
    return SeasonEnd(promotion, losses)


def _has_title(state: State) -> bool:
    """Whether there has been a champion. An imported game may have only professionals to show."""
    boxers = (boxer for manager in state.managers.values() for boxer in manager.boxers)
    return bool(state.titles) or any(boxer.career != "amateur" for boxer in boxers)


def _follow_up(state: State, winner: Boxer, *, first_champion: bool) -> Promotion:
    if first_champion:
        crown(state, winner, state.season)
    manager = state.managers[state.owners()[winner.name]]
    name = manager.next_talent or talent_name(state.season, state.names_in_use())
    talent = Boxer(id=state.next_id(), name=name, strength=TALENT_STRENGTH)
    talent.unnamed, manager.next_talent = not manager.next_talent, None
    manager.boxers.append(talent)
    return Promotion(winner.name, manager.name, winner.strength, first_champion, name)
