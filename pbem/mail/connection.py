"""What IMAP and SMTP connections share: the account, verified TLS, and messages for failures."""

import re
import socket
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pbem.errors import PbemError

ServerTable = Literal["imap", "smtp"]  # the table in pbem.toml that a message refers to

LOGIN_PAUSE = 600.0  # seconds

# OpenSSL's codes for a certificate that is not yet or no longer valid, or is another host's.
_OUT_OF_DATE = (9, 10)
_OTHER_HOST = (62, 64)
# IMAP's and SMTP's codes for a login that failed for a reason other than the password.
_TEMPORARY = re.compile(r"\[(UNAVAILABLE|INUSE|LIMIT|SERVERBUG)\]|^4\d\d ")


class MailError(PbemError):
    """The server is out of reach or refuses us. The message names the setting to check."""


class LoginRefused(MailError):
    """Trying again with the same secret will not help."""


class LoginLimiter:
    """Does not try a refused password again for a while, as providers lock such accounts."""

    def __init__(self) -> None:
        self._refused: tuple[str, float, str] | None = None

    @contextmanager
    def trying(self, secret: str) -> Iterator[None]:
        if self._refused:
            refused, at, message = self._refused
            if secret == refused and time.monotonic() - at < LOGIN_PAUSE:
                raise LoginRefused(message)
        try:
            yield
        except LoginRefused as error:
            self._refused = secret, time.monotonic(), str(error)
            raise


@dataclass(frozen=True)
class Account:
    host: str
    port: int
    security: Literal["tls", "starttls", "none"]
    user: str | None
    password: Callable[[], str]  # called at each login, as it may run a command
    ca_file: Path | None = None
    timeout: float = 30
    oauth: bool = False  # if true, `password` returns an access token
    login_limiter: LoginLimiter = field(default_factory=LoginLimiter, init=False, compare=False)


def tls_context(account: Account, table: ServerTable) -> ssl.SSLContext | None:
    if account.security == "none":
        return None
    try:
        return ssl.create_default_context(cafile=account.ca_file)
    except OSError as error:
        cause = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise MailError(
            f"Cannot use {account.ca_file}: {one_line(str(cause))}. Check {table}.ca_file."
        ) from error


def certificate_expiry(connection: object) -> datetime | None:
    """None without TLS."""
    certificate = connection.getpeercert() if isinstance(connection, ssl.SSLSocket) else None
    if not certificate:
        return None
    return datetime.fromtimestamp(ssl.cert_time_to_seconds(str(certificate["notAfter"])), UTC)


def xoauth2(account: Account, token: str) -> str:
    return f"user={account.user}\1auth=Bearer {token}\1\1"


def one_line(words: str | bytes) -> str:
    """A server's answer as one short line without control characters."""
    text = words.decode(errors="replace") if isinstance(words, bytes) else words
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:400].rstrip(".")


def failure(account: Account, table: ServerTable, what: str, advice: str) -> MailError:
    return MailError(f"The {table.upper()} server {account.host}:{account.port} {what}. {advice}.")


def no_starttls(account: Account, table: ServerTable) -> MailError:
    return failure(account, table, "offers no STARTTLS", f"Check {table}.security and {table}.port")


def no_oauth(account: Account, table: ServerTable) -> MailError:
    advice = f"Check {table}.auth, {table}.host and {table}.security"
    return failure(account, table, "offers no OAuth2 login", advice)


def login_refused(account: Account, table: ServerTable, answer: str, password: str) -> MailError:
    if password:  # some servers repeat the command that they refuse
        escaped = password.replace("\\", "\\\\").replace('"', '\\"')
        answer = answer.replace(escaped, "***").replace(password, "***")
    what = f"refused the login of {account.user} ({one_line(answer)})"
    advice = f"Check {table}.user and {table}.password"
    if account.oauth:
        advice = (
            f"Run `pbem login` again and sign in as {table}.user; if that does not help, "
            f"check that the mailbox allows {table.upper()}"
        )
    error = failure(account, table, what, advice)
    return error if _TEMPORARY.search(answer) else LoginRefused(str(error))


def broken(account: Account, table: ServerTable, error: BaseException) -> MailError:
    """The error that explains why a connection could not be made, or broke off."""
    if isinstance(error.__context__, TimeoutError):  # smtplib reports it as a closed connection
        error = error.__context__
    where = f"Check {table}.host, {table}.port and {table}.security"
    match error:
        case ssl.SSLCertVerificationError():
            what = f"has a certificate that cannot be trusted ({one_line(error.verify_message)})"
            if error.verify_code in _OTHER_HOST:
                advice = f"Check {table}.host"
            elif error.verify_code in _OUT_OF_DATE:
                advice = f"Check this computer's clock, {table}.host and {table}.ca_file"
            else:
                advice = f"Check {table}.ca_file"
        case ssl.SSLError():
            what = f"failed to speak TLS ({error.reason or one_line(str(error))})"
            advice = f"Check {table}.security and {table}.port"
        case socket.gaierror() | UnicodeError():
            what, advice = "was not found", f"Check {table}.host and the network"
        case ConnectionRefusedError():
            what, advice = "refused the connection", f"Check {table}.host and {table}.port"
        case TimeoutError():
            what, advice = f"did not answer within {account.timeout:g} seconds", where
        case _:
            what, advice = f"broke off or was not understood ({one_line(str(error))})", where
    return failure(account, table, what, advice)
