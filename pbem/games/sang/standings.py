"""A tournament's table."""

from collections import Counter
from dataclasses import dataclass

from pbem.games.contract import PlayerId
from pbem.games.sang.state import State, Tournament


@dataclass
class Standing:
    player: PlayerId
    out: bool  # he has left, and is listed below those who play
    battle: float = 0
    blood: float = 0
    total: float = 0
    victories: int = 0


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
                row.total += points.total
            row.victories += meeting.victor == id_
    level = [m for m in tournament.meetings if m.b and _merit(rows[m.a]) == _merit(rows[m.b])]
    direct = Counter(meeting.victor for meeting in level)
    lot = {player: index for index, player in enumerate(tournament.lot)}
    ranked = sorted(rows, key=lambda p: (_merit(rows[p]), -direct[p], lot.get(p, len(lot))))
    return [rows[player] for player in ranked]


def _merit(row: Standing) -> tuple[bool, float, float, int]:
    return row.out, -row.total, -row.battle, -row.victories
