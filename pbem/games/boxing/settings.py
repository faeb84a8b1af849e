"""The keys of a boxing game's table in `pbem.toml`."""

from pydantic import Field

from pbem.games.contract import GameSettings

MOST_BOXERS = 1024  # only amateurs are counted
LONGEST_SEASON = 1000


class Settings(GameSettings, frozen=True):
    boxers_per_manager: int = Field(default=1, ge=1, le=MOST_BOXERS)
    tournaments_per_season: int = Field(default=10, ge=1, le=LONGEST_SEASON)
    sparring: bool = True
    max_managers: int | None = Field(default=None, ge=1)  # beyond it, newcomers wait
