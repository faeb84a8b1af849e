"""`pbem read`: how mail files would be read, for a manager of the given boxers."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pbem.cli.common import AsJson, read_file, show, show_json
from pbem.errors import Refused, SettingsError

if TYPE_CHECKING:
    from pbem.office.interpret.understanding import Understanding
    from pbem.office.zine.running_game import RunningGame
    from pbem.reading.mail import Mail

PLAYER = "m1"


def read(
    files: Annotated[list[Path], typer.Argument(help="Mails, as .eml files.")],
    boxer: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="One of the sender's boxers.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show how mail files would be read, for a sender with boxers at strength 70."""
    from pbem.office.interpret.understanding import Understanding, understand
    from pbem.reading import read_mail
    from pbem.reading.mail import Kind
    from pbem.translation import Translator

    now, english = datetime.now(UTC), Translator()
    game = rehearsed(boxer or ["Boxer"], now)
    for path in files:
        mail = read_mail(read_file(path))
        understood = Understanding()
        if mail.kind == Kind.PERSONAL:
            game.state.managers[PLAYER].name = mail.sender_name
            understood = understand(mail, now, [game], PLAYER)
        facts = {
            "file": str(path),
            "kind": mail.kind,
            "sender": mail.sender,
            "lineups": lineups_in(game, understood),
            "press": understood.press,
            "commands": [f"{c.name} {c.argument}".strip() for c in understood.commands],
            "problems": [english(problem) for problem in understood.problems],
            "failed_recipients": mail.failed_recipients,
        }
        if as_json:
            show_json(facts)
        else:
            _explain(mail, understood, facts)


def rehearsed(boxers: list[str], now: datetime) -> "RunningGame":
    from pbem.games.boxing.game import Boxing
    from pbem.games.boxing.settings import Settings
    from pbem.games.contract import Entry
    from pbem.office.zine.running_game import without_zine

    rules = Boxing(Settings(rules="boxing", boxers_per_manager=len(boxers)))
    game = without_zine("boxen", rules, now)
    try:
        game.rules.enrol(game.state, [Entry(PLAYER, "Manager", [{"boxer": b} for b in boxers])])
    except Refused as refusal:
        raise SettingsError(f"--boxer: {refusal}") from None
    return game


def lineups_in(game: "RunningGame", understood: "Understanding") -> dict[str, list[int]]:
    names = {boxer.id: boxer.name for boxer in game.state.managers[PLAYER].boxers}
    orders = (order for claim in understood.claims for order in claim.finding.orders.values())
    return {names[order.boxer]: list(order.lineup) for order in orders if order.kind == "lineup"}


def _explain(mail: "Mail", understood: "Understanding", facts: dict[str, Any]) -> None:
    from pbem.lines import Origin
    from pbem.rendering.text.layout import pad
    from pbem.translation import Translator

    why = f" ({mail.reason})" if mail.reason else ""
    show(f"{facts['file']}: {mail.kind} mail from {mail.sender or 'nobody'}{why}\n")
    english = Translator()
    for line in mail.lines:
        plain = "chat" if line.origin == Origin.NEW and mail.kind == "personal" else line.origin
        label = english(understood.labels.get(line.number, str(plain))) if line.text.strip() else ""
        show(f"  {pad(label, 28)} | {'Subject: ' * line.in_subject}{line.text}".rstrip())
    results = [
        *(
            f"Line-up for {name}: {' '.join(map(str, values))}"
            for name, values in facts["lineups"].items()
        ),
        *(f"Press: {text}" for text in facts["press"]),
        *(f"Command: {command}" for command in facts["commands"]),
        *(f"Problem: {problem}" for problem in facts["problems"]),
        *(f"Undelivered: {address}" for address in facts["failed_recipients"]),
    ]
    show("\n" + "\n".join(results or ([] if understood.claims else ["No order."])) + "\n")
