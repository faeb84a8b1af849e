"""Logs in to the IMAP server and reads the zine's mailbox, without changing the mail in it."""

import re
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeVar

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from pbem.mail import connection
from pbem.mail.connection import Account, MailError
from pbem.mail.server_clock import FOLDER, read_clock
from pbem.parsing.names import fold

BATCH_MAILS = 250
BATCH_BYTES = 8_000_000  # a larger mail makes a batch of its own
HEADER_BYTES = 65_536  # the most that is fetched of an oversized mail's headers
T = TypeVar("T")
# imapclient raises ValueError on some garbled answers, and socket on a malformed host name.
FAILURES = (OSError, IMAPClientError, ValueError)
_JUNK_NAMES = (
    *("Junk", "Spam", "Junk E-Mail", "Junk Email", "Junk Mail", "Bulk", "Bulk Mail"),
    *("Spamverdacht", "Junk-E-Mail", "Unerwünscht", "Unerwünschte E-Mail"),
    *("Courrier indésirable", "Indésirables", "Indésirable", "Pourriel", "Pourriels"),
)


@dataclass(frozen=True)
class Folder:
    name: str
    junk: bool


@dataclass(frozen=True)
class Position:
    """All mail up to this UID has been read. UIDs hold only under one UIDVALIDITY."""

    validity: int
    uid: int


@dataclass(frozen=True)
class Arrival:
    uid: int
    arrived: datetime  # by the server's clock, in whole seconds
    raw: bytes
    complete: bool  # if not, the mail is too large and `raw` holds its headers alone


@dataclass(frozen=True)
class Batch:
    position: Position
    arrivals: list[Arrival]
    left: int = 0  # mails still to be fetched from the folder


class Inbox:
    """Keeps one connection and renews it when needed. For one thread at a time."""

    def __init__(
        self, account: Account, folder: str = "INBOX", junk_folder: str | None = None
    ) -> None:
        self._account = account
        self._folder = folder
        self._junk_folder = junk_folder
        self._client: IMAPClient | None = None

    def folders(self) -> list[Folder]:
        """The inbox, then the junk folder if there is one."""
        junk = self._run("list the folders", partial(_find_junk, named=self._junk_folder))
        inbox = Folder(self._folder, junk=False)
        return [inbox, Folder(junk, junk=True)] if junk and junk != self._folder else [inbox]

    def fetch(
        self, folder: str, after: Position | None, *, since: datetime, max_bytes: int
    ) -> Iterator[Batch]:
        """All mail after the position, in UID order. Mail from before `since` is passed over."""
        task = f'read the folder "{folder}"'
        since = since.replace(microsecond=0)  # the server rounds arrival times down
        position, uids = self._run(task, partial(self._new_uids, folder, after))
        if not uids and position != after:
            yield Batch(position, [])
        while uids:
            read = partial(self._batch, folder, position.validity, uids, since, max_bytes)
            batch = self._run(task, read)
            uids = uids[uids.index(batch.position.uid) + 1 :]
            yield replace(batch, left=len(uids))

    def server_time(self) -> datetime:
        """The time that the server would give to a mail arriving now."""
        return self._run(f'keep a clock probe in the folder "{FOLDER}"', read_clock)

    def end(self, folder: str) -> Position:
        """The position after the last mail that is now in the folder."""
        task = f'read the folder "{folder}"'
        position, uids = self._run(task, partial(self._new_uids, folder, None))
        return Position(position.validity, max(uids, default=0))

    def certificate_expiry(self) -> datetime | None:
        """Logs in to learn it. None without TLS."""
        return self._run("log in", lambda client: connection.certificate_expiry(client.socket()))

    def close(self) -> None:
        if self._client is not None:
            drop(self._client)
            self._client = None

    def _run(self, task: str, work: Callable[[IMAPClient], T]) -> T:
        """If the kept connection fails, the work is repeated once on a new one."""
        if self._client is not None:
            with suppress(MailError):
                return self._attempt(task, work)
        self._client = connect(self._account)
        return self._attempt(task, work)

    def _attempt(self, task: str, work: Callable[[IMAPClient], T]) -> T:
        try:
            return work(self._client)
        except BaseException as error:
            self.close()  # it may be in mid-command
            if isinstance(error, IMAPClientError) and not isinstance(error, IMAPClientAbortError):
                what = f"failed to {task} ({connection.one_line(answer(error))})"
                advice = "If this lasts, check that the mailbox of imap.user works and has room"
                raise connection.failure(self._account, "imap", what, advice) from error
            if isinstance(error, FAILURES):
                raise connection.broken(self._account, "imap", error) from error
            raise

    def _validity(self, client: IMAPClient, folder: str) -> int:
        state = examine(client, self._account, folder)
        if b"UIDVALIDITY" not in state:
            raise IMAPClientError("it names no UIDVALIDITY")
        return int(state[b"UIDVALIDITY"])

    def _new_uids(
        self, folder: str, after: Position | None, client: IMAPClient
    ) -> tuple[Position, list[int]]:
        validity = self._validity(client, folder)
        start = after if after and after.validity == validity else Position(validity, 0)
        found = client.search(["UID", f"{start.uid + 1}:*"] if start.uid else ["ALL"])
        # "n:*" includes the last mail even if that is older.
        return start, sorted({uid for uid in found if uid > start.uid})

    def _batch(
        self,
        folder: str,
        validity: int,
        uids: list[int],
        since: datetime,
        max_bytes: int,
        client: IMAPClient,
    ) -> Batch:
        """Fetches as many of these mails as fit into one batch, from the first on."""
        if self._validity(client, folder) != validity:
            raise IMAPClientError("its mail was renumbered meanwhile")
        listed = client.fetch(uids[:BATCH_MAILS], ["INTERNALDATE", "RFC822.SIZE"])
        sizes: dict[int, int] = {}
        missing = []
        room = BATCH_BYTES
        for uid in uids[:BATCH_MAILS]:
            facts = listed.get(uid, {})
            arrived, size = facts.get(b"INTERNALDATE"), facts.get(b"RFC822.SIZE")
            if arrived is None or arrived.tzinfo is None or size is None:
                missing.append(uid)
            elif arrived >= since:
                room -= size if size <= max_bytes else HEADER_BYTES
                if room < 0 and sizes:
                    break
                sizes[uid] = size
            last = uid

        whole = [uid for uid, size in sizes.items() if size <= max_bytes]
        oversized = [uid for uid, size in sizes.items() if size > max_bytes]
        given = client.fetch(whole, ["BODY.PEEK[]"])
        given |= client.fetch(oversized, [f"BODY.PEEK[HEADER]<0.{HEADER_BYTES}>"])
        arrivals = []
        for uid, size in sizes.items():
            parts = (part for key, part in given.get(uid, {}).items() if key.startswith(b"BODY["))
            raw = next(parts, None) or b""
            if raw or not size:
                arrived = listed[uid][b"INTERNALDATE"].astimezone(UTC)
                arrivals.append(Arrival(uid, arrived, raw, size <= max_bytes))
            else:
                missing.append(uid)
        if missing:  # they may hold orders, so they are passed over only if they were deleted
            examine(client, self._account, folder)
            for uid in client.search(["UID", ",".join(map(str, missing))]):
                raise IMAPClientError(f"it lists the mail with UID {uid} but does not give it")
        return Batch(Position(validity, last), arrivals)


