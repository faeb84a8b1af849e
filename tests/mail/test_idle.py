import threading
from contextlib import contextmanager

import pytest

from pbem.mail import idle
from pbem.mail.idle import Watcher
from tests.mail.fake_servers import listening, local, mail, tapped
from tests.rig import eventually


@contextmanager
def watching(account, on_mail):
    before = set(threading.enumerate())
    watcher = Watcher(account, "INBOX", on_mail)
    watcher.start()
    threads = [t for t in set(threading.enumerate()) - before if t.name == "pbem-idle"]
    try:
        yield threads
    finally:
        watcher.stop()
    eventually(lambda: not any(t.is_alive() for t in threads), "the watcher to end", timeout=10)


@pytest.fixture
def calls():
    return threading.Semaphore(0)


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(idle, "SHORTEST_PAUSE", 0.01)


def test_each_new_mail_wakes(box, calls):
    with watching(box.imap, calls.release):
        assert calls.acquire(timeout=20)
        for number in range(2):
            box.put(mail(number))
            assert calls.acquire(timeout=20)


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_it_wakes_and_stops_over_tls(rig, calls, security):
    address = rig.address()
    with watching(rig.imap_account(address, security), calls.release):
        assert calls.acquire(timeout=20)
        rig.deliver(mail("eins"), address)
        assert calls.acquire(timeout=20)


def test_mail_that_comes_just_before_an_idle_is_not_missed(box, calls):
    waiting = [mail(1), mail(2)]

    def on_mail():
        if waiting:
            box.put(waiting.pop())
        calls.release()

    with watching(box.imap, on_mail):
        assert all(calls.acquire(timeout=20) for _ in range(3))


def test_it_goes_on_after_a_cut(box, calls):
    with tapped(box.imap) as (tap, account), watching(account, calls.release):
        assert calls.acquire(timeout=20)
        tap.cut()
        box.put(mail("eins"))
        assert calls.acquire(timeout=20)


def test_a_silent_idle_is_renewed_without_waking(servers, monkeypatch):
    monkeypatch.setattr(idle, "RENEW_AFTER", 0.02)
    woken = []
    with (
        tapped(local(servers.imap_port)) as (tap, account),
        watching(account, lambda: woken.append(True)),
    ):
        eventually(lambda: tap.count(b" IDLE") >= 3, "three IDLEs")
    assert len(woken) == 1


def test_it_does_nothing_where_there_is_no_idle(servers, calls):
    with tapped(local(servers.imap_port)) as (tap, account):
        tap.to_client = lambda line: line.replace(b" IDLE", b"")
        with watching(account, calls.release) as threads:
            eventually(lambda: not any(t.is_alive() for t in threads), "the watcher to give up")
    assert (tap.count(b"LOGIN"), tap.count(b"IDLE"), calls.acquire(blocking=False)) == (1, 0, False)


def pauses_of(account, count):
    """The first pauses that a watcher asks for."""
    pauses = []
    watcher = Watcher(account, "INBOX", lambda: None)
    watcher._stopped.wait = pauses.append
    watcher.start()
    try:
        eventually(lambda: len(pauses) >= count, "pauses")
    finally:
        watcher.stop()
    return pauses[:count]


def test_it_backs_off_from_a_server_that_hangs_up():
    with listening(lambda connection: None) as port:
        assert pauses_of(local(port), 4) == [0.01, 0.02, 0.04, 0.08]


def test_a_talkative_server_does_not_make_it_spin(servers):
    with tapped(local(servers.imap_port)) as (tap, account):
        tap.to_client = lambda line: line + b"* OK Still here\r\n" * line.startswith(b"+")
        assert min(pauses_of(account, 3)) > 0
    assert len(tap.clients) == 1
