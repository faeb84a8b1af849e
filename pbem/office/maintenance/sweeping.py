"""Clears an erased person out of the store's other files. Cut short, it simply starts again."""

import email
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from pbem.document import Block, Quote, Table
from pbem.issue import Issue
from pbem.letter import Letter, Recipient
from pbem.office.interpret.incoming import mail_file
from pbem.office.maintenance import backups, erase
from pbem.office.maintenance.erase import Erasure, Mask
from pbem.office.zine.transaction import Transaction, Zine
from pbem.store import disk
from pbem.store.disk import StoreError
from pbem.store.snapshot import names
from pbem.store.store import LIVE

# In place of a mail, so that whatever names its file still finds one.
_NO_MAIL = b"Subject: (erased)\r\n\r\n"

_LETTERS = TypeAdapter(list[Letter])


def sweep(zine: Zine) -> None:
    store = zine.store
    folder = store.folder / erase.FOLDER
    if not any(folder.glob("*.json")):
        return
    try:
        with store.lock("send"), store.lock("backup"), store.lock("store"):
            tx = zine.read()
            for file in sorted(folder.glob("*.json")):
                if int(file.stem) <= tx.state.counters.get("erasure", 0):  # else not committed
                    _Sweep(tx, Erasure.model_validate_json(file.read_bytes())).run()
                    backups.outdate(zine)
                file.unlink()
    except OSError as error:
        raise StoreError(f"Cannot finish erasing in {store.folder}: {error.strerror}.") from error


class _Sweep:
    def __init__(self, tx: Transaction, erasure: Erasure) -> None:
        self._store, self._name = tx.zine.store, erasure.name
        # He may have come back already.
        self._addresses = [one for one in erasure.addresses if not erase.is_listed(tx, one)]
        self._mask = Mask(self._addresses)
        self._his, self._managers = set(map(mail_file, erasure.mails)), set()
        for entry in tx.unit.entries("mail"):
            if entry["sender"] in self._addresses:
                self._his.add(mail_file(entry["mail"]))
            elif entry["rule"] in ("member", "held"):
                self._managers.add(mail_file(entry["mail"]))

    def run(self) -> None:
        """The journals come last, as they tell which mail is his."""
        files = [name for name in names(self._store) if not _stands(name)]
        for journals in (False, True):
            folders: set[Path] = set()
            for name in files:
                if name.endswith(".jsonl") == journals:
                    path = self._store.folder / name
                    with suppress(FileNotFoundError):  # a note's scratch file
                        content = path.read_bytes()
                        if (cleared := self._cleared(name, content)) != content:
                            disk.replace(path, cleared)
                            folders.add(path.parent)
            disk.sync_folders(folders)

    def _cleared(self, name: str, content: bytes) -> bytes:
        if name.startswith("mail/"):
            return self._mail(name, content)
        batch = name.startswith("outbox/") and name.endswith(".json")
        if batch and (b'"drafts/' in content or self._mask.finds(content)):
            letters = [self._letter(letter) for letter in _LETTERS.validate_json(content)]
            content = _LETTERS.dump_json(letters, exclude_none=True)
        elif name.startswith("drafts/") and name.endswith(".issue.json") and self._name:
            draft = Issue.model_validate_json(content)
            press = [quote for quote in draft.press if quote.by != self._name]
            if press != draft.press:
                content = draft.model_copy(update={"press": press}).model_dump_json().encode()
        return self._mask(content)

    def _mail(self, name: str, raw: bytes) -> bytes:
        """A bounce or a GM's reply that names him may quote him. A manager's order is kept."""
        if name in self._his:
            return _NO_MAIL
        kept = self._mask(raw) if name in self._managers else raw
        return _NO_MAIL if any(map(self._mask.finds, (kept, *_decoded(kept)))) else kept

    def _letter(self, letter: Letter) -> Letter:
        """A batch keeps its length, as its log counts the letters."""
        if letter.to.address in self._addresses:
            nobody = Recipient(address="", language=letter.to.language)
            blank = {"token": "", "date": letter.date, "subject": "", "priority": letter.priority}
            return Letter.model_validate(blank | {"to": nobody})
        body = letter.body
        if self._mask.finds(letter.model_dump_json().encode()):  # it may pass on what he wrote
            body = [block for block in body if not isinstance(block, Quote)]
        if letter.issue and not letter.record:  # a draft's list of press begins each item
            body = [*map(self._without_his_rows, body)]
        return letter.model_copy(update={"body": body})

    def _without_his_rows(self, block: Block) -> Block:
        if not isinstance(block, Table):
            return block
        return Table(head=block.head, rows=[row for row in block.rows if self._name not in row])


def _stands(name: str) -> bool:
    """The live file has been dealt with, and a changed record would not verify."""
    kept = name.startswith(("records/", f"{erase.FOLDER}/")) or name.endswith(".results.json")
    return kept or name == LIVE


def _decoded(raw: bytes) -> list[bytes]:
    """Not by our own reader, which this very mail may have been set aside for killing."""
    try:
        payloads = [part.get_payload(decode=True) for part in email.message_from_bytes(raw).walk()]
    except Exception:
        return []
    return [one.replace(b"\0", b"") for one in payloads if isinstance(one, bytes)]  # or UTF-16
