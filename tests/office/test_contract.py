"""A second game, known only here, runs from order to issue."""

import json
import re

import pytest
from pydantic import BaseModel

from pbem.document import Paragraph, Table
from pbem.errors import PbemError
from pbem.games.contract import Finding, Game, GameSettings, Notice, Outcome
from pbem.games.registry import GAMES
from pbem.games.verify import parse_record, verify
from pbem.letter import LetterKind
from tests.games.records.forging import checked
from tests.harness import ERNA, FIRST, UWE, typed
from tests.messages import Message


class Settings(GameSettings, frozen=True):
    sides: int = 6


class Scores(BaseModel):
    points: dict[str, int] = {}
    names: dict[str, str] = {}


class Guess(BaseModel):
    number: int


def played(guesses, sides, dice):
    roll = dice.roll(sides, "roll")
    winners = [name for name, number in guesses.items() if number == roll]
    return {"guesses": guesses, "sides": sides, "roll": roll, "winners": winners}


class Guessing(Game[Settings, Scores, Guess]):
    name = "Guess the die"
    settings_type, state_type, order_type = Settings, Scores, Guess

    def new_state(self):
        return Scores()

    def enrol(self, state, entries):
        state.names |= {entry.player: entry.name for entry in entries}

    def leave(self, state, player):
        del state.names[player]

    def players(self, state):
        return dict.fromkeys(state.names, True)

    def claim(self, round_, player, lines, arrived):
        return [
            Finding(frozenset([line.number]), "a guess", {"guess": Guess(number=line.text[6:])})
            for line in lines
            if line.origin == "new" and self.looks_like_order(line.text)
        ]

    def looks_like_order(self, text):
        return bool(re.fullmatch(r"GUESS \d", text))

    def describe(self, round_, player, order):
        return [Paragraph(text=f"You guess {order.number}.")]

    def notices(self, round_, player, order):
        news = [Paragraph(text=f"{round_.state.names[player]} has guessed.")]
        return [Notice(other, "A guess", news) for other in round_.state.names if other != player]

    def owed(self, round_, player):
        return ["A guess"] if self.misses(round_, player) else []

    def misses(self, round_, player):
        return player not in round_.orders

    def resolve(self, round_, dice, excused):
        state = round_.state.model_copy(deep=True)
        guesses = {
            state.names[p]: slots["guess"].order.number for p, slots in round_.orders.items()
        }
        record = played(guesses, self.settings.sides, dice)
        for name in record["winners"]:
            state.points[name] = state.points.get(name, 0) + 1
        table = Table(head=["Seer", "Points"], rows=[list(row) for row in state.points.items()])
        nmrs = [p for p in state.names if self.misses(round_, p) and p not in excused]
        return Outcome(
            state, record, [Paragraph(text=f"The die shows {record['roll']}."), table], nmrs
        )

    def carry_over(self, state, player, order):
        return order

    @classmethod
    def replay(cls, record, dice):
        return played(record["guesses"], record["sides"], dice)

    def status(self, state):
        return {"points": state.points}

    def player_status(self, round_, player, *, reveal):
        return {"ordered": player in round_.orders}

    def _nothing(self, *_):
        return []

    standing = pardon = profile = how_to_order = commands = rules = _nothing


def test_a_game_that_the_office_has_never_heard_of(harness, monkeypatch):
    monkeypatch.setitem(GAMES, "guessing", Guessing)
    harness.configure("games.die", rules="guessing", sides=1)
    harness.start().enrol(f"email,manager\n{UWE},Uwe\n{ERNA},Erna\n", "die")
    receipt = harness.ask(UWE, f"GUESS 1\n\n{typed(FIRST)}")
    assert "You guess 1." in receipt and harness.order(UWE) == FIRST
    assert "Uwe has guessed." in harness.last(ERNA, LetterKind.GAME_NOTICE)

    harness.play_round()
    draft = harness.last("gm@example.org", LetterKind.DRAFT)
    assert draft.says(Message.IN_GAME, game="Guess the die", concern=Message.NMR) and draft.says(
        Message.NMR, names=["Erna"]
    )
    [issue] = harness.mails(UWE, LetterKind.ISSUE)
    assert "The die shows 1." in issue and "Jürgen Jab" in issue
    assert harness.status()["games"]["die"]["points"] == {"Uwe": 1}

    record = harness.record(1)
    verify(parse_record(json.dumps(record)))
    assert record["context"]["turns"]["die"]["changes"] is None
    assert "where the inputs of die come from" in checked(harness.home / "issues")
    record["games"]["die"]["winners"] = ["Erna"]
    with pytest.raises(PbemError, match=r"games\.die\.winners\[0\]"):
        verify(parse_record(json.dumps(record)))
