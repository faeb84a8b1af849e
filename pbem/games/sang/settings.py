"""The keys of the game's table in `pbem.toml`."""

from pydantic import Field

from pbem.games.contract import GameSettings
from pbem.games.sang.scoring import Scoring

MOST_PLAYERS = 128  # pairing takes cubic time


class Terms(Scoring, frozen=True):
    """The settings that a tournament keeps from its first deadline to its end."""

    rounds: int = Field(default=5, ge=1, le=50)


class Settings(GameSettings, Terms, frozen=True):
    max_players: int = Field(default=MOST_PLAYERS, ge=2, le=MOST_PLAYERS)

    @property
    def terms(self) -> Terms:
        return Terms.model_validate(self.model_dump(include=set(Terms.model_fields)))
