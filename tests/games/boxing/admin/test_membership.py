import pytest

from pbem.errors import Refused
from pbem.games.boxing.game import Boxing
from pbem.games.boxing.lineup import written
from pbem.games.boxing.settings import Settings
from pbem.games.contract import BadEntry, Entry, GameFull
from tests.games.boxing.ring import PLAIN, Ring, prose


def act(ring, name, *values):
    action = next(action for action in ring.game.actions() if action.name == name)
    return action.run(ring.state, values)


@pytest.mark.parametrize("text", ["72.5", "72,5", "72,50", "72½", "72 ½", "72 1/2"])
def test_half_points_are_read_as_people_write_them(text):
    ring = Ring()
    ring.join("p1", "Ali", strength=text)
    assert ring.boxer("Ali").strength == 72.5


@pytest.mark.parametrize("separator", [" ", ",", "; ", "-", " - ", "/", "\u00a0"])
def test_a_last_lineup_may_have_any_usual_separator(separator):
    ring = Ring()
    ring.join("p1", "Ali", lineup=separator.join(map(str, PLAIN)))
    assert ring.boxer("Ali").standing == PLAIN


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"boxer": "JURGEN  jab"}, "taken"),
        ({"boxer": "bo"}, "taken"),
        ({"boxer": "Boxer 1"}, "taken"),
        ({"boxer": "gm-boxer 3"}, "kept for the GM"),
        ({"boxer": "\u200b"}, "needs a name"),
        ({"boxer": "x" * 61}, "at most 60"),
        ({"boxer": "a ¦ b"}, "broken bar"),
        ({"boxer": "uwe@example.net"}, "an address"),
        ({"stable": "uwe@example.net"}, "an address"),
        ({"boxer": "77"}, "read as a line-up"),
        ({"boxer": f"Kid {written(PLAIN)}"}, "read as a line-up"),
        ({"strength": "69"}, "from 70"),
        ({"strength": "725"}, "725"),
        ({"strength": "72,3"}, "half points"),
        ({"points": "-1"}, "Points"),
        ({"nmrs": "3"}, "0 to 2"),
        ({"nmrs": "0"}, "two different NMR"),
        ({"stable": "West"}, "two different stables"),
        ({"lineup": "8 5 4"}, "are 3 numbers"),
        ({"lineup": "as before"}, "whole numbers"),
        ({"lineup": written((9, *PLAIN[1:]))}, "71"),
        ({"lineup": written((11, *PLAIN[1:]))}, "Round 1 has 11"),
        ({"lineup": written((4, *PLAIN[1:]))}, "only three are allowed"),
    ],
)
def test_a_bad_row_is_named_and_nobody_is_added(row, cause):
    ring = Ring(1, boxers_per_manager=2)
    before = ring.state.model_dump()
    rows = [{"boxer": "Bo", "stable": "Ost", "nmrs": "1"}, {"boxer": "Cid", **row}]
    entries = [Entry("p2", "Uwe", [{"boxer": "Jürgen Jab"}]), Entry("p3", "Eva", rows)]
    with pytest.raises(BadEntry, match=cause) as refusal:
        ring.game.enrol(ring.state, entries)
    assert (refusal.value.player, refusal.value.row) == ("p3", 1)
    assert ring.state.model_dump() == before


def test_a_stable_may_be_smaller_but_not_larger_than_set():
    ring = Ring(1, boxers_per_manager=2)
    with pytest.raises(BadEntry, match="at most 2"):
        ring.join("p2", "Ali", "Bo", "Cid")
    with pytest.raises(BadEntry, match="needs a name"):
        ring.join("p2")


def test_the_stable_size_is_fixed_once_there_are_managers():
    larger = Boxing(Settings(rules="boxing", boxers_per_manager=2))
    larger.check_settings(Ring().state)
    with pytest.raises(Refused, match="must stay 1"):
        larger.check_settings(Ring(1).state)


def test_a_good_entry_waits_for_a_place_in_a_full_game():
    ring = Ring(2, max_managers=2)
    with pytest.raises(GameFull):
        ring.join("p3", "Ali")
    with pytest.raises(BadEntry, match="taken"):
        ring.join("p3", "Boxer 1")
    ring.game.leave(ring.state, "p1")
    ring.join("p3", "Ali")
    assert ring.game.players(ring.state) == {"p1": False, "p2": True, "p3": True}


def test_a_game_takes_1024_boxers():
    ring = Ring(boxers_per_manager=1024)
    ring.join("p1", *(f"Kid {n}" for n in range(1024)))
    with pytest.raises(GameFull, match="1024"):
        ring.join("p2", "Ali")


