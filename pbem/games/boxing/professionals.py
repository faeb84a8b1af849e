"""The title night, and the end of a career."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pbem.games.boxing.fight import fight
from pbem.games.boxing.state import Boxer, Legend, State, Title
from pbem.games.boxing.tournament import Bout, Entrant, Stage, bracket_size, fight_stage
from pbem.games.dice import Dice

MOST_TITLES = 3
SEASONS_AS_PRO = 6


@dataclass(frozen=True)
class TitleNight:
    season: int  # the season that has just ended, whose title is at stake
    holder: str | None  # None if the title was vacant
    draw: Sequence[Entrant]  # the challengers who fought; the first have the byes
    byes: int
    stages: Sequence[Stage]
    title_fight: Bout | None
    champion: str
    new_title: bool  # not for a champion whom nobody challenged
    retired: Sequence[Legend]

    @property
    def bouts(self) -> list[Bout]:
        earlier = [bout for stage in self.stages for bout in stage.bouts]
        return [*earlier, self.title_fight] if self.title_fight else earlier


def crown(state: State, boxer: Boxer, season: int) -> None:
    state.champion = boxer.name
    state.titles.append(Title(season=season, boxer=boxer.name))
    boxer.titles += 1


def retire_veterans(state: State, season: int) -> list[Legend]:
    """Retires those whose career ends with this season's title night, or ended earlier."""
    owners = state.owners()
    legends = []
    for boxer in state.active_boxers("pro"):
        last_season = boxer.promoted_after + SEASONS_AS_PRO
        if boxer.titles >= MOST_TITLES or season >= last_season:
            boxer.career = "retired"
            if state.champion == boxer.name:
                state.champion = None
            legends.append(
                Legend(
                    boxer=boxer.name,
                    manager=state.managers[owners[boxer.name]].name,
                    promoted_after=boxer.promoted_after,
                    retired_after=min(season, last_season),
                    titles=boxer.titles,
                )
            )
    state.hall_of_fame += legends
    return legends


def hold_title_night(
    state: State, entrants: Mapping[str, Entrant], dice: Dice
) -> TitleNight | None:
    """Fights for the title, if that is due and there is a professional."""
    season, holder = state.title_night, state.champion
    professionals = {boxer.name: boxer for boxer in state.active_boxers("pro")}
    challengers = [entrants[pro.name] for pro in state.title_fighters() if pro.name != holder]
    state.title_night = None
    if not season or not professionals:
        return None

    draw = dice.shuffled(challengers, "draw")
    byes = bracket_size(len(draw)) - len(draw) if draw else 0
    waiting, left = draw[:byes], draw[byes:]
    stages = []
    while len(left) > 1:
        size = len(left) + 2 * len(waiting)
        stages.append(fight_stage(left, 1, size, dice.within("challengers")))
        waiting, left = [], waiting + [bout.winner for bout in stages[-1].bouts]

    title_fight = None
    winner = left[0].name if left else next(iter(professionals))
    if holder and left:
        a, b = entrants[holder], left[0]
        title_fight = Bout(a, b, fight(a.lineup, b.lineup, dice.within("final")))
        winner = title_fight.winner.name
    new_title = holder is None or title_fight is not None
    if new_title:
        crown(state, professionals[winner], season)
    retired = retire_veterans(state, season)
    return TitleNight(season, holder, draw, byes, stages, title_fight, winner, new_title, retired)
