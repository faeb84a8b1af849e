"""A game has its own life, turn and order books."""

from tests.harness import ERNA, FIRST, ROSTER, SECOND, UWE, typed
from tests.messages import Message

PIA = "pia@example.com"


def books(harness, id_="boxen"):
    game = harness.zine.read().games[id_]
    return game.stored.turn, list(game.book), list(game.late_book)


def test_a_late_order_moves_into_the_next_turns_book(harness):
    harness.start().reply(UWE, typed(FIRST))
    harness.pass_deadline()
    harness.ask(ERNA, typed(SECOND))
    assert books(harness) == (1, ["m1"], ["m2"])
    harness.approve()
    assert books(harness) == (2, ["m2"], [])
    assert len(harness.zine.read().orders.all()) == 1


def test_a_game_counts_its_turns_from_its_own_first_issue(harness):
    harness.start().play_round(UWE)
    harness.configure("games.liga", rules="boxing")
    harness.enrol(ROSTER, "liga")
    harness.play_round()
    assert (harness.status()["issue"], books(harness)[0], books(harness, "liga")[0]) == (3, 3, 2)


def test_a_game_that_rests_has_no_turn_and_gives_no_nmr(harness):
    harness.configure("games.liga", rules="boxing")
    harness.enrol(ROSTER, "liga")
    harness.start()
    with harness.zine.transaction() as tx:
        tx.games["liga"].stored.life = "resting"
    harness.play_round()
    assert list(harness.record(1)["games"]) == ["boxen"]
    assert (books(harness)[0], books(harness, "liga")[0]) == (2, 1)
    assert [harness.manager(UWE, id_)["nmrs"] for id_ in ("boxen", "liga")] == [1, 0]


def test_a_new_draft_prints_the_games_in_the_order_of_the_settings(harness):
    harness.configure("games.liga", rules="boxing")
    harness.start().pass_deadline()
    harness.configure("games.boxen", **harness.tables.pop("games.boxen"))
    harness.gm("editorial", "Reordered")
    harness.approve()
    assert list(harness.record(1)["games"]) == ["liga", "boxen"]


def test_an_empty_game_can_be_taken_out_after_a_late_order_and_a_reopening(harness):
    harness.configure("games.liga", rules="boxing")
    harness.enrol(f"email,manager,boxer\n{PIA},Pia,Paul Puncher\n", "liga")
    harness.start().pass_deadline()
    assert harness.ask(PIA, typed(FIRST)).says(Message.TOO_LATE)
    harness.gm("remove", "Pia")
    harness.gm("reopen", "2027-01-15 20:00")
    del harness.tables["games.liga"]
    harness.configure()
    harness.play_round()
    assert harness.issues(UWE) == [1] and list(harness.record(1)["games"]) == ["boxen"]
