"""The orders that have been filed for one turn of one game."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cached_property, partial, reduce
from typing import Any

from pydantic import BaseModel

from pbem.games.contract import Filed, PlayerId
from pbem.office.zine.state import Excuse, Stamp, StoredOrder
from pbem.office.zine.tables import Rows

_MOST_KEPT = 10  # in one slot


def _recency(row: StoredOrder) -> tuple[Stamp, int]:
    return row.stamp, row.number


@dataclass(eq=False)
class OrderBook(Mapping[PlayerId, Mapping[str, Filed[Any]]]):
    """A game sees it as the standing orders by player and slot.

    It also keeps the orders that were replaced, for `UNDO`, and those that wait for a yes.
    """

    game: str
    turn: int
    late: bool
    excuses: dict[PlayerId, Excuse]
    _table: Rows[StoredOrder]
    _count: Callable[[str], int]
    _order_type: type[BaseModel]
    _following: Callable[[PlayerId, Any, Any], Any]
    _zone: tzinfo

    def __getitem__(self, player: PlayerId) -> Mapping[str, Filed[Any]]:
        if not (filed := self.as_of(player)):
            raise KeyError(player)
        return filed

    def __iter__(self) -> Iterator[PlayerId]:
        return filter(self.standing, self._rows)

    def __len__(self) -> int:
        return sum(1 for _player in self)

    def rows(self, *players: PlayerId) -> list[StoredOrder]:
        """Of these players, or of all."""
        return [row for player in players or self._rows for row in self._rows.get(player, ())]

    def standing(self, player: PlayerId) -> dict[str, StoredOrder]:
        return {row.slot: row for row in sorted(self.rows(player), key=_recency) if not row.waits}

    def as_of(self, player: PlayerId, time: datetime | None = None) -> dict[str, Filed[Any]]:
        """What stands for him by slot, or stood at that time."""
        rows = (row for row in self.rows(player) if time is None or row.stamp.arrived <= time)
        last = {row.slot: row for row in sorted(rows, key=_recency) if not row.waits}
        return {
            slot: Filed(self.result(row), row.stamp.arrived.astimezone(self._zone))
            for slot, row in last.items()
        }

    def result(
        self, row: StoredOrder, without: StoredOrder | None = None, also: StoredOrder | None = None
    ) -> Any:
        """The order as it follows those before it in its slot, since it may build on them."""
        earlier = [
            one
            for one in sorted(self.rows(row.player), key=_recency)
            if one.slot == row.slot and _recency(one) < _recency(row)
            if one is also or (not one.waits and one is not without)
        ]
        return reduce(partial(self._following, row.player), map(self.order, [*earlier, row]))

    def matters(self, row: StoredOrder) -> bool:
        """Whether it stands, or the order that stands builds on it."""
        if row.waits:
            return False
        standing = self.standing(row.player)[row.slot]
        return standing is row or self.result(standing, without=row) != self.result(standing)

    def would_matter(self, row: StoredOrder) -> bool:
        """Whether a yes to this waiting order would change what stands."""
        if self.is_newest(row):
            return True
        standing = self.standing(row.player)[row.slot]
        return bool(self.result(standing, also=row) != self.result(standing))

    def stood(self, player: PlayerId, slot: str, stamp: Stamp) -> StoredOrder | None:
        """The order that stood when that mail arrived, even if later ones have been read."""
        rows = (row for row in self.rows(player) if row.slot == slot and row.stamp <= stamp)
        return max((row for row in rows if not row.waits), key=_recency, default=None)

    def later(self, row: StoredOrder) -> list[StoredOrder]:
        """The orders in its slot that arrived after it."""
        rows = self.rows(row.player)
        return [one for one in rows if one.slot == row.slot and _recency(one) > _recency(row)]

    def stands(self, row: StoredOrder) -> bool:
        return self.standing(row.player).get(row.slot) is row

    def is_newest(self, row: StoredOrder) -> bool:
        """Whether it stands, or would after a yes."""
        standing = self.standing(row.player).get(row.slot)
        return standing is None or _recency(row) >= _recency(standing)

    def doubtful(self, *players: PlayerId) -> list[StoredOrder]:
        """Those that count or wait, but not those that a later order has settled."""
        return [row for row in self.rows(*players) if row.doubt and self.is_newest(row)]

    def order(self, row: StoredOrder) -> Any:
        return self._order_type.model_validate(row.order)

    def file(
        self, player: PlayerId, slot: str, order: BaseModel, stamp: Stamp, **more: object
    ) -> StoredOrder:
        """`more` sets the row's other fields."""
        spare = [row for row in self.rows(player) if row.slot == slot and not self.stands(row)]
        self.remove(sorted(spare, key=_recency)[: 1 - _MOST_KEPT])
        place = {"game": self.game, "turn": self.turn, "late": self.late, "player": player}
        fields = {"slot": slot, "stamp": stamp, "order": order.model_dump(mode="json")}
        row = StoredOrder.model_validate({"number": self._count("order")} | place | fields | more)
        self._rows.setdefault(player, []).append(self._table.insert(row))
        return row

    def take_over(self, row: StoredOrder, source: "OrderBook", **changes: object) -> None:
        """Moves an order here from its book, which may be this one, and changes its fields."""
        source._rows[row.player].remove(row)
        self._rows.setdefault(row.player, []).append(row)
        self._table.update(row, turn=self.turn, late=self.late, **changes)

    def remove(self, rows: Iterable[StoredOrder]) -> None:
        gone = list(rows)
        for row in gone:
            self._rows[row.player].remove(row)
        self._table.remove(gone)

    @cached_property
    def _rows(self) -> dict[PlayerId, list[StoredOrder]]:
        rows: dict[PlayerId, list[StoredOrder]] = {}
        for row in self._table.where(game=self.game, turn=self.turn, late=self.late):
            rows.setdefault(row.player, []).append(row)
        return rows
