"""A small stand-in for the office: it files orders and closes rounds through the contract."""

import hashlib
import json
from datetime import UTC, datetime, timedelta

from pbem.document import Bullets, Callout, Extra, Heading, Paragraph
from pbem.games.boxing.game import Boxing
from pbem.games.boxing.lineup import VALUES
from pbem.games.boxing.orders.model import Order
from pbem.games.boxing.settings import Settings
from pbem.games.boxing.state import State
from pbem.games.contract import Entry, Filed, Round
from pbem.games.dice import Dice
from pbem.translation import Translator

PLAIN = (8, 5, 4, 8, 10, 3, 5, 7, 6, 4, 6, 4)
OTHER = (4, 6, 4, 6, 7, 5, 3, 10, 8, 4, 5, 8)


def random_lineup(random, strength=70):
    while True:
        values = tuple(random.sample([*VALUES] * 3, 12))
        if sum(values) <= strength:
            return values


def of_kind(kind, blocks):
    """Also those within extras."""
    found = []
    for block in blocks:
        found += [block] if isinstance(block, kind) else []
        found += of_kind(kind, block.blocks) if isinstance(block, Extra) else []
    return found


def prose(blocks, language="en"):
    say = Translator(language)
    texts = [block.text for block in of_kind(Heading | Paragraph, blocks)]
    texts += [item for block in of_kind(Bullets | Callout, blocks) for item in block.items]
    return "\n".join(map(say, texts))


class Ring:
    def __init__(self, managers=0, seed=0, **settings):
        self.game = Boxing(Settings(rules="boxing", **settings))
        self.state = self.game.new_state()
        self.seed = seed
        self.issue = 1
        self.orders = {}
        for n in range(1, managers + 1):
            self.join(f"p{n}", f"Boxer {n}")

    @property
    def round(self):
        deadline = datetime(2027, 1, 8, 20, tzinfo=UTC) + timedelta(weeks=self.issue - 1)
        return Round(self.issue, deadline, self.state, self.orders)

    @property
    def dice(self):
        return Dice(hashlib.sha256(f"{self.seed} {self.issue}".encode()).digest()).within("boxen")

    def join(self, player, *boxers, **columns):
        rows = [{"boxer": boxer, **columns} for boxer in boxers]
        self.game.enrol(self.state, [Entry(player, player.upper(), rows)])

    def boxer(self, name):
        stable = self.state.managers[self.state.owners()[name]].boxers
        return next(boxer for boxer in stable if boxer.name == name)

    def file(self, player, order):
        arrived = self.round.deadline - timedelta(days=1, seconds=-len(self.orders))
        self.orders.setdefault(player, {})[order.slot] = Filed(order, arrived)

    def line_up(self, name, lineup=PLAIN):
        self.file(self.state.owners()[name], Order.line_up(self.boxer(name), lineup))

    def draft(self, excused=()):
        return self.game.resolve(self.round, self.dice, frozenset(excused))

    def close(self, excused=()):
        """Stores the state as the office does, and insists that the record verifies."""
        outcome = self.draft(excused)
        published = json.loads(json.dumps(outcome.record, sort_keys=True))
        assert Boxing.replay(published, self.dice) == published
        self.state = State.model_validate_json(outcome.state.model_dump_json())
        self.issue, self.orders = self.issue + 1, {}
        return outcome

    def play(self, rounds=1, silent=()):
        """Everybody but the silent is excused."""
        for _ in range(rounds):
            outcome = self.close(excused=set(self.state.managers) - set(silent))
        return outcome

    def win_season(self, name):
        self.boxer(name).points = 10_000
        return self.play(self.game.settings.tournaments_per_season - self.state.held)
