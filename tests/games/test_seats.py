import pytest

from pbem.errors import Refused
from pbem.games.contract import BadEntry, Entry, GameFull
from pbem.games.nmr_policy import give_nmrs
from tests.games.boxing.ring import Ring
from tests.games.club import BANNED, FULL, PLAYING, Club
from tests.games.sang.field import ARMY, Field


def test_a_ban_lasts_to_the_end_of_the_period():
    club = Club.of("Ann", "Bo")
    club.vacate("Ann", "expelled")
    for name, reason in (("Ann", BANNED), ("Bo", PLAYING)):
        with pytest.raises(BadEntry) as refused:
            club.join(name)
        assert (refused.value.player, refused.value.reason) == (name, reason)
    club.year += 1
    club.join("Ann")
    assert club.active == ["Ann", "Bo"]


def test_resigning_and_joining_again_wipes_out_no_nmr():
    club = Club.of("Ann")
    give_nmrs(club, ["Ann"])
    club.vacate("Ann", "resigned")
    club.join("Ann")
    assert club.nmrs("Ann") == 1


def test_the_first_who_finds_no_seat_is_named_and_the_departed_take_none():
    club = Club.of("Ann", "Bo")
    club.vacate("Bo", "resigned")
    club.check_capacity(["Cy", "Di"], 3, FULL)
    with pytest.raises(GameFull) as refused:
        club.check_capacity(["Cy", "Di", "Ed", "Flo"], 3, FULL)
    assert refused.value.player == "Ed"


@pytest.fixture(params=["boxing", "sang"])
def hosted(request):
    return Ring(2) if request.param == "boxing" else Field("p1", "p2")


def test_every_game_renames_and_lets_go(hosted):
    game, state = hosted.game, hosted.state
    game.rename(state, "p1", "Cleo")
    game.leave(state, "p2")
    assert state.seats["p1"].name == "Cleo"
    assert game.players(state) == {"p1": True, "p2": False}


def test_every_game_refuses_a_stranger_and_a_doubled_entry(hosted):
    game, state = hosted.game, hosted.state
    for act in (game.leave, game.pardon):
        with pytest.raises(Refused):
            act(state, "nobody")
    entries = [Entry("p3", "Cy", [{**ARMY, "boxer": boxer}]) for boxer in ("Max", "Moritz")]
    with pytest.raises(BadEntry):
        game.enrol(state, entries)
    assert "p3" not in state.seats