def _find_junk(client: IMAPClient, named: str | None) -> str | None:
    """The named folder, else the one that the server flags, else one with a usual name."""
    flagged: list[str] = []
    by_name: dict[str, str] = {}
    for flags, delimiter, name in client.list_folders():
        marks = {flag.lower() for flag in flags}
        if marks & {b"\\noselect", b"\\nonexistent"}:
            continue
        if name == named:
            return named
        if b"\\junk" in marks:
            flagged.append(name)
        # Some servers keep every folder below the inbox.
        by_name[fold(name).removeprefix("inbox" + (delimiter or b".").decode())] = name
    wished = [by_name[fold(named)]] if named and fold(named) in by_name else []
    usual = [by_name[fold(name)] for name in _JUNK_NAMES if fold(name) in by_name]
    return next(iter(wished + flagged + usual), None)


def connect(account: Account) -> IMAPClient:
    """Connects and logs in."""
    if not account.user:
        raise MailError("Reading mail needs a login. Set imap.user.")
    password, context = account.password(), connection.tls_context(account, "imap")
    try:
        with account.login_limiter.trying(password), ExitStack() as on_failure:
            client = IMAPClient(
                account.host,
                account.port,
                ssl=account.security == "tls",
                ssl_context=context,
                timeout=account.timeout,
            )
            on_failure.callback(drop, client)
            client.normalise_times = False
            # imaplib writes some commands in pieces, which would each wait 40 ms for an ACK.
            client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if account.security == "starttls":
                if not client.has_capability("STARTTLS"):
                    raise connection.no_starttls(account, "imap")
                client.starttls(context)
            _log_in(client, account, account.user, password)
            on_failure.pop_all()
    except FAILURES as error:
        raise connection.broken(account, "imap", error) from error
    return client


def drop(client: IMAPClient) -> None:
    """Closes without LOGOUT, for which a dead server would keep us waiting."""
    with suppress(OSError):
        client.shutdown()


def answer(error: Exception) -> str:
    """The server's own words in one of imapclient's errors."""
    return re.sub(r"^b(['\"])(.*)\1$", r"\2", str(error))


def examine(client: IMAPClient, account: Account, folder: str) -> dict[bytes, Any]:
    """Opens a folder read-only. This also makes the server show what has come since."""
    try:
        state: dict[bytes, Any] = client.select_folder(folder, readonly=True)
    except IMAPClientAbortError:
        raise
    except IMAPClientError as error:
        what = f'cannot open the folder "{folder}" ({connection.one_line(answer(error))})'
        advice = "Check imap.folder and imap.junk_folder"
        raise connection.failure(account, "imap", what, advice) from error
    return state


def _log_in(client: IMAPClient, account: Account, user: str, password: str) -> None:
    # imaplib's LOGIN takes only ASCII, and does not quote the user.
    simple = re.fullmatch(r"[\w@.+=/-]+", user, re.ASCII) and re.fullmatch(r"[ -~]*", password)
    try:
        if account.oauth:
            if not client.has_capability("AUTH=XOAUTH2"):
                raise connection.no_oauth(account, "imap")
            # A refusal is a second challenge and needs an empty reply, which `oauth2_login` omits.
            lines = iter([connection.xoauth2(account, password).encode()])
            client.sasl_login("XOAUTH2", lambda _challenge: next(lines, b""))
        elif simple and not client.has_capability("LOGINDISABLED"):
            client.login(user, password)
        elif client.has_capability("AUTH=PLAIN"):
            client.plain_login(user, password)
        elif simple:
            what = "takes no password on this connection"
            raise connection.failure(account, "imap", what, "Check imap.security and imap.port")
        else:
            what = "offers no login that allows special characters"
            raise connection.failure(account, "imap", what, "Check imap.user and imap.password")
    except LoginError as error:
        if isinstance(error.__context__, IMAPClientAbortError):
            what = "closed the connection during the login"
            advice = "If this lasts, check imap.user and imap.password"
            raise connection.failure(account, "imap", what, advice) from None
        raise connection.login_refused(account, "imap", answer(error), password) from None
