"""`pbem init`."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from pbem.cli.common import show
from pbem.errors import PbemError

Text = str | None
Texts = list[str] | None


def _flag(metavar: str, help_: str) -> Any:
    return typer.Option(metavar=metavar, help=help_, show_default=False)


def init(
    context: typer.Context,
    address: Annotated[Text, _flag("MAIL", "A mailbox for the zine alone.")] = None,
    gm: Annotated[Texts, _flag("MAIL", "A GM's address. May be repeated.")] = None,
    provider: Annotated[Text, _flag("NAME", "If the address does not tell, as in gmail.")] = None,
    imap: Annotated[Text, _flag("HOST[:PORT]", "The server to read from.")] = None,
    smtp: Annotated[Text, _flag("HOST[:PORT]", "The server to send by.")] = None,
    user: Annotated[Text, _flag("NAME", "The login, if it is not the address.")] = None,
    ca_file: Annotated[Text, _flag("FILE", "A private certificate authority.")] = None,
    password_stdin: Annotated[
        bool,
        typer.Option("--password-stdin", help="Read the password, or Google's client secret."),
    ] = False,
    password_env: Annotated[Text, _flag("VARIABLE", "Where the password will be.")] = None,
    password_command: Annotated[Text, _flag("COMMAND", "What prints the password.")] = None,
    client_id: Annotated[Text, _flag("ID", "Log in by OAuth2, as this app.")] = None,
    title: Annotated[Text, _flag("TEXT", "The zine's name.")] = None,
    language: Annotated[Text, _flag("CODE", "de, en or fr.")] = None,
    timezone: Annotated[Text, _flag("ZONE", "As in Europe/Berlin.")] = None,
    first_deadline: Annotated[Text, _flag("TIME", 'As in "2027-01-08 20:00".')] = None,
    every: Annotated[Text, _flag("SPAN", 'As in "2 weeks".')] = None,
    game: Annotated[Texts, _flag("RULES", "A game to carry. May be repeated.")] = None,
    web: Annotated[bool, typer.Option("--web", help="Switch on the web desk.")] = False,
) -> None:
    """Write pbem.toml, from a few questions or from flags."""
    from pbem.settings.file import FILE_NAME
    from pbem.setup.interview import Interview

    path: Path = context.obj / FILE_NAME
    if os.path.lexists(path):
        raise PbemError(f"{path} exists already, and stays as it is. Edit it, or use --home.")
    flags = {
        name.replace("_", "-"): value if isinstance(value, str) else ",".join(value)
        for name, value in context.params.items()
        if isinstance(value, str) or (value and not isinstance(value, bool))
    }
    if web:
        flags["web"] = "yes"
    at_terminal = bool(sys.stdin and sys.stdin.isatty())
    if password_stdin:
        # Typed at a terminal, a plain line would be shown.
        line = _ask("Password", None, hidden=True) if at_terminal else sys.stdin.readline()
        flags["password-stdin"] = line.rstrip("\r\n")
    interview = Interview(flags, _ask if at_terminal and sys.stdout.isatty() else None, show)
    interview.run()
    interview.new.write(path)

    settings = interview.new.settings
    show(f"Wrote {path}, which only you can read.")
    if settings.web:
        show("The web desk's password is in it, under [web].")
    if interview.unanswered:
        show(f"Fill in: {', '.join(interview.unanswered)}.")
    steps = [*["login"] * bool(settings.oauth), "doctor", "import roster.csv", "run"]
    show("Next: " + ", then ".join(f"`pbem {step}`" for step in steps) + ".")


def _ask(question: str, default: str | None, *, hidden: bool) -> str:
    return str(typer.prompt(question, default, hide_input=hidden))
