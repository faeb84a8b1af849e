"""What the first release published and stored still holds.

`released/` holds records that it made, most with the game's state after that turn. Never make
them anew with today's code.
"""

import json
from pathlib import Path

import pytest

from pbem.games.registry import GAMES
from pbem.games.verify import Record, parse_record, verify

FOLDER = Path(__file__).parent / "released"
CASES = [
    f"{game}-{event}"
    for game in ("boxing", "sang")
    for event in ("expulsion", "pardon", "resignation")
]


@pytest.fixture(params=CASES)
def released(request):
    path = FOLDER / f"{request.param}.json"
    return json.loads(path.read_text(encoding="utf-8"))


def test_the_record_verifies(released):
    verify(Record(**released["record"]))


def test_the_demos_last_record_verifies():
    """It ends a season of boxing and a tournament of the wargame."""
    verify(parse_record((FOLDER / "demo-record.json").read_text(encoding="utf-8")))


def test_the_state_loads_and_is_stored_as_it_was(released):
    [part] = released["record"]["games"].values()
    state = GAMES[part["rules"]].state_type.model_validate(released["state"])
    assert state.model_dump(mode="json") == released["state"]
    stored = released["state"].get("managers", {})
    assert all(state.nmrs(player) == manager["nmrs"] for player, manager in stored.items())
