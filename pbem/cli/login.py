"""`pbem login`."""

from contextlib import closing, suppress
from importlib import import_module

import typer

from pbem.cli.common import complain, show
from pbem.errors import SettingsError


def login(context: typer.Context) -> None:
    """Let the zine into a Microsoft or Google mailbox, by OAuth2. Needs no browser here."""
    from pbem.mail.credentials import TOKEN_FILE, account
    from pbem.mail.imap import Inbox
    from pbem.mail.oauth import REDIRECT, Tokens, WrongAddress
    from pbem.settings.file import load_settings

    home = context.obj
    settings, _games = load_settings(home)
    users = [server.user for server in (settings.imap, settings.smtp) if server.auth == "oauth"]
    if not (settings.oauth and users):
        raise SettingsError(
            'This zine logs in with a password. For OAuth2, set auth = "oauth" under [imap] and '
            "[smtp], and add an [oauth] table."
        )
    url, finish = Tokens(settings.oauth, home / TOKEN_FILE).consent(str(users[0]))
    show(f"1. Open this in a browser on any device, and sign in as {users[0]}:\n\n{url}\n")
    show(f"2. The browser ends at {REDIRECT}/… and finds no page there. That is as it should be.")
    with suppress(ImportError):
        import_module("readline")  # without it, some terminals cut a line at 1,024 characters
    while True:
        try:
            finish(typer.prompt("3. Paste the whole address from its address bar"))
            break
        except WrongAddress as error:
            complain(error)
    # The provider gives a token for whoever signed in, which may have been the GM himself.
    with closing(Inbox(account(settings, "imap", home))) as inbox:
        inbox.folders()
    show("Logged in. The zine renews its access by itself; `pbem doctor` checks the rest.")
