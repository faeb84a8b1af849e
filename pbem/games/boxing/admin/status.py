"""The game's keys in `pbem status --json`."""

from pbem.games.boxing.state import Boxer, State
from pbem.games.boxing.turn_inputs import BoxingRound, entered
from pbem.games.contract import Json, PlayerId


def game_status(state: State) -> Json:
    return {"season": state.season, "tournament": state.held + 1, "champion": state.champion}


def manager_status(round_: BoxingRound, player: PlayerId, *, reveal: bool) -> Json:
    manager = round_.state.managers[player]

    def boxer_status(boxer: Boxer) -> Json:
        entry = entered(round_, player, boxer)
        ordered = manager.active and entry.source == "order"
        return {
            "name": boxer.name,
            "class": boxer.career,
            "strength": int(boxer.strength) if boxer.strength.is_integer() else boxer.strength,
            "points": boxer.points,
            "ordered": ordered,
            "order": list(entry.lineup) if ordered and reveal and entry.lineup else None,
        }

    return {
        "stable": manager.stable,
        "nmrs": round_.state.nmrs(player),
        "boxers": [boxer_status(boxer) for boxer in manager.boxers],
    }