def test_imported_points_need_no_tournament_to_be_shown():
    ring = Ring()
    ring.join("p1", "Ali", points="47")
    assert "tournament 1 of 10" in prose(ring.game.profile(ring.state, "p1"))
    assert ring.play().record["ranking"][0]["points"] > 47


def test_the_expelled_return_next_season_and_start_afresh():
    ring = Ring(2, tournaments_per_season=4)
    ring.play(3, silent=["p1"])
    with pytest.raises(BadEntry, match="season 2"):
        ring.join("p1", "Ali")
    ring.play()
    ring.join("p1", "Boxer 1")
    (boxer,) = ring.state.managers["p1"].boxers
    assert (boxer.strength, boxer.lineup, ring.state.nmrs("p1")) == (70, None, 0)
    with pytest.raises(BadEntry, match="already"):
        ring.join("p1", "Ali")


@pytest.mark.parametrize("last_resigns", [False, True])
def test_an_empty_ring_lifts_every_ban(last_resigns):
    ring = Ring(2)
    outcome = ring.play(3, silent=["p1"] if last_resigns else ["p1", "p2"])
    assert ("may join again now" in prose(outcome.personal["p1"])) != last_resigns
    ring.game.leave(ring.state, "p2")
    assert "game rests" in prose(ring.play().report)
    assert "may join again now" in prose(ring.game.profile(ring.state, "p1"))
    ring.join("p2", "Ali")
    ring.join("p1", "Ben")
    outcome = ring.close()
    assert (outcome.record["tournament"], outcome.expelled) == (4, [])
    assert ring.state.nmrs("p1") == 1


def test_resigning_and_joining_again_wipes_out_no_nmr():
    ring = Ring(1)
    ring.play(2, silent=["p1"])
    ring.game.leave(ring.state, "p1")
    ring.join("p1", "Ali")
    assert ring.close().expelled == ["p1"]


@pytest.mark.parametrize("season_length", [3, 10])
def test_a_pardon_leaves_a_stable_as_if_it_had_been_excused(season_length):
    pardoned, excused = (Ring(8, tournaments_per_season=season_length) for _ in range(2))
    for ring in (pardoned, excused):
        ring.boxer("Boxer 2").points = 1000
        ring.boxer("Boxer 1").strength = 80
        ring.play(2, silent=["p1"])
    assert pardoned.play(silent=["p1"]).expelled
    pardoned.game.pardon(pardoned.state, "p1")
    excused.play()
    assert pardoned.state.model_dump(exclude={"chronicle"}) == excused.state.model_dump(
        exclude={"chronicle"}
    )
    assert pardoned.state.chronicle.duels == excused.state.chronicle.duels


def test_a_pardon_gives_back_a_belt_that_nobody_has_won_since():
    ring = Ring(2, tournaments_per_season=4)
    ring.win_season("Boxer 1")
    assert "title is vacant" in prose(ring.play(3, silent=["p1"]).report)
    assert ring.state.champion is None
    ring.game.pardon(ring.state, "p1")
    assert ring.state.champion == "Boxer 1"


def test_a_pardon_does_not_prolong_a_career():
    ring = Ring(2, tournaments_per_season=3)
    ring.win_season("Boxer 1")
    ring.play(3, silent=["p1"])
    ring.play(18)
    ring.game.pardon(ring.state, "p1")
    assert ring.boxer("Boxer 1").career == "retired" and ring.state.champion != "Boxer 1"


def test_there_must_be_something_to_pardon():
    ring = Ring(1)
    with pytest.raises(Refused, match="no NMR"):
        ring.game.pardon(ring.state, "p1")


def test_the_gm_corrects_strength_and_points_and_an_open_order_is_trimmed():
    ring = Ring()
    ring.join("p1", "Jürgen", strength="75")
    ring.line_up("Jürgen", (10, *PLAIN[1:]))
    assert act(ring, "strength", "jurgen", "70½").args == {
        "boxer": "Jürgen",
        "old": 75,
        "new": 70.5,
    }
    act(ring, "points", "Jürgen", "12")
    for values in (("Nobody", "71"), ("Jürgen", "many")):
        with pytest.raises(Refused):
            act(ring, "strength", *values)
    assert (ring.boxer("Jürgen").strength, ring.boxer("Jürgen").points) == (70.5, 12)
    assert sum(ring.close().record["inputs"]["lineups"]["Jürgen"]["lineup"]) == 70
