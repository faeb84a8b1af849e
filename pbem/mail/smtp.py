"""Handing mail to the SMTP server, one recipient at a time."""

import re
import smtplib
from collections.abc import Container
from contextlib import suppress
from datetime import datetime

from pbem.mail import link
from pbem.mail.account import Account, MailError
from pbem.mail.refusals import Stage, trouble_of
from pbem.mail.smtp_login import Reply, answer, connect

# Servers scan a mail before they accept it, and giving up too early would send it twice.
DATA_PATIENCE = 4
_SUCCESS = range(200, 300)


class Undeliverable(Exception):
    """This recipient or this message is refused. Other mail can go on."""

    def __init__(self, reason: str, permanent: bool) -> None:
        super().__init__(reason, permanent)
        self.reason = reason
        self.permanent = permanent

    def __str__(self) -> str:
        return self.reason


class SmtpSender:
    """Connects when first needed and keeps the connection. For one thread at a time."""

    def __init__(self, account: Account, hostname: str) -> None:
        self._account = account
        self._hostname = hostname
        self._smtp: smtplib.SMTP | None = None
        self._maybe_sent = False

    def send(self, sender: str, recipient: str, message: bytes) -> None:
        """Raises Undeliverable for this one mail, and MailError if all mail should wait."""
        if message.count(b"\n") != message.count(b"\r\n"):
            message = re.sub(rb"\r?\n", b"\r\n", message)
        if self._smtp is not None:
            try:
                return self._attempt(self._smtp, sender, recipient, message)
            except MailError:
                # It may have gone stale, or have carried as many mails as one connection may.
                if self._maybe_sent:
                    raise
        self._smtp = connect(self._account, self._hostname)
        return self._attempt(self._smtp, sender, recipient, message)

    def certificate_expiry(self) -> datetime | None:
        """Logs in to learn it. None without TLS."""
        self._smtp = self._smtp or connect(self._account, self._hostname)
        return link.certificate_expiry(self._smtp.sock)

    def close(self) -> None:
        if self._smtp is not None:
            with suppress(OSError):
                self._smtp.putcmd("QUIT")  # a dead server would keep us waiting for the answer
        self._drop()

    def _drop(self) -> None:
        if self._smtp is not None:
            self._smtp.close()
            self._smtp = None

    def _attempt(self, smtp: smtplib.SMTP, sender: str, recipient: str, message: bytes) -> None:
        self._maybe_sent = False
        try:
            self._transact(smtp, sender, recipient, message)
        except Undeliverable:
            try:
                smtp.rset()
            except OSError:
                self._drop()
            raise
        except BaseException as error:
            self._drop()
            if isinstance(error, OSError):
                raise link.broken(self._account, "smtp", error) from error
            raise

    def _transact(self, smtp: smtplib.SMTP, sender: str, recipient: str, message: bytes) -> None:
        utf8 = smtp.has_extn("smtputf8")
        source, target = _path(sender, utf8), _path(recipient, utf8)
        if source is None:
            raise MailError(f"The SMTP server cannot send from {sender!r}. Check zine.address.")
        if target is None:
            raise Undeliverable(f"The SMTP server cannot send to {recipient!r}.", permanent=True)
        options = f" SIZE={len(message)}" if smtp.has_extn("size") else ""
        if not message.isascii() and smtp.has_extn("8bitmime"):
            options += " BODY=8BITMIME"
        if not (source + target).isascii():
            options += " SMTPUTF8"
        smtp.command_encoding = "utf-8"
        self._announce(smtp, f"MAIL FROM:{source}{options}", f"RCPT TO:{target}")
        self._check("DATA", self._data(smtp, message))

    def _announce(self, smtp: smtplib.SMTP, mail: str, rcpt: str) -> None:
        """All that precedes the message: in one round trip, if the server allows (RFC 2920)."""
        steps: list[tuple[Stage, str]] = [("MAIL", mail), ("RCPT", rcpt), ("DATA", "DATA")]
        if together := smtp.has_extn("pipelining"):
            smtp.send("".join(f"{command}\r\n" for _stage, command in steps))
        while steps:
            stage, command = steps.pop(0)
            reply = smtp.getreply() if together else smtp.docmd(command)
            try:
                self._check(stage, reply, good=(354,) if stage == "DATA" else _SUCCESS)
            except Undeliverable:
                with suppress(OSError):
                    # A server that invites the message all the same would take RSET for its text.
                    if together and 354 in [smtp.getreply()[0] for _ in steps]:
                        smtp.close()
                raise

    def _data(self, smtp: smtplib.SMTP, message: bytes) -> Reply:
        """smtplib's own `data` spends more time on doubling dots than on sending."""
        assert smtp.sock
        smtp.sock.settimeout(DATA_PATIENCE * self._account.timeout)
        self._maybe_sent = True
        first = b"." if message.startswith(b".") else b""
        last = b".\r\n" if message.endswith(b"\r\n") else b"\r\n.\r\n"
        smtp.send(b"".join((first, message.replace(b"\n.", b"\n.."), last)))
        reply = smtp.getreply()
        self._maybe_sent = not 400 <= reply[0] < 600
        smtp.sock.settimeout(self._account.timeout)
        return reply

    def _check(self, stage: Stage, reply: Reply, good: Container[int] = _SUCCESS) -> None:
        code = reply[0]
        if code in good:
            return
        said = answer(reply)
        if not 400 <= code < 600:
            raise smtplib.SMTPException(said)
        trouble = trouble_of(stage, said, logged_in=bool(self._account.user))
        if trouble is None:
            raise Undeliverable(said, permanent=code >= 500)
        what, advice = trouble.value
        raise link.failure(self._account, "smtp", f"{what} ({said})", advice)


def _path(address: str, utf8: bool) -> str | None:
    """The address as the envelope takes it, or None if this server cannot be given it."""
    name, at, domain = address.rpartition("@")
    if not address.isprintable() or re.search("[<>]", address) or not (utf8 or name.isascii()):
        return None
    # Python's IDNA is the old one, which would turn ß into ss: another domain.
    domain = ".".join(
        label if label.isascii() else "xn--" + label.lower().encode("punycode").decode()
        for label in domain.split(".")
    )
    return f"<{name}{at}{domain}>"
