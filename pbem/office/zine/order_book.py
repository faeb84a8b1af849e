"""The orders that have been filed for one turn of one game."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from pbem.games.contract import Filed, PlayerId
from pbem.office.zine.state import Excuse, Stamp, StoredOrder
from pbem.office.zine.tables import Rows


@dataclass(eq=False)
class OrderBook(Mapping[PlayerId, Mapping[str, Filed[Any]]]):
    """By player and slot, as a game sees them. Late orders have a book of their own."""

    game: str
    turn: int
    late: bool
    excuses: dict[PlayerId, Excuse]
    _table: Rows[StoredOrder]
    _count: Callable[[str], int]
    _order_type: type[BaseModel]
    _zone: tzinfo

    def __getitem__(self, player: PlayerId) -> Mapping[str, Filed[Any]]:
        return {
            slot: Filed(self._order(row), row.stamp.arrived.astimezone(self._zone))
            for slot, row in self._rows[player].items()
        }

    def __iter__(self) -> Iterator[PlayerId]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def file(self, player: PlayerId, slot: str, order: BaseModel, stamp: Stamp) -> bool:
        """False if a later order stands in that slot."""
        slots, content = self._rows.setdefault(player, {}), order.model_dump(mode="json")
        if slot not in slots:
            place = {"game": self.game, "turn": self.turn, "late": self.late, "player": player}
            row = {"number": self._count("order"), "slot": slot, "stamp": stamp, "order": content}
            slots[slot] = self._table.insert(StoredOrder.model_validate(place | row))
        elif slots[slot].stamp > stamp:
            return False
        else:
            self._table.update(slots[slot], stamp=stamp, order=content)
        return True

    def take(self, *players: PlayerId) -> list[tuple[PlayerId, str, Any, Stamp]]:
        """Removes their orders, and returns each as `file` would take it."""
        rows = [row for player in players for row in self._rows.pop(player, {}).values()]
        self._table.remove(rows)
        return [(row.player, row.slot, self._order(row), row.stamp) for row in rows]

    def _order(self, row: StoredOrder) -> BaseModel:
        return self._order_type.model_validate(row.order)

    @cached_property
    def _rows(self) -> dict[PlayerId, dict[str, StoredOrder]]:
        rows: dict[PlayerId, dict[str, StoredOrder]] = {}
        for row in self._table.where(game=self.game, turn=self.turn, late=self.late):
            rows.setdefault(row.player, {})[row.slot] = row
        return rows
