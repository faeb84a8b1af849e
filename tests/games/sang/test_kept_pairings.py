"""A correction changes the table, but not the pairings that were mailed."""

import pytest

from pbem.errors import Refused
from pbem.games.changes import KeptPairings, apply
from pbem.games.sang.settings import Settings
from pbem.translation import Translator
from tests.games.sang.field import DRAWN, LOST, WON, Field, totals

BOB = "Bob Martin"


def take_back(field, *, keep=True):
    """Publishes the round and goes back to before it. Returns the pairings that were mailed."""
    before = field.state, field.orders, field.issue
    field.close()
    mailed = field.game.pairings_to_keep(field.state)
    field.state, field.orders, field.issue = before
    if keep and mailed:
        field.state = apply(field.game, field.state, KeptPairings(pairings=mailed)).state
    return mailed


def reported(**settings):
    field = Field.duel(**settings)
    field.send("Anne", WON)
    field.send("Carl", WON)
    return field


def test_the_table_changes_and_the_pairings_stay_for_one_round():
    kept, free = reported(), reported()
    mailed = take_back(kept)
    take_back(free, keep=False)
    for field in (kept, free):
        field.rule("verdict", "Anne", LOST)
    outcome = kept.close()
    assert totals(outcome) == totals(free.close()) and totals(outcome)[BOB] == 150
    assert kept.pairs == mailed != free.pairs
    assert outcome.record["pairings"] == [{"a": a, "b": b} for a, b in mailed]
    assert "kept" not in kept.state.model_dump()
    kept.close()
    assert not set(map(frozenset, kept.pairs)) & set(map(frozenset, mailed))


def test_the_bye_stays():
    field = Field("Anne", "Bob", "Carl")
    (a, _b), _bye = field.pairs
    field.send(a, WON)
    mailed = take_back(field)
    field.rule("verdict", a, LOST)
    outcome = field.close()
    assert field.pairs == mailed and mailed[-1][1] is None
    assert totals(outcome)[mailed[-1][0]] == 150


@pytest.mark.parametrize("rounds", [1, 2])
def test_one_whom_it_expels_leaves_his_opponent_a_walkover(rounds):
    """Also in the draw of the next tournament, which would be another without him."""
    field = reported(rounds=rounds)
    field.state.players["Dora"].nmrs = [1, 1]
    mailed = take_back(field)
    field.rule("verdict", "Carl", "RESULT: Dora did not turn up")
    outcome = field.close()
    assert outcome.expelled == ["Dora"] and field.pairs == mailed
    assert "Dora (out)" in [Translator()(cell) for row in outcome.report[-1].rows for cell in row]
    opponent = field.state.opponent_of("Dora")
    assert not field.game.misses(field.round, opponent)
    field.close()
    assert field.state.battles_of("Dora")[-1].points[opponent].total == 150


@pytest.mark.parametrize("rounds", [1, 2])
@pytest.mark.parametrize("back", [{"Dora"}, {"Carl", "Dora"}])
def test_those_whom_it_brings_back_are_paired_among_themselves(back, rounds):
    field = Field.duel(rounds=rounds)
    field.send("Anne", DRAWN)
    for name in ("Carl", "Dora"):
        field.state.players[name].nmrs = [1, 1]
    mailed = take_back(field)
    field.close(excused=back)
    *kept, added = field.pairs
    assert kept == mailed and set(added) - {None} == back


@pytest.mark.parametrize(("was", "now", "next_"), [(1, 2, (1, 2)), (2, 1, (2, 1))])
def test_they_stay_if_the_tournament_ends_at_another_round(was, now, next_):
    field = reported(rounds=was)
    mailed = take_back(field)
    field.game.settings = Settings(rules="200-pour-sang", rounds=now)
    field.close()
    status = field.game.status(field.state)
    assert field.pairs == mailed and (status["tournament"], status["round"]) == next_


def test_a_last_player_left_wins_and_has_no_pairing():
    field = Field("Anne", "Bob")
    field.state.players["Bob"].nmrs = [1, 1]
    field.send("Anne", WON)
    assert take_back(field)
    field.rule("verdict", "Anne", "RESULT: Bob did not turn up")
    field.close()
    assert (field.state.champion, field.pairs, field.state.kept) == ("Anne", [], [])


def test_a_tournament_that_goes_on_after_all_is_paired_as_usual():
    field = Field("Anne", "Bob")
    field.state.players["Bob"].nmrs = [1, 1]
    assert not take_back(field)
    field.close(excused={"Bob"})
    assert field.state.current.played == 1 and set(*field.pairs) == {"Anne", "Bob"}


@pytest.mark.parametrize(
    "damaged", [[["Anne", "Eve"]], [["Anne", "Anne"]], [["Anne", "Bob"], ["Bob", None]]]
)
def test_the_record_replays_unless_its_pairings_are_impossible(damaged):
    field = Field("Anne", "Bob", "Carl")
    take_back(field)
    dice, record = field.dice, field.close().record
    assert field.game.replay(record, dice) == record
    record["inputs"]["standings"]["kept"] = damaged
    with pytest.raises(Refused, match=r"standings\.kept"):
        field.game.replay(record, dice)
