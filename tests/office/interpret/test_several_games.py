import pytest

from pbem.games.verify import Record, verify
from pbem.letter import LetterKind
from tests.games.sang.field import DRAWN, WON
from tests.harness import ERNA, FIRST, ILLEGAL, OTTO, SECOND, UWE, typed
from tests.messages import NOT_COUNTING, Message
from tests.wording import refused

A, B = typed(FIRST), typed(SECOND)
B_BY_ROUNDS = "\n".join(f"Runde {n}: {value}" for n, value in enumerate(SECOND, 1))
FORM = """RESULT against Erna
Winner (me, opponent, draw): me
MY ARMY
EE lost: 8
Elements lost: 5
Generals lost (cinc, sub, ally): 1 sub
Baggage lost: 2
Ships lost (their cargo, or empty): 1 empty
BUAs held: 1
OPPONENT'S ARMY
EE lost: 9
Elements lost: 7
Generals lost (cinc, sub, ally): 2 subs
Baggage lost: 3
Ships lost (their cargo, or empty): 1 element
BUAs held: 2"""


def add_wargame(harness, game, opponent=(ERNA, "Erna")):
    harness.configure(f"games.{game}", rules="200-pour-sang")
    rows = f"{UWE},Uwe,Saxons,80,3\n{opponent[0]},{opponent[1]},Gauls,80,3\n"
    harness.enrol(f"email,manager,army,ee,generals\n{rows}", game)
    harness.tick()


@pytest.fixture
def two_rings(harness):
    harness.configure("games.liga", rules="boxing", title="Liga 2: Die Rache")
    harness.enrol(f"email,manager,boxer\n{UWE},Uwe,Max Moritz\n{ERNA},Erna,Rita Rums\n", "liga")
    return harness.start()


@pytest.fixture
def ring_and_field(harness):
    add_wargame(harness.start(), "dbm")
    return harness


def lineups(harness):
    return [harness.manager(UWE, game)["boxers"][0]["order"] for game in ("boxen", "liga")]


def forget_orders(harness):
    with harness.zine.transaction() as tx:
        for game in tx.games.values():
            game.book.remove(game.book.rows())


def reported(harness, game="dbm"):
    return harness.manager(UWE, game)["ordered"]


def test_names_or_headings_order_for_two_games_of_the_same_rules_in_one_mail(two_rings):
    for text in [
        f"Jürgen Jab: {A}\nMax Moritz: {B}",
        f"max {B}\njuergen {A}",
        f"Jürgen\n{A}\nMax\n{B_BY_ROUNDS}",
        f"Max\n{B_BY_ROUNDS}\n\nJürgen\n{A}",
        f"Jürgen boxt {A}.\n\nFür Max nehme ich {B}.",
        f"boxen: {A}\nLIGA: {B}",
        f"== Liga 2: Die Rache ==\n{B}\n\nFür Boxing Manager:\n{A}",
    ]:
        forget_orders(two_rings)
        receipt = two_rings.ask(UWE, text)
        assert lineups(two_rings) == [FIRST, SECOND], text
        assert not receipt.says(Message.WHICH_GAME)
        assert not receipt.says(NOT_COUNTING)


def test_he_is_asked_only_about_what_is_unclear(two_rings):
    assert two_rings.ask(UWE, A).says(Message.WHICH_GAME)
    assert lineups(two_rings) == [None, None]
    assert not two_rings.ask(OTTO, A).says(Message.WHICH_GAME)
    receipt = two_rings.ask(UWE, f"Max {typed(ILLEGAL)}\nJürgen {A}")
    assert not receipt.says(Message.WHICH_GAME)
    assert lineups(two_rings) == [FIRST, None]


def test_one_issue_holds_both_games_and_nmrs_count_per_game(two_rings):
    two_rings.ask(UWE, f"Max: {B}")
    two_rings.play_round(OTTO)
    [issue] = two_rings.mails(UWE, LetterKind.ISSUE)
    assert "Jürgen Jab" in issue
    assert "Max Moritz" in issue
    assert [two_rings.manager(UWE, game)["nmrs"] for game in ("boxen", "liga")] == [1, 0]
    verify(Record(**two_rings.record(1)))


