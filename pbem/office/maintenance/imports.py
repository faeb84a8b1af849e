"""Imports a roster or a list of readers, all or nothing."""

from pbem.errors import PbemError, Refused
from pbem.office.interpret.commands import language_named, switch_named
from pbem.office.maintenance.safe_csv import as_typed
from pbem.office.people import members
from pbem.office.people.columns import (
    EMAIL,
    LANGUAGE,
    MANAGER,
    READER_COLUMNS,
    columns_of,
    spellings,
)
from pbem.office.zine.readers import BOUNCES_TO_SUSPEND, Reader
from pbem.office.zine.running_game import RunningGame
from pbem.office.zine.state import Application
from pbem.office.zine.transaction import Transaction
from pbem.parsing.names import fold
from pbem.reading.files import Row, read_table
from pbem.text import Language

_SUSPENDED = dict.fromkeys(("active", "aktiv", "actif"), False) | dict.fromkeys(
    ("suspended", "gesperrt", "suspendu"), True
)


def import_roster(tx: Transaction, hosted: RunningGame, content: bytes) -> list[Application]:
    """While a round is closing, the newcomers wait in the list of applications."""
    columns = [*columns_of(hosted.game), LANGUAGE]
    required = [column.key for column in columns if column.required]
    applications: dict[str, Application] = {}
    lines: dict[str, list[int]] = {}
    for row in read_table(content, spellings(columns), required):
        try:
            address = _add(tx, hosted, applications, row)
        except Refused as refusal:
            raise PbemError(f"line {row.line}: {refusal}") from None
        lines.setdefault(address, []).append(row.line)
    new = list(applications.values())
    if not new:
        raise PbemError("there is nobody below the header.")
    waiting = [a for a in tx.state.applications if a.admitted and a.game == hosted.id]
    try:
        if members.seats_are_open(tx):
            members.seat(tx, hosted, new)
        else:
            members.check_applications(tx, hosted, new)
            if twice := [a.address for a in waiting if a.address in applications]:
                raise PbemError(f"line {lines[twice[0]][0]}: {twice[0]} waits for a seat already.")
            tx.state.applications += new
    except members.BadApplication as bad:
        raise PbemError(f"line {lines[new[bad.index].address][bad.row]}: {bad}") from None
    return new


def import_readers(tx: Transaction, content: bytes) -> list[Reader]:
    """Returns those who are new. The others keep their settings."""
    new = []
    for row in read_table(content, spellings([EMAIL, *READER_COLUMNS]), [EMAIL.key]):
        try:
            new += _add_reader(tx, _values(row))
        except Refused as refusal:
            raise PbemError(f"line {row.line}: {refusal}") from None
    return new


def _values(row: Row) -> dict[str, str]:
    return {key: as_typed(value) for key, value in row.values.items()}


def _language(wanted: str | None) -> Language | None:
    language = language_named(wanted) if wanted else None
    if wanted and not language:
        raise Refused(f"{wanted!r} is none of the languages de, en and fr.")
    return language


def _add_reader(tx: Transaction, values: dict[str, str]) -> list[Reader]:
    address = members.checked_address(tx, values.get(EMAIL.key, ""))
    language = _language(values.get(LANGUAGE.key))
    if (suspended := _SUSPENDED.get(fold(values.get("state", "active")))) is None:
        raise Refused(f"a reader's state is 'active' or 'suspended', not {values['state']!r}.")
    if (attachments := switch_named(values.get("attachments", "yes"))) is None:
        raise Refused(f"attachments is 'yes' or 'no', not {values['attachments']!r}.")
    if address in tx.readers:
        return []
    reader = tx.readers.subscribe(address, values.get("name", "")[: members.MAX_NAME], language)
    reader.attachments, reader.bounces = attachments, BOUNCES_TO_SUSPEND * suspended
    return [reader]


def _add(
    tx: Transaction, hosted: RunningGame, applications: dict[str, Application], row: Row
) -> str:
    values = _values(row)
    if EMAIL.key not in values:
        raise Refused("the email address is missing.")
    address = members.checked_address(tx, values.pop(EMAIL.key))
    name = members.checked_name(values.pop(MANAGER.key, ""))
    application = applications.setdefault(
        address, Application(game=hosted.id, address=address, name=name, rows=[], admitted=True)
    )
    if fold(application.name) != fold(name):
        raise Refused(f"{address} is called {name} here, but {application.name} further up.")
    application.language = _language(values.pop(LANGUAGE.key, None)) or application.language
    application.rows.append(values)
    return address
