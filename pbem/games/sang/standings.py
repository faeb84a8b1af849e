"""A tournament's table."""

from dataclasses import dataclass
from itertools import groupby

from pbem.games.contract import PlayerId
from pbem.games.sang.state import State, Tournament


@dataclass
class Standing:
    player: PlayerId
    out: bool  # he has left, and is listed below those who play
    battle: float = 0
    blood: float = 0
    victories: int = 0

    @property
    def total(self) -> float:
        return self.battle + self.blood


def table(state: State, tournament: Tournament) -> list[Standing]:
    """Sorted by total, then battle points, victories, wins among the tied players, and the lot."""
    rows: dict[PlayerId, Standing] = {}
    for meeting in tournament.meetings:
        for id_ in meeting.seats.values():
            player = state.players[id_]
            out = bool(player.left) and player.left_in <= tournament.number
            row = rows.setdefault(id_, Standing(id_, out))
            if points := meeting.points.get(id_):
                row.battle += points.battle
                row.blood += points.blood
            row.victories += meeting.victor == id_
    ranked = sorted(rows.values(), key=_merit)
    return [row for _, level in groupby(ranked, _merit) for row in _untied([*level], tournament)]


def _merit(row: Standing) -> tuple[bool, float, float, int]:
    return row.out, -row.total, -row.battle, -row.victories


def _untied(level: list[Standing], tournament: Tournament) -> list[Standing]:
    players = {row.player for row in level}
    direct = [m.victor for m in tournament.meetings if m.a in players and m.b in players]
    lot = {player: index for index, player in enumerate(tournament.lot)}
    return sorted(level, key=lambda row: (-direct.count(row.player), lot.get(row.player, len(lot))))
