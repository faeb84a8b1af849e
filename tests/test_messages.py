"""A name that fitted no message would let every `assert not mail.says(...)` pass."""

import pytest

from pbem.errors import Refused
from pbem.text import _, all_of
from pbem.translation import Translator
from scripts import catalogues
from tests.messages import Message
from tests.wording import Wording, refused

NMRS = _("{game}: {concern}", game="Boxing", concern=_("NMR: {names}", names=all_of(["Uwe"])))


def test_each_name_fits_exactly_one_message():
    """The catalogues list the source's messages, as `test_catalogues.py` checks."""
    entries = [one for package in catalogues.packages() for one in catalogues.read(package, "de")]
    ids = {entry.id[0] if entry.pluralizable else entry.id for entry in entries}
    fitting = {message: list(filter(message.fits, ids)) for message in Message}
    assert {message: found for message, found in fitting.items() if len(found) != 1} == {}


def test_a_nested_message_is_found_only_with_its_own_facts():
    wording = Wording([NMRS], "Boxing:\nNMR: Uwe", Translator())
    assert wording.says(Message.NMR, names=["Uwe"])
    assert wording.says((Message.EXPELLED, Message.NMR))
    assert not wording.says(Message.EXPELLED)
    assert not wording.says(Message.NMR, names=["Erna"])
    assert not wording.says(Message.NMR, names=["Uwe", "Erna"])


def test_a_message_that_was_not_printed_fails_the_test():
    with pytest.raises(AssertionError):
        Wording([NMRS], "Boxing", Translator()).says(Message.NMR)


def test_a_refusal_for_another_reason_fails_the_test():
    with pytest.raises(AssertionError), refused(Message.EXPELLED):
        raise Refused(NMRS)
