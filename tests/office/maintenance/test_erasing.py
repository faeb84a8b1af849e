import json

import pytest

from pbem.errors import StoreError
from pbem.games.verify import parse_record, verify
from pbem.letter import LetterKind
from pbem.office.maintenance import erase
from pbem.office.maintenance.erase import Mask
from pbem.office.maintenance.imports import import_readers
from pbem.store import disk, paths
from tests.harness import ERNA, FIRST, GM, OTTO, UWE, compose, typed
from tests.messages import Message
from tests.real_zine import pbem
from tests.wording import refused

SECOND_ADDRESS = "u.faust@example.com"


def traces(harness, *words):
    files = (path for path in harness.home.rglob("*") if path.is_file())
    return [
        (str(path.relative_to(harness.home)), word)
        for path in files
        for word in words
        if word.encode() in path.read_bytes().lower()
    ]


def renumber(harness):
    """As after a new UIDVALIDITY, the whole inbox is read again."""
    with harness.zine.transaction() as tx:
        tx.state.positions = dict.fromkeys(tx.state.positions, (0, 0))
    harness.tick()


def test_nothing_of_a_manager_is_left_but_what_was_published(harness):
    harness.start()
    with harness.zine.transaction() as tx:
        tx.members.update(tx.members.at(UWE), addresses=[UWE, SECOND_ADDRESS])
        import_readers(tx, f"email\n{UWE}\nrita@example.com".encode())
    harness.ask(UWE, "My hamster has died.")
    harness.ask(GM, "Oh dear", harness.last(GM, LetterKind.PASSED_ON))
    harness.reply(ERNA, typed(FIRST), Cc=f"Uwe <{UWE.upper()}>")
    encoded = compose(OTTO, "", answers=harness.last(OTTO), date=harness.clock())
    encoded.set_content(f"{typed(FIRST)}\n\nGreetings to {UWE}", cte="base64")
    harness.deliver(encoded)
    harness.play_round(UWE)
    published = harness.record(1)
    harness.write(SECOND_ADDRESS, "PRESS: Unconfirmed gossip")
    harness.reply(UWE, "PRESS: Unprinted gossip")
    harness.pass_deadline()
    harness.news(UWE)
    assert traces(harness, UWE) and traces(harness, "hamster")

    assert harness.ask(GM, f"ERASE {UWE}\nREASON: {UWE} asked for it").says(Message.ERASED)
    words = (UWE, SECOND_ADDRESS, "hamster", "gossip", encoded.get_payload().lower()[:40])
    assert traces(harness, *words) == []
    assert [path.name for path in paths.automatic(harness.home)] == ["0002-issue-1"]
    assert any("mail/" in file for file, _ in traces(harness, "cc: uwe <****"))
    renumber(harness)
    harness.approve()
    assert traces(harness, *words) == [] and harness.news(UWE) == []
    assert harness.record(1) == published and harness.issue(ERNA, 2)
    verify(*(parse_record(json.dumps(harness.record(issue))) for issue in (2, 1)))
    assert [m["active"] for m in harness.status()["games"]["boxen"]["managers"]] == [
        False,
        True,
        True,
    ]


def test_unread_and_unsent_mail_goes_too_but_he_may_write_again(harness):
    harness.enrol()
    harness.write(UWE, "Hello")
    harness.clock.skip(seconds=1)
    harness.gm("erase", UWE)
    assert traces(harness, UWE) == [] and harness.mails(UWE) == [] and harness.mails(ERNA)
    assert harness.status()["outbox"] == {"pending": 0, "failed": 0}
    harness.write(UWE, "SUBSCRIBE")
    harness.tick()
    assert harness.ask(UWE, "YES").says(Message.SUBSCRIBED)


def test_the_command_leaves_nothing_to_a_later_pass(harness):
    harness.start()
    pbem("--home", harness.home, "gm", "erase", UWE)
    assert traces(harness, UWE) == []


def test_an_erasure_that_is_cut_short_is_finished_by_the_next_pass(harness, monkeypatch):
    harness.start().ask(UWE, "My hamster has died.")
    replace, room = disk.replace, iter(range(1))

    def failing(path, content, **options):
        if path.parent.name == "outbox" and next(room, None) is None:
            raise OSError(28, "No space left on device")
        replace(path, content, **options)

    with monkeypatch.context() as patch, pytest.raises(StoreError, match="finish erasing"):
        patch.setattr(disk, "replace", failing)
        harness.gm("erase", UWE)
    assert traces(harness, UWE)
    erase.sweep(harness.zine)
    assert traces(harness, UWE, "hamster") == []


@pytest.mark.parametrize(
    ("who", "cause"),
    [
        ("uwe@example.com", Message.NOBODY_AT_ADDRESS),
        ("Uwe", Message.NO_ADDRESS),
        (GM, Message.ERASING_A_GM),
    ],
)
def test_a_slip_erases_nobody(harness, who, cause):
    harness.enrol()
    with refused(cause):
        harness.gm("erase", who)
    assert harness.manager(UWE)["active"]


def test_only_the_whole_address_is_masked():
    mask = Mask([UWE])
    for other in (f"j{UWE}", f"hans-{UWE}", f"o'{UWE}", f"{UWE}work", f"{UWE}.example.org"):
        assert not mask.finds(other.encode())
    for text in (f"<{UWE}>", f"'{UWE}'", f"Write to {UWE}.", json.dumps(f"a\n{UWE} „{UWE}")):
        assert UWE.encode() not in mask(text.encode())
