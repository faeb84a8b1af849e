"""A code belongs to one member, even if another has had his address."""

import pytest

from pbem.letter import LetterKind
from tests.harness import FIRST, UWE, typed
from tests.messages import Message

NEW = "uwe@example.com"


def move(zine):
    zine.ask(UWE, f"NEW ADDRESS {NEW}")
    zine.ask(UWE, "YES")
    zine.ask(NEW, "YES")


def replace(zine):
    zine.gm("replace", "Uwe", NEW, "Uwe")


def erase(zine):
    zine.gm("erase", UWE)


@pytest.mark.parametrize("give_up_address", [move, replace, erase])
def test_the_next_member_at_an_address_has_another_code(harness, give_up_address):
    uwes = harness.start().last(UWE, LetterKind.WELCOME)
    give_up_address(harness)
    harness.enrol(f"email,manager,boxer\n{UWE},Ute,Paul Puncher\n")
    harness.tick()
    utes = harness.last(UWE, LetterKind.WELCOME)
    assert utes.letter.to.codes[0] != uwes.letter.to.codes[0]
    harness.reply(UWE, typed(FIRST), uwes)
    harness.tick()
    assert harness.order(UWE) is None
    assert harness.ask(UWE, typed(FIRST), utes).says(Message.ORDER_COUNTS)


def test_a_seat_that_returns_to_an_address_does_not_revive_its_code(harness):
    old = harness.start().last(UWE)
    replace(harness)
    harness.gm("replace", "Uwe", UWE, "Uwe")
    assert harness.ask(UWE, typed(FIRST), old).says(Message.HELD_NO_CODE)
