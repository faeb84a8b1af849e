"""Joining a game by mail."""

from itertools import zip_longest

from pbem.document import Block, Specimen
from pbem.errors import Refused
from pbem.letter import LetterKind
from pbem.office.interpret.columns import MANAGER, columns_of, spellings
from pbem.office.interpret.commands import Command
from pbem.office.interpret.incoming import Incoming
from pbem.office.people import members
from pbem.office.zine import Application, RunningGame, Transaction, say
from pbem.parsing.forms import read_form
from pbem.text import Words, _, all_of

MAX_APPLICATIONS = 200


def form(tx: Transaction, game: RunningGame) -> Block:
    keyword = _("JOIN {game}", game=game.id) if len(tx.games) > 1 else _("JOIN")
    asked = [column for column in columns_of(game.rules) if column.by_mail]
    return Specimen(lines=[keyword, *(_("{field}: …", field=column.label) for column in asked)])


def forms(tx: Transaction, games: list[RunningGame]) -> list[Block]:
    advice = _("To join, reply with these lines filled in, without the sign before them:")
    return [*say(advice), *(form(tx, game) for game in games)]


def apply(tx: Transaction, address: str, incoming: Incoming, command: Command) -> list[Block]:
    """For a sender who is known to own the address."""
    member = tx.members.at(address)
    games = [
        game for game in tx.games.values() if not command.argument or command.argument in game.names
    ]
    games = [game for game in games if not (member and game.plays(member.id))]
    if not games:
        return say(_("You play there already."))
    if len(games) > 1:
        return [*say(_("Which game would you like to join?")), *forms(tx, games)]
    game = games[0]
    try:
        name, rows = _filled_in(game, incoming, member.name if member else "")
        application = Application(
            game=game.id,
            address=address,
            name=name,
            language=command.language,
            rows=rows,
            admitted=tx.settings.zine.joining == "open",
        )
        _lodge(tx, game, application)
    except Refused as refusal:
        return [*say(refusal.reason), *forms(tx, games)]
    return say(members.news_of(tx, application))


def _filled_in(
    game: RunningGame, incoming: Incoming, known_name: str
) -> tuple[str, list[dict[str, str]]]:
    columns = [column for column in columns_of(game.rules) if column.by_mail]
    given = read_form(incoming.new_lines, spellings(columns))
    names = given.pop(MANAGER.key)
    name = members.checked_name(known_name or next(iter(names), incoming.mail.sender_name))
    columns.remove(MANAGER)
    if lacking := [column.label for column in columns if column.required and not given[column.key]]:
        raise Refused(_("This is missing in your application: {fields}.", fields=all_of(lacking)))
    if doubled := [c.label for c in columns if not c.repeats and len(given[c.key]) > 1]:
        raise Refused(_("Please give only one of each: {fields}.", fields=all_of(doubled)))
    shared = {c.key: given[c.key][0] for c in columns if not c.repeats and given[c.key]}
    repeating = [column.key for column in columns if column.repeats]
    rows = [
        shared | {key: value for key, value in zip(repeating, values, strict=True) if value}
        for values in zip_longest(*(given[key] for key in repeating))
    ]
    return name, rows or [shared]


def _lodge(tx: Transaction, game: RunningGame, application: Application) -> None:
    try:
        members.check_applications(tx, game, [application])
    except members.BadApplication as bad:
        if not bad.full:
            raise
    waiting = tx.state.applications
    earlier = [
        index
        for index, other in enumerate(waiting)
        if (other.game, other.address) == (game.id, application.address)
    ]
    if earlier:
        application.admitted |= waiting[earlier[0]].admitted
        waiting[earlier[0]] = application  # a correction keeps its place in the queue
    elif len(waiting) >= MAX_APPLICATIONS:
        raise Refused(_("The waiting list is full. Please try again later."))
    else:
        waiting.append(application)
    facts = ", ".join(dict.fromkeys(value for row in application.rows for value in row.values()))
    body = say(
        _(
            "{name} ({address}) applies for {game}: {facts}",
            name=application.name,
            address=application.address,
            game=game.title,
            facts=facts,
        )
    )
    if not application.admitted:
        decisions: list[Words] = [
            _("ADMIT {who}", who=application.address),
            _("REJECT {who}", who=application.address),
        ]
        body += [*say(_("Reply with one of these commands:")), Specimen(lines=decisions)]
    tx.tell_gms(LetterKind.APPLICATION, _("An application"), body)
    members.seat_admitted(tx)
