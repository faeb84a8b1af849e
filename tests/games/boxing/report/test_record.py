import json

import pytest

from pbem.errors import Refused
from pbem.games.boxing.game import Boxing
from pbem.games.dice import Dice
from tests.games.boxing.ring import OTHER, PLAIN, Ring


@pytest.fixture
def full():
    """A record with a title night, a season's end, an NMR and both kinds of rolled line-up."""
    ring = Ring(3, tournaments_per_season=1)
    ring.play(3)
    ring.line_up(ring.state.fighting("p2")[-1].name)
    record = ring.draft().record
    assert record["title_night"]["fights"] and record["inputs"]["nmrs"]
    return record, ring.dice


def spots(value):
    """Every container and key within a JSON value."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from spots(value[key])


def verifies(record, dice):
    try:
        return Boxing.replay(record, dice) == record
    except Refused:
        return False


def test_any_changed_result_is_noticed(full):
    record, dice = full
    results = [record[key] for key in ("draw", "table", "title_night", "ranking")]
    for holder, key in spots([*results, record["fights"][:3]]):
        old = holder[key]
        if isinstance(old, int | str):
            holder[key] = old + (1 if isinstance(old, int) else "x")
            assert not verifies(record, dice), key
            holder[key] = old
    assert verifies(record, dice)


def test_any_changed_lineup_among_the_inputs_is_noticed(full):
    record, dice = full
    for entry in record["inputs"]["lineups"].values():
        old, entry["lineup"] = entry["lineup"], list(OTHER)
        assert not verifies(record, dice)
        entry["lineup"] = old


def test_other_dice_do_not_verify(full):
    assert not verifies(full[0], Dice(b"another secret").within("boxen"))


def test_damaged_inputs_are_refused_or_replayed_but_never_crash(full):
    record, dice = full
    junk = [None, -1, 0, 1, 10**400, float("nan"), "", "pro", "retired", "expelled", [], {}]
    refused = 0
    for holder, key in spots({"inputs": record["inputs"]}):
        old = holder[key]
        for value in junk if isinstance(key, str) else junk[:3]:
            holder[key] = value
            refused += not verifies(record, dice)
        holder[key] = old
    assert refused > 1000


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda record: record.update(rules_version=2), "version 1"),
        (lambda record: record.pop("inputs"), "damaged at inputs"),
        (lambda record: record["inputs"]["lineups"].clear(), "inputs.lineups"),
        (lambda record: record["inputs"]["nmrs"].append("p2"), "inputs.nmrs"),
        (lambda record: record["inputs"]["standings"].update(champion="X"), "champion"),
        (lambda record: record["inputs"]["lineups"]["Boxer 1"].update(lineup=[5] * 12), "illegal"),
    ],
)
def test_a_refusal_names_the_damage(full, damage, cause):
    record, dice = full
    damage(record)
    with pytest.raises(Refused, match=cause):
        Boxing.replay(record, dice)


def test_a_lineup_that_was_not_fought_stays_secret():
    ring = Ring(1, tournaments_per_season=3)
    ring.win_season("Boxer 1")
    ring.line_up("Boxer 1", OTHER)  # a resting professional
    ring.join("p2", "Ali", lineup=" ".join(map(str, OTHER)))
    ring.line_up("Ali", PLAIN)
    for outcome in (ring.close(), ring.close()):
        assert json.dumps(OTHER) not in json.dumps(outcome.record)
        assert " ".join(map(str, OTHER)) not in repr(outcome.report)
        assert json.dumps(PLAIN) in json.dumps(outcome.record)
    assert ring.boxer("Boxer 1").standing == OTHER
