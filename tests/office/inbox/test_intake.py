"""Nothing is lost, and nothing counts twice."""

from datetime import timedelta

import pytest

from pbem.errors import StoreError
from pbem.letter import LetterKind
from pbem.office.inbox import routing
from tests.harness import ERNA, FIRST, GM, OTTO, SECOND, UWE, ZINE, compose, typed
from tests.messages import Message


@pytest.fixture
def zine(harness):
    return harness.start()


def break_on_uwe(monkeypatch, failure):
    """The failure comes after his order has been filed."""

    def member(tx, incoming):
        taken = original(tx, incoming)
        if incoming.mail.sender == UWE:
            raise failure
        return taken

    original = routing.RULES["member"]
    monkeypatch.setitem(routing.RULES, "member", member)


def test_the_raw_mail_is_kept_and_the_inbox_left_alone(zine):
    mail = zine.reply(UWE, "Gibberish")
    zine.tick()
    [kept] = (zine.home / "data/mail").iterdir()
    assert mail["Message-ID"].encode() in kept.read_bytes()
    assert len(zine.servers.mails(ZINE)) == 1


def test_a_copy_has_no_second_effect(zine):
    first = zine.reply(UWE, typed(FIRST))
    zine.deliver(first)
    zine.reply(UWE, typed(SECOND))
    zine.tick()
    zine.configure()
    zine.deliver(b"Received: by mx.example.org\n" + first.as_bytes())
    zine.tick()
    assert zine.order(UWE) == SECOND and len(zine.news(UWE)) == 2


def test_a_new_uidvalidity_repeats_nothing_and_skips_nothing(zine):
    zine.ask(UWE, typed(FIRST))
    with zine.zine.transaction() as tx:
        tx.state.positions["INBOX"] = (1, 999_999)
    zine.reply(ERNA, typed(SECOND))
    zine.tick()
    assert zine.news(UWE) == [] and zine.order(ERNA) == SECOND


def test_mail_from_before_the_zine_began_has_no_effect(harness):
    harness.configure(senders="trust")
    harness.write(UWE, typed(FIRST))
    harness.clock.now += timedelta(minutes=1)
    harness.start()
    assert harness.order(UWE) is None and len(harness.mails(UWE)) == 1


def test_a_mail_that_breaks_the_program_is_set_aside_and_can_be_read_again(zine, monkeypatch):
    for address in (ERNA, UWE, OTTO):
        zine.reply(address, typed(FIRST))
    with monkeypatch.context() as patch:
        break_on_uwe(patch, ZeroDivisionError())
        zine.tick()
        zine.tick()
    assert [zine.order(address) for address in (ERNA, UWE, OTTO)] == [FIRST, None, FIRST]
    assert [len(zine.news(address)) for address in (ERNA, UWE, OTTO)] == [1, 1, 1]
    assert [mail.says(Message.MAIL_SET_ASIDE) for mail in zine.news(GM)] == [True]
    zine.gm("reread")
    assert zine.order(UWE) == FIRST and zine.status()["concerns"] == []


def test_a_set_aside_order_spares_the_nmr(zine, monkeypatch):
    zine.reply(UWE, typed(FIRST))
    break_on_uwe(monkeypatch, RecursionError())
    zine.pass_deadline()
    assert zine.last(GM, LetterKind.DRAFT).says(Message.SPARED_SET_ASIDE, names=["Uwe"])


def test_a_full_disk_blames_no_mail(zine, monkeypatch):
    zine.reply(UWE, typed(FIRST))
    with monkeypatch.context() as patch:
        break_on_uwe(patch, StoreError("No space left on device"))
        for _ in range(6):
            with pytest.raises(StoreError):
                zine.tick()
    zine.tick()
    assert zine.order(UWE) == FIRST and len(zine.news(UWE)) == 1


def test_the_live_file_does_not_grow_with_the_issues(zine):
    sizes = []
    for _ in range(12):
        zine.write(f"spam{len(sizes)}@example.com", "Hello")
        zine.play_round(UWE, ERNA, OTTO)
        sizes.append((zine.home / "data/zine.json").stat().st_size)
    assert sizes[-1] < 2 * sizes[2]


def test_another_mailbox_with_the_same_uidvalidity_is_read_from_its_first_mail(harness):
    harness.start().ask(UWE, typed(FIRST))
    [answered] = harness.servers.mails(ZINE)
    harness.configure("imap", user="second@example.org")
    order = compose(ERNA, typed(SECOND), date=harness.clock(), answers=harness.last(ERNA))
    for raw in (order.as_bytes(), answered):
        harness.servers.deliver("second@example.org", raw)
    harness.tick()
    assert harness.order(ERNA) == SECOND
    assert harness.news(UWE) == [], "a mail that has moved along is not answered again"
