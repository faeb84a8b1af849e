import pytest

from pbem.errors import Refused
from pbem.games.nmr_policy import Nmr, give_nmrs, misses, order_to_play, pardon
from tests.games.club import FULL, NO_NMR, Club


def test_the_last_order_is_played_again_and_only_that_is_a_miss():
    assert order_to_play(0, 7, away=True) == ("order", 0)
    assert order_to_play(None, 7, away=True) == ("holiday", 7)
    assert order_to_play(None, 7) == ("fall-back", 7)
    assert misses(["fall-back", "fall-back"])
    assert not any(map(misses, ([], ["holiday"], ["fall-back", "order"])))


@pytest.mark.parametrize(
    ("limit", "expels"),
    [({}, [False, False, True]), ({"limit": 1}, [True]), ({"limit": 0}, [False] * 6)],
)
def test_the_limit_expels(limit, expels):
    club = Club.of("Ann")
    given = [nmr for _turn in range(6) for nmr in give_nmrs(club, ["Ann"], **limit)]
    assert given == [Nmr("Ann", "Ann", count, out) for count, out in enumerate(expels, 1)]
    assert club.seats["Ann"].left == ("expelled" if expels[-1] else None)


def test_a_lowered_limit_expels_at_the_next_nmr():
    club = Club.of("Ann")
    give_nmrs(club, ["Ann"] * 4, limit=0)
    assert give_nmrs(club, ["Ann"], limit=2) == [Nmr("Ann", "Ann", 5, True)]


def test_the_excused_and_the_departed_get_none():
    club = Club.of("Ann", "Bo", "Cy")
    club.vacate("Bo", "resigned")
    assert [nmr.player for nmr in give_nmrs(club, club.seats, excused={"Ann"})] == ["Cy"]


def test_nmrs_lapse_with_the_period():
    club = Club.of("Ann")
    give_nmrs(club, ["Ann"] * 2)
    club.year += 1
    with pytest.raises(Refused) as refused:
        pardon(club, "Ann", no_nmr=NO_NMR)
    assert refused.value.reason == NO_NMR
    pardon(club, "Ann", no_nmr=NO_NMR, since=1)
    assert give_nmrs(club, ["Ann"])[0].count == 1


def test_a_pardon_brings_back_the_expelled_if_there_is_room():
    club = Club.of("Ann")
    give_nmrs(club, ["Ann"] * 3)
    with pytest.raises(Refused) as refused:
        pardon(club, "Ann", no_nmr=NO_NMR, full=FULL)
    assert (refused.value.reason, club.active, club.nmrs("Ann")) == (FULL, [], 3)
    pardon(club, "Ann", no_nmr=NO_NMR)
    assert (club.active, club.nmrs("Ann")) == (["Ann"], 2)
    pardon(club, "Ann", no_nmr=NO_NMR, full=FULL)
    assert club.nmrs("Ann") == 1
