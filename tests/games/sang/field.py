"""A tournament without an office: orders are filed as the office would file them."""

from datetime import UTC, datetime, timedelta

from pbem.games.contract import Entry, Filed, Round
from pbem.games.dice import Dice
from pbem.games.sang.game import Sang
from pbem.games.sang.settings import Settings
from pbem.games.sang.state import Meeting
from pbem.lines import Line
from pbem.translation import Translator

ARMY = {"army": "Gauls", "ee": "80", "generals": "4", "allies": "1"}
WON = "RESULT: I won\nMy losses: 24 EE, 20 elements\nHis losses: 42 EE, 30 elements"
LOST = "RESULT: I lost\nMy losses: 42 EE, 30 elements\nHis losses: 24 EE, 20 elements"
DRAWN = "RESULT: draw\nMy losses: 16 EE, 10 elements\nHis losses: 24 EE, 20 elements"


class Field:
    """A player's ID is his name."""

    def __init__(self, *names, **settings):
        self.game = Sang(Settings(rules="200-pour-sang", **settings))
        self.state, self.orders, self.issue = self.game.new_state(), {}, 1
        self.now = datetime(2027, 1, 1, tzinfo=UTC)
        if names:
            self.join(*names)

    @classmethod
    def duel(cls, **settings):
        """Anne, in seat a, meets Bob Martin; Carl meets Dora."""
        field = cls("Anne", "Bob Martin", "Carl", "Dora", **settings)
        field.state.players["Bob Martin"].army_name = "Carthage"
        field.state.current.meetings = [
            Meeting(round=1, a="Anne", b="Bob Martin"),
            Meeting(round=1, a="Carl", b="Dora"),
        ]
        return field

    @property
    def round(self):
        return Round(self.issue, self.now + timedelta(days=14), self.state, self.orders)

    @property
    def dice(self):
        return Dice(bytes([self.issue % 256]) * 32)

    @property
    def pairs(self):
        return [(meeting.a, meeting.b) for meeting in self.state.current.pairings]

    def join(self, *names):
        self.game.enrol(self.state, [Entry(name, name, [ARMY]) for name in names])
        return self.game.begin(self.state, bytes([len(self.state.players)]) * 32)

    def read(self, player, text):
        lines = [Line(number, line) for number, line in enumerate(text.split("\n"), 1)]
        return self.game.claim(self.round, player, lines, self.now)

    def send(self, player, text, hours_later=1):
        self.now += timedelta(hours=hours_later)
        findings = self.read(player, text)
        for finding in findings:
            for slot, order in finding.orders.items():
                self.orders.setdefault(player, {})[slot] = Filed(order, self.now)
        return findings

    def rule(self, action, *values):
        [found] = [one for one in self.game.actions() if one.name == action]
        return Translator()(found.run(self.round, values))

    def concerns(self):
        return " ".join(map(Translator(), self.game.concerns(self.round, self.now)))

    def close(self, excused=frozenset()):
        outcome = self.game.resolve(self.round, self.dice, excused)
        self.state = self.game.state_type.model_validate(outcome.state.model_dump(mode="json"))
        self.orders, self.issue = {}, self.issue + 1
        return outcome


def totals(outcome):
    return {row["player"]: row["total"] for row in outcome.record["table"]}


def reasons(finding):
    items = [item for block in finding.details for item in getattr(block, "items", ())]
    return " ".join(map(Translator(), [finding.problem, *items]))
