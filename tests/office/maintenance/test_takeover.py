"""Taking over a running boxing game."""

import json

import pytest

from pbem.errors import PbemError, Refused
from pbem.games.verify import parse_record, verify
from pbem.office.maintenance import exports, takeover
from pbem.office.maintenance.imports import import_roster
from pbem.office.rounds import publishing
from tests.harness import ERNA, FIRST, OTTO, UWE, Harness, typed
from tests.real_zine import pbem

ROSTER = f"""email,manager,boxer,strength,points,nmrs,places,class,titles,promoted,retired
{UWE},Uwe,Jürgen Jab,76.5,230,1,1 1 2,,,,
{UWE},Uwe,Alter Meister,81,,,,champion,2,2,
{ERNA},Erna,Kid 77,72,140,,,amateur,,,
{ERNA},Erna,Eiserner Gustav,84,,,,Profi,0,3,
{OTTO},Otto,Hein Haken,70,95,2,,,,,
{OTTO},Otto,Opa Aufwärts,79,,,,retired,1,1,3
"""


def take_over(harness, roster=ROSTER, issue=40, **position):
    with harness.zine.transaction() as tx:
        takeover.begin_at(tx, issue)
        hosted = tx.games["boxen"]
        takeover.take_up(tx, hosted, {"season": "4", "tournament": "10"} | position)
        import_roster(tx, hosted, roster.encode())


def play(harness):
    for address, boxer in ((UWE, "Jürgen Jab"), (ERNA, "Kid 77"), (OTTO, "Hein Haken")):
        names = [
            one["name"] for one in harness.manager(address)["boxers"] if one["class"] == "amateur"
        ]
        harness.reply(address, f"{boxer if boxer in names else names[0]}: {typed(FIRST)}")
    harness.pass_deadline()
    harness.approve()


def roster_of(harness):
    tx = harness.zine.read()
    return exports.of_game(tx, tx.games["boxen"], "roster", None).decode()


def test_a_game_goes_on_through_its_seasons_end_and_title_night(harness, tmp_path_factory):
    take_over(harness)
    harness.tick()
    game = harness.status()["games"]["boxen"]
    assert (game["season"], game["tournament"], game["champion"]) == (4, 10, "Alter Meister")
    play(harness)
    assert harness.record(40)["games"]["boxen"]["promoted"] == "Jürgen Jab"
    assert "Opa Aufwärts" in harness.last(UWE, "Issue 40")

    # It could move on from here, with its title night still to come.
    other = Harness(tmp_path_factory.mktemp("other"), harness.servers, harness.clock)
    file = other.home / "roster.csv"
    file.write_text(roster_of(harness), "utf-8")
    tx = harness.zine.read()
    options = exports.import_options(tx, tx.games["boxen"]).split()
    pbem("--home", other.home, "import", file, *options)
    assert roster_of(other) == roster_of(harness) and other.status()["issue"] == 41
    assert other.zine.read().games["boxen"].state.title_night == 4

    play(harness)
    night = harness.record(41)["games"]["boxen"]["title_night"]
    assert (night["season"], night["holder"]) == (4, "Alter Meister") and night["title_fight"]
    assert sorted(night["draw"]) == ["Eiserner Gustav", "Jürgen Jab"]
    first, second = (parse_record(json.dumps(harness.record(issue))) for issue in (40, 41))
    verify(first)
    verify(second, first)
    assert 'rel="prev"' not in (harness.home / "issues" / "0040.html").read_text()
    assert "0040.html" in (harness.home / "issues" / "0041.html").read_text()
    assert "begin with number 40" in harness.ask(UWE, "ISSUE 39")
    with pytest.raises(Refused, match="no issue 42 yet"):
        publishing.check_published(harness.zine.read(), 42)


def test_a_vacant_title_is_fought_for_and_not_given_to_the_next_winner(harness):
    take_over(harness, ROSTER.replace("champion", "pro"))
    harness.tick()
    play(harness)
    standings = harness.record(40)["games"]["boxen"]["standings"]
    assert (standings["champion"], standings["title_night"]) == (None, 4)


@pytest.mark.parametrize(
    ("old", "new", "options", "cause"),
    [
        ("Profi,0", "champion,1", {}, "line 5: There is one champion only"),
        ("Profi,0,3", "Profi,0,2", {}, "line 5: Season 2 was won by Alter Meister"),
        ("Profi,0,3", "Profi,0,4", {}, "line 5: Promoted after season.* 1 to 3"),
        ("Profi,0,3", "Profi,0,", {}, "line 5: Promoted after season"),
        ("Profi,0", "Profi,3", {}, "line 5: Titles.* 0 to 2"),
        ("Profi", "Star", {}, "line 5: The class is"),
        ("Profi", "", {}, "line 5: An amateur has no titles"),
        ("84,,", "84,9,", {}, "line 5: .* no ranking points"),
        ("champion,2", "champion,0", {}, "line 3: A champion has"),
        ("1,1,3", "1,1,", {}, "line 7: Retired after season"),
        (f"{ERNA},Erna,Kid 77,72,140,,,amateur,,,\n", "", {}, "line 4: Erna needs an amateur"),
        ("", "", {"season": "9"}, "line 3: Alter Meister has retired"),
        ("", "", {"season": "1"}, "line 3: Season 1 has no professionals"),
        ("", "", {"tournament": "3"}, "line 2: .* more places"),
        ("", "", {"tournament": "11"}, "--set: Tournament.* 1 to 10"),
        ("", "", {"saison": "2"}, "takes season and tournament"),
        ("", "", {"issue": 0}, "--issue must be"),
    ],
)
def test_a_game_that_cannot_be_is_refused_whole(harness, old, new, options, cause):
    with pytest.raises(PbemError, match=cause):
        take_over(harness, ROSTER.replace(old, new), **options)
    status = harness.status()
    assert (status["issue"], status["games"]["boxen"]["season"]) == (1, 1)


@pytest.mark.parametrize(("issue", "cause"), [(41, "at issue 40 already"), (40, "has begun here")])
def test_only_the_first_roster_can_say_where_the_game_stands(harness, issue, cause):
    take_over(harness)
    with pytest.raises(PbemError, match=cause):
        take_over(harness, "email,manager,boxer\npia@example.com,Pia,Pit Bull", issue)
