"""What a game gives the demo, so that the demo can play it without knowing its rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from pbem.games.contract import Json, Round


@dataclass(frozen=True)
class Script:
    """What the simulated people write in one round."""

    mails: Sequence[tuple[str, str]]  # a player's name, and his text
    news: Sequence[str]  # what the demo prints once the mails are answered
    rulings: Sequence[str] = ()  # the GM's commands in reply to the draft


@dataclass(frozen=True)
class DemoPlayers:
    game: str  # its ID
    settings: str  # the keys of its table in `pbem.toml`
    columns: str  # of its roster, after `email` and `manager`
    players: dict[str, str]  # each name with the rest of its row
    script: Callable[[Round[Any, Any], Random], Script]
    review: Callable[[Json], Sequence[str]]  # what the demo prints about the game's record
