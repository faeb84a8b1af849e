"""The keys of the game's table in `pbem.toml`."""

from typing import Annotated, TypeAlias

from pydantic import Field

from pbem.games.contract import GameSettings
from pbem.games.sang.scoring import Scoring

MOST_PLAYERS = 128  # pairing takes cubic time

Rounds: TypeAlias = Annotated[int, Field(ge=1, le=50)]


class Terms(Scoring, frozen=True):
    """The settings that a tournament keeps from its first deadline to its end."""

    rounds: Rounds = 5


class Settings(GameSettings, Terms, frozen=True):
    max_players: int = Field(default=MOST_PLAYERS, ge=2, le=MOST_PLAYERS)

    @property
    def terms(self) -> Terms:
        return Terms.model_validate(self.model_dump(include=set(Terms.model_fields)))
