"""What a person's mail says. Nothing is changed here, and nobody is believed yet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from pbem.games.contract import PlayerId
from pbem.lines import Line, Origin
from pbem.office.interpret import obstacles
from pbem.office.interpret.claims import Claim, claim_lines
from pbem.office.interpret.commands import Command, parse_answer, parse_command
from pbem.office.interpret.press import MAX_PRESS, find_press
from pbem.office.zine.running_game import RunningGame
from pbem.parsing.keywords import bare
from pbem.reading.mail import Mail
from pbem.text import Words, _

MAX_COMMANDS = 20
MAX_LINES = 30_000  # 1 MB of prose has half as many. Other mail waits while they are read


@dataclass(frozen=True)
class Message:
    """`TO name:` and its text."""

    name: str  # as typed
    to: tuple[PlayerId, ...]  # those whom the name fits; with several, he is asked
    text: str


@dataclass
class Understanding:
    commands: list[Command] = field(default_factory=list)
    press: list[str] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    troubles: list[Words] = field(default_factory=list)  # the office's refusals and questions
    stray_order: bool = False
    unreadable: bool = False
    answer: bool | None = None  # it begins by saying yes, or no
    messages: list[Message] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # the passages of new text that nothing took
    unused: list[str] = field(default_factory=list)  # the names of attachments that were not read
    labels: dict[int, Words] = field(default_factory=dict)  # what each line was taken for

    @property
    def has_command(self) -> bool:
        return bool(self.labels)

    @property
    def problems(self) -> list[Words]:
        asked = [claim.finding.problem for claim in self.claims if claim.finding.problem]
        return [*asked, *self.troubles]

    def asks_for(self, *names: str) -> bool:
        return any(command.name in names for command in self.commands)

    def tries(self, games: Sequence[RunningGame]) -> list[str]:
        """The games in which it tries to order, with or without success."""
        if self.unreadable or self.stray_order:
            return [game.id for game in games]
        trying = (c for c in self.claims if c.finding.orders or c.finding.tried)
        return list(dict.fromkeys(game.id for claim in trying for game in claim.games))


def understand(
    mail: Mail,
    arrived: datetime,
    games: Sequence[RunningGame],
    player: PlayerId | None,
    *,
    asked: bool = False,
    members_called: Callable[[str], tuple[PlayerId, ...]] = lambda _name: (),
) -> Understanding:
    """`asked` says that the mail replies to a question of ours, so that a yes is understood."""
    result = Understanding()
    names = {name for game in games for name in game.names}
    own = [game for game in games if player in game.players]
    lines = _within_reach(result, mail.lines)
    _read_press(result, lines, partial(_is_order, own, player or "", arrived))
    rest = []
    for line in lines:
        if line.number in result.labels or line.origin not in (Origin.NEW, Origin.OLD):
            continue
        command = parse_command(line.text, names) if line.origin == Origin.NEW else None
        if command is None:
            rest.append(line)
            continue
        result.labels[line.number] = _("the command {name}", name=command.name)
        if command not in result.commands and len(result.commands) < MAX_COMMANDS:
            result.commands.append(command)
    result.answer = _answer(rest)
    if player:
        quoted = [line for line in lines if line.origin == Origin.QUOTED][:MAX_LINES]
        result.claims = claim_lines(own, player, rest, arrived, quoted)
    for claim in result.claims:
        result.labels |= dict.fromkeys(claim.finding.lines, claim.finding.label)
    readable = result.has_command or result.answer is not None
    blocking = [o for o in mail.obstacles if not (readable and o in obstacles.HARMLESS)]
    result.troubles += map(obstacles.explain, blocking)
    result.unreadable |= bool(blocking)
    return result


def _within_reach(result: Understanding, lines: Sequence[Line]) -> Sequence[Line]:
    """Of a flood of short lines, the beginning and the end."""
    open_ = [n for n, line in enumerate(lines) if line.origin in (Origin.NEW, Origin.OLD)]
    if len(open_) <= MAX_LINES:
        return lines
    result.troubles.append(
        _("Your mail has so many lines that only its beginning and its end were read.")
    )
    result.unreadable = True
    return [*lines[: open_[MAX_LINES // 2]], *lines[open_[-MAX_LINES // 2] :]]


def _answer(lines: Sequence[Line]) -> bool | None:
    """A greeting may come first."""
    written = [line.text for line in lines if line.origin == Origin.NEW and not line.in_subject]
    answers = map(parse_answer, list(filter(bare, written))[:3])
    return next((answer for answer in answers if answer is not None), None)


def _is_order(games: Sequence[RunningGame], player: PlayerId, arrived: datetime, text: str) -> bool:
    """For a line of press. A game's keyword is an order there only in capitals."""
    if any(game.rules.looks_like_order(text) for game in games):
        return True
    words = text.split()
    if not (0 < len(words) <= 5 and words[0].isupper()):
        return False
    claims = claim_lines(games, player, [Line(1, text)], arrived)
    return any(claim.finding.orders or claim.finding.tried for claim in claims)


def _read_press(
    result: Understanding, lines: Sequence[Line], is_order: Callable[[str], bool]
) -> None:
    too_long = False
    for found in find_press(lines, is_order):
        result.labels |= dict.fromkeys(found.lines, _("press"))
        result.labels |= dict.fromkeys(found.strays, _("an order inside press"))
        result.stray_order |= bool(found.strays)
        if sum(map(len, result.press)) + len(found.text) > MAX_PRESS:
            too_long = True
        elif found.text and found.text not in result.press:
            result.press.append(found.text)
    if result.stray_order:
        result.troubles.append(
            _(
                "A line in your press looks like an order. It will not be printed, and it does "
                "not count either. If it is your order, please send it again, apart from the press."
            )
        )
    if too_long:
        result.troubles.append(press_too_long())


def press_too_long() -> Words:
    return _(
        "There is room for {most} characters of your press in an issue, and this would be more. "
        "Please send it shorter.",
        most=MAX_PRESS,
    )
