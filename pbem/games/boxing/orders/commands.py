"""The commands that take a line of their own: same again, away until, and talent."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice
from typing import Literal

from pbem.games.boxing.orders import lineups, words
from pbem.games.boxing.orders.boxer_names import STRANGER, Sender
from pbem.games.boxing.orders.model import TALENT_SLOT, Order, lineup_slot
from pbem.games.boxing.orders.refusals import advice, ask_for_numbers, question
from pbem.games.boxing.orders.sentences import sentence_of
from pbem.games.boxing.state import Boxer
from pbem.games.contract import Finding
from pbem.games.roster_values import tidy
from pbem.lines import Line
from pbem.parsing.dates import possible_dates
from pbem.parsing.names import fold
from pbem.text import Day, Text, _, one_of

_LONGEST_COMMAND = 160
_SPARE_COMMANDS = 50  # so many are read, in addition to one for each of his boxers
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
_POINTERS = words.DITTO | words.BACKWARDS
_DITTO = re.compile(rf"\b(?:{'|'.join(sorted(_POINTERS))})\b|\s-?\"-?$")
_BESIDE_DITTO = _POINTERS | words.PLAIN | words.ABOUT_SAME
_LONGEST_DITTO, _MOST_DITTOS = 80, 50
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


def recognised(lines: Sequence[Line], sender: Sender) -> list[Command]:
    short = ((line, fold(line.text)) for line in lines if 0 < len(line.text) <= _LONGEST_COMMAND)
    likely = (
        (line, text)
        for line, text in short
        if _SAME.search(text) or _AWAY.match(text) or _TALENT.match(text)
    )
    found = (_command(*pair, sender) for pair in islice(likely, len(sender.own) + _SPARE_COMMANDS))
    return [command for command in found if command]


def _command(line: Line, text: str, sender: Sender) -> Command | None:
    if away := _AWAY.fullmatch(text):
        return _away(line, away)
    # If a line-up is in the line or follows its colon, the words only introduce that line-up.
    if sum(map(str.isdigit, text)) > _MOST_DIGITS or (text.endswith(":") and text != "talent:"):
        return None
    if talent := _TALENT.fullmatch(line.text):
        return _talent(line, talent)
    if (same := _SAME.search(text)) and "?" not in text:
        return _same(line, text[: same.start()], text[same.end() :], sender)
    return None


def _same(line: Line, before: str, after: str, sender: Sender) -> Command | None:
    opening = sentence_of(before, sender)
    labelled = before.rstrip().endswith(":") and len(opening.rest) <= 2
    fits = (labelled or words.ABOUT_SAME.issuperset(opening.rest)) and words.ABOUT_SAME.issuperset(
        sentence_of(after, sender).rest
    )
    # "Thanks, as always" orders nothing, and "5, as last time" speaks of one round.
    if not fits or opening.says(words.GREETING | words.ROUND) or _POINTS_ALONE.fullmatch(before):
        return None
    return Command("same", line, f"{before} {after}")


def _away(line: Line, found: re.Match[str]) -> Command | None:
    when = found["date"]
    chat = len(when.split()) > _MOST_NAME_WORDS - 1 and not any(map(str.isdigit, when))
    # Automatic holiday replies have just these words in their subject.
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
    name = re.sub(r"(?<=\w{3})\.$", "", name)  # drops a full stop, but not that of "Jr."
    return Command("talent", line, tidy(name.strip("\"'„“”«»* ")))


def same_again(sender: Sender, command: Command, served: Set[int]) -> Iterator[Finding[Order]]:
    """Keeps the standing line-ups. The boxers in `served` have a new one in this mail instead."""
    lines = frozenset({command.line.number})
    sentence = sentence_of(command.argument, sender)
    names = sentence.found
    named = any(name.own for name in names)
    known = bool(names) or (words.ABOUT_SAME | words.PLAIN).issuperset(sentence.rest)
    meant = sender.meant(names, shared=True) if known else STRANGER
    if isinstance(meant, Text):
        yield question(lines, command.label, meant, named=named)
        return
    for boxer in meant:
        if boxer.id not in served:
            yield _kept(sender, command, boxer, named)


def _kept(sender: Sender, command: Command, boxer: Boxer, named: bool) -> Finding[Order]:
    lines = frozenset({command.line.number})
    filed = sender.round.orders.get(sender.player, {}).get(lineup_slot(boxer.id))
    ordered = filed.order.lineup if filed else None
    if not ordered and not boxer.standing:
        problem = _("{boxer} has no line-up yet that he could keep.", boxer=boxer.name)
        return question(lines, command.label, problem, ask_for_numbers(boxer), named=named)
    order = Order.same_again(boxer, ordered)
    return Finding(lines, command.label, {order.slot: order}, named=named)


def away_until(commands: Sequence[Command], today: date) -> Finding[Order]:
    lines = frozenset(command.line.number for command in commands)
    label = commands[0].label
    each = [
        possible_dates(c.argument, today, month_may_lead=c.english, ignoring=words.POLITE)
        for c in commands
    ]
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
    details = advice(_("Please write the date in full, like this:"), example)
    return question(lines, label, problem, details)


def talent_named(sender: Sender, commands: Sequence[Command]) -> Finding[Order]:
    lines = frozenset(command.line.number for command in commands)
    state, name = sender.round.state, commands[0].argument
    wanted = {
        fold(orders[TALENT_SLOT].order.name)
        for player, orders in sender.round.orders.items()
        if player != sender.player and TALENT_SLOT in orders
    }
    problem: Text | None
    if not state.may_name_talent(sender.player):
        problem = _("You have no talent to name, and no amateur who could bring you one.")
    elif len({fold(command.argument) for command in commands}) > 1:
        problem = _("You sent different names for your talent. Which one counts?")
    elif fold(name) in wanted:
        problem = _("Another manager has just chosen that name for his talent.")
    else:
        problem = state.talent_name_problem(sender.player, name)
    if problem:
        return Finding(lines, commands[0].label, problem=problem)
    order = Order.talent(name)
    return Finding(lines, commands[0].label, {order.slot: order})


def ditto_questions(
    sender: Sender, lines: Sequence[Line], findings: Sequence[Finding[Order]]
) -> list[Finding[Order]]:
    """Asks about "Kid 77: ditto", which may mean another boxer's numbers, or last time's."""
    taken = {number for finding in findings for number in finding.lines}
    served = {order.boxer for finding in findings for order in finding.orders.values()}
    short = (x for x in lines if len(x.text) <= _LONGEST_DITTO and x.number not in taken)
    questions = []
    for line in islice((x for x in short if _DITTO.search(fold(x.text))), _MOST_DITTOS):
        sentence = sentence_of(line.text, sender)
        wanting = [b for name in sentence.found for b in name.own if b.id not in served]
        if wanting and _BESIDE_DITTO.issuperset(sentence.rest):
            served.add(wanting[0].id)
            problem = _(
                "I cannot tell which numbers you mean for {boxer}. Please write them out.",
                boxer=wanting[0].name,
            )
            questions.append(question([line.number], lineups.LABEL, problem, named=True))
    return questions
