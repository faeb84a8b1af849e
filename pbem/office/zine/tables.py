"""The live file's TinyDB tables of members, orders and press, with a model for each row."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Generic, TypeVar

from tinydb import Query
from tinydb.table import Document, Table

from pbem.games.contract import PlayerId
from pbem.office.zine.state import Member, Row
from pbem.parsing.names import Names

R = TypeVar("R", bound=Row)


class Rows(Generic[R]):
    """A row is loaded once, so that all who hold it see an update."""

    def __init__(self, table: Table, model: type[R]) -> None:
        self._stored, self._model = table, model
        self._new: list[R] = []
        self._loaded: dict[int, R] = {}

    def all(self) -> list[R]:
        return [self._row(document) for document in self._table]

    def where(self, **values: object) -> list[R]:
        return [self._row(document) for document in self._table.search(Query().fragment(values))]

    def numbered(self, number: int) -> R | None:
        if number not in self._loaded and (document := self._table.get(doc_id=number)):
            self._row(document)
        return self._loaded.get(number)

    def insert(self, row: R) -> R:
        self._new.append(row)
        self._loaded[row.number] = row
        return row

    def update(self, row: R, **changes: Any) -> None:
        """The only way to change a row. Rows are frozen so that no change can go unstored."""
        assert changes.keys() <= self._model.model_fields.keys()
        vars(row).update(changes)
        self._table.update(row.model_dump(mode="json"), doc_ids=[row.number])

    def remove(self, rows: Iterable[R]) -> None:
        numbers = [row.number for row in rows]
        if numbers:
            self._table.remove(doc_ids=numbers)
        for number in numbers:
            del self._loaded[number]

    def save(self) -> None:
        """TinyDB copies the whole table for each insertion, so new rows are inserted together."""
        if self._new:
            new = (Document(row.model_dump(mode="json"), row.number) for row in self._new)
            self._stored.insert_multiple(new)
            self._new = []

    @property
    def _table(self) -> Table:
        self.save()
        return self._stored

    def _row(self, document: Document) -> R:
        if document.doc_id not in self._loaded:
            self._loaded[document.doc_id] = self._model.model_validate(document)
        return self._loaded[document.doc_id]


class Members(Rows[Member]):
    def __init__(self, table: Table) -> None:
        super().__init__(table, Member)

    def __getitem__(self, player: PlayerId) -> Member:
        member = self.get(player)
        assert member, "members are never removed"
        return member

    def get(self, player: PlayerId) -> Member | None:
        number = player.removeprefix("m")
        return self.numbered(int(number)) if number.isdecimal() and len(number) < 10 else None

    def at(self, address: str) -> Member | None:
        return self.numbered(self._numbers[address]) if address in self._numbers else None

    def called(self, name: str) -> tuple[PlayerId, ...]:
        """Those whom a name fits best, as a first name or a slip of the pen may."""
        match = self._names.match(name)
        found = [one for one in self.all() if one.name in match.names] if match else []
        return tuple(member.id for member in found if not member.erased)

    @cached_property
    def _names(self) -> Names:
        return Names(member.name for member in self.all())

    def set_addresses(self, member: Member, addresses: list[str]) -> None:
        for address in member.addresses:
            self._numbers.pop(address, None)
        self.update(member, addresses=addresses)
        self.__dict__.pop("_names", None)  # he may be new, or about to be renamed
        self._numbers.update(dict.fromkeys(addresses, member.number))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        """By address. A query for each of 20,000 readers would take seconds."""
        return {address: one.doc_id for one in self._table for address in one["addresses"]}
