"""A battle and its scoring options in one JSON object, as an organiser writes it."""

import json
from collections import Counter
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError

from pbem.errors import PbemError
from pbem.games.contract import Json
from pbem.games.sang.battle import SEATS, Battle, Losses, March, Seat, Side, faults
from pbem.games.sang.report.record import as_json
from pbem.games.sang.scoring import Scoring, score
from pbem.translation import Translator

NAMES: dict[Seat, str] = {"a": "A", "b": "B"}


class BattleFile(Battle, Scoring, frozen=True):
    def scores(self) -> Json:
        return {seat: as_json(score(self, seat, self)) for seat in SEATS}


def read_battle_file(text: str) -> BattleFile:
    """The battle may also stand under the key `battle`, as in a list of worked results."""
    try:
        given = json.loads(text, object_pairs_hook=_object)
        if isinstance(given, dict) and "battle" in given and given.keys() <= {"battle", "score"}:
            given = given["battle"]
        battle = BattleFile.model_validate_json(json.dumps(given), strict=True)
    except ValidationError as error:
        raise PbemError(_explained(error)) from None
    except (ValueError, RecursionError) as error:
        raise PbemError(f"This is not JSON. {error}.") from None
    if found := faults(battle, NAMES):
        raise PbemError(" ".join(map(Translator(), found)))
    return battle


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise PbemError(f"The key {key!r} is given twice.")
    return dict(pairs)


def _explained(error: ValidationError) -> str:
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"])) or "The battle"
    if fault["type"] != "extra_forbidden":
        return f"{place}: {fault['msg']}."
    known = {key for model in (BattleFile, Side, Losses, March) for key in model.model_fields}
    near = get_close_matches(str(fault["loc"][-1]), known - {str(fault["loc"][-1])}, 1)
    return f"{place}: there is no such key here." + (f" Did you mean {near[0]}?" if near else "")
