"""Fall-backs, NMRs, holidays and late orders."""

from datetime import date

from pbem.games.boxing.lineup import trimmed
from pbem.games.boxing.orders.model import Order
from tests.games.boxing.ring import OTHER, PLAIN, Ring

DEAR = (10, 10, 9, 9, 8, 8, 6, 6, 4, 4, 3, 3)


def fought(outcome, name):
    return next(tuple(line["lineup"]) for line in outcome.record["table"] if line["boxer"] == name)


def test_a_silent_manager_fights_with_his_last_lineup_and_gets_an_nmr():
    ring = Ring(1)
    ring.line_up("Boxer 1")
    assert not ring.game.misses(ring.round, "p1") and not ring.close().nmrs
    assert ring.game.misses(ring.round, "p1")
    outcome = ring.close()
    assert (outcome.nmrs, fought(outcome, "Boxer 1")) == (["p1"], PLAIN)


def test_the_excused_get_no_nmr():
    assert Ring(2).close(excused={"p1"}).nmrs == ["p2"]


def test_one_lineup_spares_a_whole_stable_the_nmr_but_the_rest_is_owed():
    ring = Ring(boxers_per_manager=2)
    ring.join("p1", "Ali", "Bo")
    ring.line_up("Ali")
    assert [text.args["boxer"] for text in ring.game.owed(ring.round, "p1")] == ["Bo"]
    assert not ring.close().nmrs


def test_the_third_nmr_expels_after_the_tournament_and_before_promotion():
    ring = Ring(2, tournaments_per_season=4)
    ring.boxer("Boxer 1").points = 1000
    ring.play(2, silent=["p1"])
    ring.play()
    outcome = ring.play(silent=["p1"])
    assert outcome.expelled == ["p1"] and fought(outcome, "Boxer 1")
    assert [line["boxer"] for line in outcome.record["ranking"]] == ["Boxer 2"]
    assert outcome.record["promoted"] == "Boxer 2"
    assert ring.game.players(ring.state) == {"p1": False, "p2": True}
    assert not ring.game.misses(ring.round, "p1") and not ring.game.owed(ring.round, "p1")


def test_the_nmr_count_starts_again_each_season():
    ring = Ring(2, tournaments_per_season=2)
    assert not ring.play(5, silent=["p1"]).expelled
    assert ring.state.nmrs("p1") == 1


def test_same_again_is_an_order_even_with_no_lineup_to_keep():
    ring = Ring(1)
    outcomes = []
    for _ in range(2):
        ring.file("p1", Order.same_again(ring.boxer("Boxer 1")))
        outcomes.append(ring.close())
    assert not ring.state.nmrs("p1")
    assert fought(outcomes[0], "Boxer 1") == fought(outcomes[1], "Boxer 1")


def test_a_holiday_covers_three_deadlines_and_a_lineup_during_it_counts():
    ring = Ring(1)
    ring.file("p1", Order.away(date(2030, 1, 1)))
    ring.close()
    assert not ring.game.owed(ring.round, "p1")
    ring.line_up("Boxer 1", OTHER)
    outcomes = [ring.close() for _ in range(3)]
    assert [outcome.nmrs for outcome in outcomes] == [[], [], ["p1"]]
    assert {fought(outcome, "Boxer 1") for outcome in outcomes} == {OTHER}


def test_a_holiday_includes_its_last_day_and_no_more():
    ring = Ring(2)
    ring.file("p1", Order.away(date(2027, 1, 15)))
    ring.file("p2", Order.away(date(2027, 1, 14)))
    assert [ring.close().nmrs for _ in range(3)] == [[], ["p2"], ["p1", "p2"]]


def test_ageing_trims_the_last_lineup_and_a_late_one():
    ring = Ring(1, tournaments_per_season=1)
    ring.join("p2", "Old", strength="80")
    ring.line_up("Old", DEAR)
    late = Order.line_up(ring.boxer("Old"), DEAR[::-1])
    ring.win_season("Boxer 1")
    strength = ring.boxer("Old").strength
    assert strength < 77
    assert fought(ring.draft(), "Old") == trimmed(DEAR, strength)
    assert ring.game.carry_over(ring.state, "p2", late).lineup == trimmed(DEAR[::-1], strength)


def test_a_late_same_again_is_next_rounds_order():
    ring = Ring(1)
    late = Order.same_again(ring.boxer("Boxer 1"))
    ring.close()
    ring.file("p1", ring.game.carry_over(ring.state, "p1", late))
    assert not ring.close().nmrs


def test_a_late_order_of_an_expelled_manager_lapses():
    ring = Ring(1)
    ring.play(3, silent=["p1"])
    late = Order.line_up(ring.boxer("Boxer 1"), PLAIN)
    assert ring.game.carry_over(ring.state, "p1", late) is None


def test_status_shows_an_open_order_only_when_it_may():
    ring = Ring()
    ring.join("p1", "Ali", strength="72,5", points="47", nmrs="1", stable="Eck")
    ring.line_up("Ali")
    boxer = {"name": "Ali", "class": "amateur", "strength": 72.5, "points": 47, "ordered": True}
    for reveal, order in ((True, list(PLAIN)), (False, None)):
        assert ring.game.player_status(ring.round, "p1", reveal=reveal) == {
            "stable": "Eck",
            "nmrs": 1,
            "boxers": [{**boxer, "order": order}],
        }