def test_a_line_up_and_a_report_share_a_mail(ring_and_field):
    in_one_line = "RESULT: draw. Me: 8 EE, 5 elements, 1 sub, 2 baggage, 1 BUA, 1 ship empty. " + (
        "Erna: 9 EE, 7 elements, 2 subs, 3 baggage, 2 BUAs, 1 ship empty"
    )
    for text in [
        f"{B}\n{FORM}",
        f"{FORM}\n{B}",
        f"{FORM}\nJürgen Jab\n{B_BY_ROUNDS}",
        f"{WON}\n\nJürgen: {B}",
        f"{in_one_line}\n{B}",
        f"boxen:\n{B}\n{WON}",
        f"200 pour sang\n{DRAWN}\n\n{B}",
    ]:
        forget_orders(ring_and_field)
        receipt = ring_and_field.ask(UWE, text)
        assert (ring_and_field.order(UWE), reported(ring_and_field)) == (SECOND, True), text
        assert not receipt.says(Message.WHICH_GAME)
        assert not receipt.says(NOT_COUNTING)


def test_a_fault_in_one_game_leaves_the_order_for_the_other(ring_and_field):
    receipt = ring_and_field.ask(UWE, FORM.replace("EE lost: 8", "EE lost: 88") + f"\n{A}")
    assert receipt.says(Message.LOST_TOO_MUCH, lost=88)
    assert (ring_and_field.order(UWE), reported(ring_and_field)) == (FIRST, False)
    ring_and_field.ask(UWE, f"{typed(ILLEGAL)}\n{FORM}")
    assert (ring_and_field.order(UWE), reported(ring_and_field)) == (FIRST, True)


def test_a_report_is_no_try_at_a_line_up(ring_and_field):
    ring_and_field.ask(UWE, FORM)
    ring_and_field.play_round(ERNA)
    assert [ring_and_field.manager(UWE, game)["nmrs"] for game in ("boxen", "dbm")] == [1, 0]
    [issue] = ring_and_field.mails(UWE, LetterKind.ISSUE)
    assert "Jürgen Jab" in issue
    assert issue.says(Message.BEAT, winner="Uwe", loser="Erna")
    verify(Record(**ring_and_field.record(1)))


def test_between_two_wargames_the_opponent_or_a_heading_decides(ring_and_field):
    harness = ring_and_field
    add_wargame(harness, "dbr", (OTTO, "Otto"))
    assert harness.ask(UWE, WON).says(Message.WHICH_GAME)
    for text, expected in [
        (FORM, [True, False]),
        (f"dbr:\n{WON}", [False, True]),
        (f"{FORM}\n\n{FORM.replace('Erna', 'Otto').replace('lost: 8', 'lost: 9')}", [True, True]),
    ]:
        forget_orders(harness)
        receipt = harness.ask(UWE, text)
        assert [reported(harness, game) for game in ("dbm", "dbr")] == expected
        assert not receipt.says(NOT_COUNTING)


def test_a_wargame_with_nothing_to_challenge_is_no_rival(ring_and_field):
    harness = ring_and_field
    add_wargame(harness, "dbr", (OTTO, "Otto"))
    assert "200 pour sang (dbr)" in harness.last(UWE, Message.YOUR_OPPONENT)
    harness.ask(ERNA, WON)
    assert not harness.ask(UWE, "CHALLENGE: it was a draw").says(Message.WHICH_GAME)
    assert "it was a draw" in harness.last(ERNA, Message.REPORT_CHALLENGED)
    harness.pass_deadline()
    harness.ask(OTTO, WON)
    assert harness.concerns().says(Message.LATE_AND_VOID, names=["Otto"])
    harness.gm("uphold", "Erna")
    harness.approve()
    assert harness.manager(ERNA, "dbm")["points"] > harness.manager(UWE, "dbm")["points"] > 0


def test_a_ruling_that_fits_two_games_is_asked_about(two_rings):
    two_rings.enrol(f"email,manager,boxer\n{OTTO},Otto,Hein Haken", "liga")
    with refused(Message.NAME_THE_GAME, choices=["boxen-points", "liga-points"]):
        two_rings.gm("points", "Hein Haken", "3")
    two_rings.gm("liga-points", "Hein Haken", "3")
    points = [two_rings.manager(OTTO, game)["boxers"][0]["points"] for game in ("boxen", "liga")]
    assert points == [0, 3]
