"""Reading and answering orders, beside loops that only fetch and reply."""

import smtplib
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle

from imapclient import IMAPClient

from benchmarks.figures import Figure, medians, ratio, seconds, timed
from benchmarks.sink import HOST, Sink
from benchmarks.stand import Paper, Stand
from tests.rig import Rig

BACKLOG, BACKLOGS, RECEIPTS = 1000, 3, 21


@contextmanager
def _inbox(rig: Rig, address: str) -> Iterator[IMAPClient]:
    context = ssl.create_default_context(cafile=rig.ca)
    with IMAPClient(HOST, rig.ports["imaps"], ssl_context=context) as imap:
        imap.plain_login(address, rig.password)
        imap.select_folder("INBOX", readonly=True)
        yield imap


def _bare_backlog(paper: Paper, receipt: bytes) -> None:
    rig = paper.rig
    with _inbox(rig, paper.address) as imap:
        fetched = imap.fetch(imap.search()[-BACKLOG:], ["BODY.PEEK[]"])
    assert len(fetched) == BACKLOG
    context = ssl.create_default_context(cafile=rig.ca)
    with smtplib.SMTP_SSL(HOST, rig.ports["smtps"], "example.org", context=context) as smtp:
        smtp.ehlo()
        login = f"\0{paper.address}\0{rig.password}".encode()
        smtp.docmd("AUTH PLAIN", smtplib.encode_base64(login, eol=""))  # `login` takes only ASCII
        for manager in paper.managers:
            smtp.sendmail(paper.address, manager, receipt)


def backlog(stand: Stand) -> Iterator[Figure]:
    paper = stand.zine(None, BACKLOG)

    def ours() -> float:
        paper.put(paper.orders(paper.managers))
        stand.rig.settle()
        first = paper.zine.read().state.batches + 1
        took = timed(lambda: paper.run("tick"))
        sent = [delivery.result for delivery in paper.outbox().since(first)]
        assert sent == ["sent"] * BACKLOG and paper.ordered() == BACKLOG
        return took

    def bare() -> float:
        [receipt] = paper.last_mails(paper.managers[:1]).values()
        stand.rig.settle()
        return timed(lambda: _bare_backlog(paper, receipt.raw))

    pbem, loop = medians(BACKLOGS, ours, bare)
    yield ratio(f"A backlog of {BACKLOG:,} orders", pbem, "a bare fetch and replies", loop, 3)


def _bare_replies(rig: Rig, address: str, sink: Sink, done: threading.Event) -> None:
    with _inbox(rig, address) as imap:
        seen = 0
        while not done.is_set():
            imap.idle()
            imap.idle_check(5)
            imap.idle_done()
            for uid in (uid for uid in imap.search() if uid > seen):
                raw, seen = imap.fetch([uid], ["BODY.PEEK[]"])[uid][b"BODY[]"], uid
                with smtplib.SMTP(HOST, sink.port, "example.org") as smtp:
                    smtp.sendmail(address, "manager@example.net", raw)


def receipt(stand: Stand) -> Iterator[Figure]:
    with Sink() as sink:
        paper, bare = stand.zine(sink, RECEIPTS), Paper(stand.rig, stand.folder)
        orders, done = cycle(paper.orders(paper.managers)), threading.Event()
        loop = threading.Thread(target=_bare_replies, args=(stand.rig, bare.address, sink, done))

        def answered(by: Paper) -> float:
            time.sleep(1)  # until it idles again
            expected = sink.count + 1
            by.put([next(orders)])
            return timed(lambda: sink.wait_for(expected))

        with paper.daemon():
            loop.start()
            try:
                time.sleep(3)
                pbem, other = medians(RECEIPTS, lambda: answered(paper), lambda: answered(bare))
            finally:
                done.set()
                loop.join()
        assert paper.ordered() == RECEIPTS
    work, beside = "From an order's arrival to its receipt", f"a bare IDLE loop: {seconds(other)}"
    more = pbem - other
    yield Figure(work, seconds(pbem), beside, f"{more:+.2f} s", "≤ +0.5 s", more <= 0.5)
