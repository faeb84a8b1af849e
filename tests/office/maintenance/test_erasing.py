import json

import pytest

from pbem.errors import Refused
from pbem.games.verify import parse_record, verify
from pbem.office.maintenance import sweeping
from pbem.office.maintenance.erase import Mask
from pbem.office.maintenance.imports import import_readers
from pbem.store import disk, paths
from pbem.store.disk import StoreError
from tests.real_zine import pbem
from tests.table import ERNA, FIRST, GM, OTTO, UWE, compose, typed

SECOND_ADDRESS = "u.faust@example.com"


def traces(table, *words):
    files = (path for path in table.home.rglob("*") if path.is_file())
    return [
        (str(path.relative_to(table.home)), word)
        for path in files
        for word in words
        if word.encode() in path.read_bytes().lower()
    ]


def renumber(table):
    """As after a new UIDVALIDITY, the whole inbox is read again."""
    with table.zine.transaction() as tx:
        tx.state.positions = dict.fromkeys(tx.state.positions, (0, 0))
    table.tick()


def test_nothing_of_a_manager_is_left_but_what_was_published(table):
    table.start()
    with table.zine.transaction() as tx:
        tx.set_addresses(tx.member_at(UWE), [UWE, SECOND_ADDRESS])
        import_readers(tx, f"email\n{UWE}\nrita@example.com".encode())
    table.ask(UWE, "My hamster has died.")
    table.ask(GM, "Oh dear", table.last(GM, "Mail from Uwe"))
    table.reply(ERNA, typed(FIRST), Cc=f"Uwe <{UWE.upper()}>")
    encoded = compose(OTTO, "", answers=table.last(OTTO), date=table.clock())
    encoded.set_content(f"{typed(FIRST)}\n\nGreetings to {UWE}", cte="base64")
    table.deliver(encoded)
    table.play_round(UWE)
    published = table.record(1)
    table.write(SECOND_ADDRESS, "PRESS: Unconfirmed gossip")
    table.reply(UWE, "PRESS: Unprinted gossip")
    table.pass_deadline()
    table.news(UWE)
    assert traces(table, UWE) and traces(table, "hamster")

    assert "are erased" in table.ask(GM, f"ERASE {UWE}\nREASON: {UWE} asked for it")
    words = (UWE, SECOND_ADDRESS, "hamster", "gossip", encoded.get_payload().lower()[:40])
    assert traces(table, *words) == []
    assert [path.name for path in paths.automatic(table.home)] == ["0002-issue-1"]
    assert any("mail/" in file for file, _ in traces(table, "cc: uwe <****"))
    renumber(table)
    table.approve()
    assert traces(table, *words) == [] and table.news(UWE) == []
    assert table.record(1) == published and table.last(ERNA, "Issue 2")
    verify(*(parse_record(json.dumps(table.record(issue))) for issue in (2, 1)))
    assert [m["active"] for m in table.status()["games"]["boxen"]["managers"]] == [
        False,
        True,
        True,
    ]


def test_unread_and_unsent_mail_goes_too_but_he_may_write_again(table):
    table.enrol()
    table.write(UWE, "Hello")
    table.clock.skip(seconds=1)
    table.gm("erase", UWE)
    assert traces(table, UWE) == [] and table.mails(UWE) == [] and table.mails(ERNA)
    assert table.status()["outbox"] == {"pending": 0, "failed": 0}
    table.write(UWE, "SUBSCRIBE")
    table.tick()
    assert "subscribed" in table.ask(UWE, "YES")


def test_the_command_leaves_nothing_to_a_later_pass(table):
    table.start()
    pbem("--home", table.home, "gm", "erase", UWE)
    assert traces(table, UWE) == []


def test_an_erasure_that_is_cut_short_is_finished_by_the_next_pass(table, monkeypatch):
    table.start().ask(UWE, "My hamster has died.")
    replace, room = disk.replace, iter(range(1))

    def failing(path, content, **options):
        if path.parent.name == "outbox" and next(room, None) is None:
            raise OSError(28, "No space left on device")
        replace(path, content, **options)

    with monkeypatch.context() as patch, pytest.raises(StoreError, match="finish erasing"):
        patch.setattr(disk, "replace", failing)
        table.gm("erase", UWE)
    assert traces(table, UWE)
    sweeping.sweep(table.zine)
    assert traces(table, UWE, "hamster") == []


@pytest.mark.parametrize(
    ("who", "cause"),
    [("uwe@example.com", "knows nobody"), ("Uwe", "no mail address"), (GM, "GM's")],
)
def test_a_slip_erases_nobody(table, who, cause):
    table.enrol()
    with pytest.raises(Refused, match=cause):
        table.gm("erase", who)
    assert table.manager(UWE)["active"]


def test_only_the_whole_address_is_masked():
    mask = Mask([UWE])
    for other in (f"j{UWE}", f"hans-{UWE}", f"o'{UWE}", f"{UWE}work", f"{UWE}.example.org"):
        assert not mask.finds(other.encode())
    for text in (f"<{UWE}>", f"'{UWE}'", f"Write to {UWE}.", json.dumps(f"a\n{UWE} „{UWE}")):
        assert UWE.encode() not in mask(text.encode())
