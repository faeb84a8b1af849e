"""Puts an issue's public record together. `docs/dice.md` describes it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pbem.games.contract import Json, Outcome, PlayerId
from pbem.issue import DiceReport
from pbem.office.zine import RunningGame, Transaction
from pbem.translation import Translator


class Turn(NamedTuple):
    game: RunningGame
    excused: Mapping[PlayerId, str]  # and why
    outcome: Outcome[Any]


def public_record(tx: Transaction, dice: DiceReport, turns: Sequence[Turn]) -> Json:
    zine = tx.settings.zine
    translated = Translator(zine.language, zine.timezone)
    return {
        "issue": tx.issue.number,
        "dice": dice.model_dump(),
        "rulings": [translated(ruling) for ruling in tx.issue.rulings],
        "games": {
            game.id: {"rules": game.rules.settings.rules, "title": game.title} | outcome.record
            for game, _excused, outcome in turns
        },
    }
