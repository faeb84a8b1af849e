"""Makes an `Account` from the settings, with its password or its OAuth2 tokens."""

import os
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pbem.errors import SettingsError
from pbem.mail.connection import Account, MailError, ServerTable
from pbem.settings.model import PasswordTable, Server, Settings

# It lies beside pbem.toml and is not backed up, as an old token would be of no use.
TOKEN_FILE = "oauth.json"

PORTS = {
    "imap": {"tls": 993, "starttls": 143, "none": 143},
    "smtp": {"tls": 465, "starttls": 587, "none": 25},
}


class NoPassword(SettingsError, MailError):
    """A command reports it as wrong settings. A running zine treats it as an outage and retries."""


def account(settings: Settings, table: ServerTable, home: Path) -> Account:
    server: Server = getattr(settings, table)
    ca_file = home / server.ca_file.expanduser() if server.ca_file else None
    if ca_file and not ca_file.is_file():
        raise SettingsError(f"{table}.ca_file: there is no file {ca_file}.")
    secret: Callable[[], str] = partial(password, server, table, home)
    if server.password_env:
        secret()  # fail early, as a variable cannot be set in a running process
    if server.auth == "oauth" and settings.oauth:
        from pbem.mail.oauth import Tokens  # slow to import, and most zines do not need it

        secret = Tokens(settings.oauth, home / TOKEN_FILE).access_token
    return Account(
        host=server.host,
        port=server.port or PORTS[table][server.security],
        security=server.security,
        user=server.user,
        password=secret,
        ca_file=ca_file,
        timeout=server.timeout.length.total_seconds(),
        oauth=server.auth == "oauth",
    )


def password(keys: PasswordTable, table: str, home: Path) -> str:
    """Empty if the table gives none."""
    if keys.password_env:
        if keys.password_env not in os.environ:
            raise NoPassword(f"{table}.password_env: the variable {keys.password_env} is not set.")
        return os.environ[keys.password_env]
    if command := keys.password_command:
        try:
            done = subprocess.run(
                command,
                shell=isinstance(command, str),
                cwd=home,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                timeout=60,
            )
        except (OSError, ValueError, subprocess.TimeoutExpired) as error:
            raise NoPassword(f"{table}.password_command failed: {type(error).__name__}.") from None
        if done.returncode or not done.stdout.strip():
            raise NoPassword(f"{table}.password_command gave no password (exit {done.returncode}).")
        return done.stdout.split("\n")[0]
    return keys.password.get_secret_value() if keys.password else ""
