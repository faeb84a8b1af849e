"""Takes a person out of the live file, and leaves word for `sweeping` to do the rest."""

import hmac
import re
from collections.abc import Collection
from datetime import datetime

from pydantic import BaseModel

from pbem.errors import Refused
from pbem.office.people import members
from pbem.office.zine.state import NOWHERE, Member
from pbem.office.zine.transaction import Transaction
from pbem.text import _

FOLDER = "erasures"

# Not the tail of a longer address. In JSON, an escape may stand right before it.
_START = rb"(?:(?<=\\[nrt])|(?<=\\u[0-9a-f]{4})|(?<![\w])(?<![a-z0-9][.+'&%-]))"
_END = rb"(?![a-z0-9]|[.-][a-z0-9])"


class Erasure(BaseModel):
    """It lies in a file of its own from the commit until the sweep is done."""

    addresses: list[str]
    name: str | None = None  # under which his press stands in drafts
    mails: list[str] = []  # held for him, though from other addresses


class Mask:
    """Overwrites addresses. The length stays, and with it every offset into a journal."""

    def __init__(self, addresses: Collection[str]) -> None:
        self._addresses = [address.encode() for address in addresses]
        any_of = b"|".join(map(re.escape, self._addresses))
        self._pattern = re.compile(b"%b(?:%b)%b" % (_START, any_of, _END), re.IGNORECASE)

    def __call__(self, content: bytes) -> bytes:
        lower = content.lower()
        if not any(address in lower for address in self._addresses):
            return content
        return self._pattern.sub(lambda found: b"*" * len(found[0]), content)

    def finds(self, content: bytes) -> bool:
        return self(content) != content


def erase(tx: Transaction, address: str) -> None:
    state, member = tx.state, tx.member_at(address)
    addresses = list(member.addresses) if member else [address]
    if gm := next((one for one in addresses if one in tx.settings.zine.gms), None):
        raise Refused(_("{address} is a GM's. Take it out of the settings first.", address=gm))
    if not _is_known(tx, address):
        raise Refused(_("The zine knows nobody by this address, so nothing changed."))
    asked = [
        question
        for question in state.questions
        if (member and question.player == member.id)
        or {question.address, question.new_address}.intersection(addresses)
    ]
    state.questions = [question for question in state.questions if question not in asked]
    state.applications = [one for one in state.applications if one.address not in addresses]
    state.set_aside = [mail for mail in state.set_aside if mail.sender not in addresses]
    state.exchanges = {
        key: one for key, one in state.exchanges.items() if key.partition(" ")[2] not in addresses
    }
    for one in addresses:
        tx.readers.pop(one, None)
        state.erased[_digest(tx, one)] = tx.now
    if member:
        _dismiss(tx, member)
    mask = Mask(addresses)
    tx.round.editorial = mask(tx.round.editorial.encode()).decode()
    for press in (*tx.round.book.press, *tx.round.late.press):
        press.text = mask(press.text.encode()).decode()
    mails = [question.mail for question in asked if question.mail]
    erasure = Erasure(addresses=addresses, name=member.name if member else None, mails=mails)
    file = f"{FOLDER}/{state.count('erasure'):06}.json"
    tx.unit.put_file(file, erasure.model_dump_json().encode())


def is_listed(tx: Transaction, address: str) -> bool:
    applies = any(one.address == address for one in tx.state.applications)
    return bool(tx.member_at(address) or address in tx.readers or applies)


def _is_known(tx: Transaction, address: str) -> bool:
    """So that a mistyped address is not reported as erased. It may be a former one."""
    if is_listed(tx, address) or _digest(tx, address) in tx.state.erased:
        return True
    folder, mask = tx.zine.store.folder, Mask([address])
    files = (path for pattern in ("*.json*", "outbox/*.json") for path in folder.glob(pattern))
    return any(mask.finds(tx.unit.file(path.relative_to(folder).as_posix())) for path in files)


def _dismiss(tx: Transaction, member: Member) -> None:
    """His name stays, as the games' histories have it."""
    tx.set_addresses(member, [f"{member.id}@{NOWHERE}"])
    member.code_series += 1
    member.language = member.bounced_in = None
    for book in (tx.round.book, tx.round.late):
        book.press = [press for press in book.press if press.player != member.id]
    for hosted in tx.games_of(member):
        members.leave(tx, hosted, member.id)


def covers(tx: Transaction, sender: str, arrived: datetime) -> bool:
    """Whether a mail dates from before its sender was erased. He is free to write again."""
    erased = tx.state.erased.get(_digest(tx, sender)) if tx.state.erased else None
    return erased is not None and arrived <= erased


def _digest(tx: Transaction, address: str) -> str:
    message = f"erased/{address}".encode(errors="replace")
    return hmac.digest(bytes.fromhex(tx.state.key), message, "sha256").hex()[:32]
