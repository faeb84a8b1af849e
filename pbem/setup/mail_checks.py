"""The doctor's visit to the mail servers: logins, certificates, the clock and a test mail."""

import re
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime

from pbem.errors import PbemError
from pbem.mail.account import LoginRefused
from pbem.mail.credentials import account
from pbem.mail.imap import Folder, Inbox, Position
from pbem.mail.link import Table
from pbem.mail.smtp import SmtpSender, Undeliverable
from pbem.marks import OWN_HEADER
from pbem.office.zine.health import CLOCK_TOLERANCE
from pbem.office.zine.transaction import Zine
from pbem.settings.model import Server
from pbem.setup.findings import Finding
from pbem.setup.providers import provider_at

EXPIRES_SOON = timedelta(days=14)
LOOK_EVERY = 0.5  # seconds
_EVER = datetime.min.replace(tzinfo=UTC)
_EXAMPLE = re.compile(r"(.*\.)?example\.(org|net|com)")


def check_mail(zine: Zine, patience: float) -> Iterator[Finding]:
    settings = zine.settings
    inbox, courier = None, None
    with ExitStack() as stack:
        try:
            _check_filled_in("imap", settings.imap)
            imap = account(settings, "imap", zine.home)
            opened = Inbox(imap, settings.imap.folder, settings.imap.junk_folder)
            expiry = stack.enter_context(closing(opened)).certificate_expiry()
            ends = {folder: opened.end(folder.name) for folder in opened.folders()}
        except PbemError as error:
            yield _failure("imap", settings.imap, error)
        else:
            inbox = opened
            yield from _reached(zine, "imap", expiry)
            yield _folders(settings.imap.junk_folder, list(ends))
        try:
            _check_filled_in("smtp", settings.smtp)
            smtp = account(settings, "smtp", zine.home)
            connected = SmtpSender(smtp, settings.zine.address.rpartition("@")[2])
            expiry = stack.enter_context(closing(connected)).certificate_expiry()
        except PbemError as error:
            yield _failure("smtp", settings.smtp, error)
        else:
            courier = connected
            yield from _reached(zine, "smtp", expiry)
        yield _clock(zine, inbox) if inbox else Finding("Clock", "skip", "It needs IMAP.")
        if inbox and courier:
            yield _test_mail(zine, inbox, courier, ends, patience)
        else:
            yield Finding("Test mail", "skip", "It needs IMAP and SMTP.")


def _check_filled_in(table: Table, server: Server) -> None:
    if _EXAMPLE.fullmatch(server.host):
        raise PbemError(f"{table}.host is still the example. Fill in your provider's server.")


def _failure(table: Table, server: Server, error: PbemError) -> Finding:
    provider = provider_at(server.host)
    hints = provider.pitfalls if provider and isinstance(error, LoginRefused) else ()
    return Finding(table.upper(), "FAIL", " ".join([str(error), *hints]))


def _reached(zine: Zine, table: Table, expiry: datetime | None) -> Iterator[Finding]:
    server: Server = getattr(zine.settings, table)
    how = f"Logged in as {server.user}" if server.user else "Connected without a login"
    yield Finding(table.upper(), "ok", f"{how} at {server.host}.")
    if expiry:
        soon = expiry - zine.clock() < EXPIRES_SOON
        text = f"That of {table}.host is trusted, and valid until {expiry.date()}."
        advice = " Whoever runs the server must renew it, or the zine stops then."
        yield Finding("Certificate", "warn" if soon else "ok", text + advice * soon)


def _folders(named_junk: str | None, folders: list[Folder]) -> Finding:
    names = " and ".join(f'"{folder.name}"' for folder in folders)
    if named_junk and named_junk.casefold() != folders[-1].name.casefold():
        text = f'There is no folder "{named_junk}", so the zine reads {names}.'
        return Finding("Folders", "warn", f"{text} Check imap.junk_folder.")
    if len(folders) == 1:
        text = f"The zine reads {names}. If there is a junk folder, name it in imap.junk_folder."
        return Finding("Folders", "ok", text)
    return Finding("Folders", "ok", f"The zine reads {names}.")


def _clock(zine: Zine, inbox: Inbox) -> Finding:
    try:
        offset = inbox.server_time() - zine.clock()
    except PbemError as error:
        return Finding("Clock", "FAIL", f"No round closes without the server's time. {error}")
    if abs(offset) <= CLOCK_TOLERANCE:
        return Finding("Clock", "ok", f"{abs(offset).seconds} s from the mail server's.")
    side = "behind" if offset > timedelta() else "ahead of"
    return Finding(
        "Clock",
        "FAIL",
        f"This computer is {round(abs(offset) / timedelta(minutes=1))} minutes {side} the mail "
        "server, so no round would close. Set its clock, as with `timedatectl set-ntp true`.",
    )


def _test_mail(
    zine: Zine, inbox: Inbox, courier: SmtpSender, ends: dict[Folder, Position], patience: float
) -> Finding:
    address, token = zine.settings.zine.address, secrets.token_hex(8)
    try:
        courier.send(address, address, _letter(address, token, zine.clock()))
        folder = _wait_for(token, inbox, ends, patience)
    except Undeliverable as refusal:
        text = f"The SMTP server refuses mail to {address} ({refusal}). Check zine.address."
        return Finding("Test mail", "FAIL", text)
    except PbemError as error:
        return Finding("Test mail", "FAIL", str(error))
    if folder is None:
        text = (
            f"It was sent to {address}, but had not come after {patience:g} s. Check that this is "
            "the mailbox of imap.user, and that no filter or forwarding takes mail out of "
            "imap.folder. For a slow server, use --wait."
        )
        return Finding("Test mail", "FAIL", text)
    if folder.junk:
        text = (
            f'It landed in "{folder.name}". The zine looks there too, but its mail may be taken '
            "for spam elsewhere. Check that smtp.host may send for zine.address (SPF, DKIM)."
        )
        return Finding("Test mail", "warn", text)
    return Finding("Test mail", "ok", f'Sent to {address}, and found in "{folder.name}".')


def _letter(address: str, token: str, now: datetime) -> bytes:
    mail = EmailMessage()
    mail["From"] = mail["To"] = address
    mail["Subject"] = f"pbem doctor {token}"
    mail["Date"] = format_datetime(now)
    mail["Message-ID"] = f"<{token}@{address.rpartition('@')[2]}>"
    mail["Auto-Submitted"] = "auto-generated"
    mail[OWN_HEADER] = "1"
    mail.set_content("The zine can send and read mail. This test is safe to delete.")
    return mail.as_bytes()


def _wait_for(
    token: str, inbox: Inbox, ends: dict[Folder, Position], patience: float
) -> Folder | None:
    limit = time.monotonic() + patience
    while True:
        for folder in ends:
            # Headers alone: a bounce repeats the token too, but in its body.
            for batch in inbox.fetch(folder.name, ends[folder], since=_EVER, max_bytes=0):
                ends[folder] = batch.position
                if any(_is_test(arrival.raw, token) for arrival in batch.arrivals):
                    return folder
        if time.monotonic() >= limit:
            return None
        time.sleep(LOOK_EVERY)


def _is_test(headers: bytes, token: str) -> bool:
    return token.encode() in headers and OWN_HEADER.lower().encode() in headers.lower()
