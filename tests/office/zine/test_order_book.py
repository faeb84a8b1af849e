"""Orders take effect in the order of their arrival, whichever of them is read first."""

import pytest

from tests.harness import FIRST, SECOND, UWE, typed
from tests.messages import Message


def swapped(lineup, one, other):
    places = {one: other, other: one}
    return [lineup[places.get(round_, round_) - 1] for round_ in range(1, 13)]


PAIRS = [
    (typed(SECOND), "SAME AGAIN", SECOND),
    (typed(SECOND), "SWAP 1 2", swapped(SECOND, 1, 2)),
    ("SAME AGAIN", "SWAP 1 2", swapped(FIRST, 1, 2)),
    ("SWAP 1 2", "SAME AGAIN", swapped(FIRST, 1, 2)),
    ("SWAP 1 2", "SWAP 2 3", swapped(swapped(FIRST, 1, 2), 2, 3)),
    ("SWAP 1 2", typed(SECOND), SECOND),
    (typed(SECOND), "ROUND 8: 2", SECOND),  # legal for the old line-up, but not for this one
]


@pytest.fixture
def zine(harness):
    harness.start().play_round(UWE)
    return harness


@pytest.mark.parametrize(("earlier", "later", "meant"), PAIRS)
def test_an_order_in_the_junk_folder_comes_before_a_later_one(zine, earlier, later, meant):
    zine.reply(UWE, earlier, folder="Junk")
    zine.reply(UWE, later)
    zine.tick()
    assert typed(meant) in zine.last(UWE)
    zine.play_round()
    assert zine.fought(2, "Jürgen Jab") == meant


@pytest.mark.parametrize(("earlier", "later", "meant"), PAIRS)
def test_a_held_order_comes_before_one_sent_before_the_yes(zine, earlier, later, meant):
    issue = zine.last(UWE)
    zine.write(UWE, earlier)
    zine.tick()
    question = zine.last(UWE)
    zine.ask(UWE, later, issue)
    assert typed(meant) in zine.ask(UWE, "YES", question)
    assert zine.order(UWE) == meant


def test_he_is_not_told_that_a_line_up_is_outdated_which_same_again_keeps(zine):
    zine.reply(UWE, typed(SECOND), folder="Junk")
    zine.reply(UWE, "SAME AGAIN")
    zine.tick()
    assert not any(mail.says(Message.LATER_ORDER_STANDS) for mail in zine.mails(UWE))
    assert zine.order(UWE) == SECOND


@pytest.mark.parametrize(("earlier", "later", "meant"), PAIRS[:2])
def test_late_orders_reach_the_next_round_in_that_order_too(zine, earlier, later, meant):
    zine.pass_deadline()
    zine.reply(UWE, earlier, folder="Junk")
    zine.reply(UWE, later)
    zine.tick()
    zine.approve()
    assert zine.order(UWE) == meant


@pytest.mark.parametrize("way", ["junk", "held", "denied"])
def test_talk_waits_for_a_yes_also_if_the_order_that_it_replaces_counts_only_later(zine, way):
    issue, third = zine.last(UWE), FIRST[::-1]
    if way == "junk":
        zine.reply(UWE, typed(third), folder="Junk")
    elif way == "held":
        zine.write(UWE, typed(third))
        zine.tick()
    else:
        zine.ask(UWE, f"Not {typed(third)}")
    question = zine.last(UWE)
    zine.reply(UWE, f"{typed(SECOND)}\n\nWar nur Spaß.", issue)
    if way != "junk":
        zine.reply(UWE, "YES", question)
    zine.tick()
    assert zine.order(UWE) == third
    assert zine.last(UWE).says(Message.DOUBTFUL_WAITS) and typed(SECOND) in zine.last(UWE)
    zine.ask(UWE, "YES")
    assert zine.order(UWE) == SECOND


def test_he_is_asked_about_a_line_up_that_a_later_same_again_would_keep(zine):
    zine.reply(UWE, f"Not {typed(SECOND)}", folder="Junk")
    zine.reply(UWE, "SAME AGAIN")
    zine.tick()
    assert zine.last(UWE).says(Message.DOUBTFUL_WAITS) and zine.order(UWE) == FIRST
    zine.ask(UWE, "YES")
    assert zine.order(UWE) == SECOND


def test_talk_is_judged_by_what_stood_when_it_arrived(zine):
    zine.ask(UWE, typed(FIRST))
    zine.reply(UWE, f"{typed(SECOND)}\n\nWar nur Spaß.", folder="Junk")
    zine.reply(UWE, "SAME AGAIN")
    zine.tick()
    assert zine.last(UWE).says(Message.DOUBTFUL_WAITS) and zine.order(UWE) == FIRST
