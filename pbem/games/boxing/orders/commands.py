"""The commands that take a line of their own: same again, away until, talent."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice
from typing import Literal

from pbem.document import Block, Paragraph, Specimen
from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.boxer_names import STRANGER, Corner, question
from pbem.games.boxing.orders.dates import possible_dates
from pbem.games.boxing.orders.faults import shown
from pbem.games.boxing.orders.mentions import Roster
from pbem.games.boxing.orders.model import TALENT_SLOT, Order, lineup_slot
from pbem.games.boxing.orders.phrases import phrase_of
from pbem.games.boxing.state import Boxer
from pbem.games.contract import Finding
from pbem.games.roster_values import tidy
from pbem.lines import Line
from pbem.parsing.names import fold
from pbem.text import Day, Text, _, one_of

_LONGEST_COMMAND = 160
_SPARE_COMMANDS = 50  # beyond one for each of his boxers
_SAME = re.compile(
    r"\b(?:(?:gleiche? |selbe |dasselbe |genau ?so )?(?:aufstellung )?wie (?:zuletzt|gehabt|bisher"
    r"|immer|vorher|(?:beim |das |im )?letzte[sn]? (?:mal|turnier))|unverandert"
    r"|same (?:line-?up )?(?:again|as (?:before|usual|last(?: time| tournament)?))|as before"
    r"|unchanged|comme (?:avant|d.habitude|la derniere fois|precedemment)|inchangee?)\b"
)
_AWAY = re.compile(
    r"\W*(?:im |on |en )?(?:(?:urlaub|abwesend)(?P<von>\W+(?:vom?|von|ab) .*?)?\W+bis"
    r"|(?P<english>away|holiday|vacation)(?P<from>\W+from .*?)?\W+(?:until|till?|through|to)"
    r"|(?:absente?|vacances)\W+(?P<du>du .*?)?(?:jusqu\W?(?:au|a)|au))(?![a-z])(?P<date>.*)"
)
_TALENT = re.compile(r"\W*(talent)\b(\s*[:=]|\s|$)(.*)", re.IGNORECASE)
_POINTS_ALONE = re.compile(rf"\d\d?(?: (?:{'|'.join(sorted(words.UNIT))}))?[^\w.)]*")
_MOST_NAME_WORDS = 4
_MOST_DIGITS = 9
_LABELS = {"same": _("same again"), "away": _("holiday"), "talent": _("talent's name")}


@dataclass(frozen=True)
class Command:
    kind: Literal["same", "away", "talent"]
    line: Line
    argument: str
    english: bool = False

    @property
    def label(self) -> Text:
        return _LABELS[self.kind]


def recognised(lines: Sequence[Line], roster: Roster) -> list[Command]:
    short = ((line, fold(line.text)) for line in lines if 0 < len(line.text) <= _LONGEST_COMMAND)
    likely = (
        (line, text)
        for line, text in short
        if _SAME.search(text) or _AWAY.match(text) or _TALENT.match(text)
    )
    found = (_command(*pair, roster) for pair in islice(likely, len(roster.own) + _SPARE_COMMANDS))
    return [command for command in found if command]


def _command(line: Line, text: str, roster: Roster) -> Command | None:
    if away := _AWAY.fullmatch(text):
        return _away(line, away)
    # With a line-up in it or after it, the line is a label.
    if sum(map(str.isdigit, text)) > _MOST_DIGITS or (text.endswith(":") and text != "talent:"):
        return None
    if talent := _TALENT.fullmatch(line.text):
        return _talent(line, talent)
    if (same := _SAME.search(text)) and "?" not in text:
        return _same(line, text[: same.start()], text[same.end() :], roster)
    return None


def _same(line: Line, before: str, after: str, roster: Roster) -> Command | None:
    opening = phrase_of(before, roster)
    labelled = before.rstrip().endswith(":") and len(opening.rest) <= 2
    fits = (labelled or words.ABOUT_SAME.issuperset(opening.rest)) and words.ABOUT_SAME.issuperset(
        phrase_of(after, roster).rest
    )
    # "Thanks, as always" orders nothing, and "5, as last time" speaks of one round.
    if not fits or opening.says(words.GREETING | words.ROUND) or _POINTS_ALONE.fullmatch(before):
        return None
    return Command("same", line, f"{before} {after}")


def _away(line: Line, found: re.Match[str]) -> Command | None:
    when = found["date"]
    chat = len(when.split()) > _MOST_NAME_WORDS - 1 and not any(map(str.isdigit, when))
    # Holiday notes put just these words in their subject.
    if chat or line.in_subject:
        return None
    later = found["von"] or found["from"] or found["du"]
    return Command("away", line, "" if later else when, english=bool(found["english"]))


def _talent(line: Line, found: re.Match[str]) -> Command | None:
    keyword, sign, name = found[1], found[2].strip(), found[3].strip()
    said = re.findall(r"\w+", fold(name))
    marked = bool(sign) or (keyword.isupper() and not name.isupper())
    sentence = (
        len(said) > _MOST_NAME_WORDS
        or not words.AFTER_A_NOUN.isdisjoint(said[:2])
        or name.endswith(("!", "?"))
        or "," in name
    )
    if sentence and not marked:
        return None
    name = re.sub(r"(?<=\w{3})\.$", "", name)  # a full stop, unlike that of "Jr."
    return Command("talent", line, tidy(name.strip("\"'„“”«»* ")))


def same_again(corner: Corner, command: Command, served: Set[int]) -> Iterator[Finding[Order]]:
    """`served` are the boxers with a line-up in this mail, which says more than this does."""
    lines = frozenset({command.line.number})
    phrase = phrase_of(command.argument, corner.roster)
    names = phrase.found
    named = any(name.own for name in names)
    known = bool(names) or (words.ABOUT_SAME | words.PLAIN).issuperset(phrase.rest)
    meant = corner.meant(names, shared=True) if known else STRANGER
    if isinstance(meant, Text):
        yield question(lines, command.label, meant, named=named)
        return
    for boxer in meant:
        if boxer.id not in served:
            yield _kept(corner, command, boxer, named)


def _kept(corner: Corner, command: Command, boxer: Boxer, named: bool) -> Finding[Order]:
    lines = frozenset({command.line.number})
    filed = corner.round.orders.get(corner.player, {}).get(lineup_slot(boxer.id))
    ordered = filed.order.lineup if filed else None
    if not ordered and not boxer.standing:
        problem = _("{boxer} has no line-up yet that he could keep.", boxer=boxer.name)
        details: list[Block] = [
            Paragraph(text=_("Please send all twelve numbers on one line, like this:")),
            Specimen(lines=[shown(boxer, ())]),
        ]
        return question(lines, command.label, problem, details, named=named)
    order = Order.same_again(boxer, ordered)
    return Finding(lines, command.label, {order.slot: order}, named=named)


def away_until(commands: Sequence[Command], today: date) -> Finding[Order]:
    lines = frozenset(command.line.number for command in commands)
    label = commands[0].label
    each = [possible_dates(c.argument, today, month_may_lead=c.english) for c in commands]
    days = sorted(set().union(*each))
    ahead = [day for day in days if day >= today]
    if not all(each):
        problem = _("I need just the last day of your absence, which begins at once.")
    elif not ahead:
        problem = _("{day} is in the past. Until when are you away?", day=Day(day=days[-1]))
    elif len(ahead) > 1:
        problem = _("Are you away until {days}?", days=one_of(Day(day=day) for day in ahead[:3]))
    else:
        order = Order.away(ahead[0])
        return Finding(lines, label, {order.slot: order})
    example = _("AWAY UNTIL {day}", day=Day(day=today + timedelta(weeks=3)))
    details: list[Block] = [
        Paragraph(text=_("Please write the date in full, like this:")),
        Specimen(lines=[example]),
    ]
    return question(lines, label, problem, details)


def talent_named(corner: Corner, commands: Sequence[Command]) -> Finding[Order]:
    lines = frozenset(command.line.number for command in commands)
    state, name = corner.round.state, commands[0].argument
    wanted = {
        fold(orders[TALENT_SLOT].order.name)
        for player, orders in corner.round.orders.items()
        if player != corner.player and TALENT_SLOT in orders
    }
    problem: Text | None
    if not state.may_name_talent(corner.player):
        problem = _("You have no talent to name, and no amateur who could bring you one.")
    elif len({fold(command.argument) for command in commands}) > 1:
        problem = _("You sent different names for your talent. Which one counts?")
    elif fold(name) in wanted:
        problem = _("Another manager has just chosen that name for his talent.")
    else:
        problem = state.talent_name_problem(corner.player, name)
    if problem:
        return Finding(lines, commands[0].label, problem=problem)
    order = Order.talent(name)
    return Finding(lines, commands[0].label, {order.slot: order})
