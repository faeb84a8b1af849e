"""An issue to 1,000 readers, beside Mailman 3 and beside a loop that only sends."""

import smtplib
from collections.abc import Iterator

from benchmarks.figures import Figure, medians, ratio, seconds, timed
from benchmarks.mailman import mailing_list
from benchmarks.sink import HOST, Sink
from benchmarks.zines import BenchZine, Testbed
from tests.rig import eventually

READERS, MANAGERS, RUNS = 1000, 2, 3


def mail_issue(bench: BenchZine, sink: Sink, readers: int) -> float:
    """From the GM's `approve` until the sink has the last copy. The daemon must be running."""
    bench.deliver(bench.orders(bench.managers))
    eventually(lambda: bench.ordered() == len(bench.managers), "the orders")
    bench.act("close")
    bench.wait_until_idle()
    expected = sink.count + readers + len(bench.managers) + 1
    took = timed(lambda: (bench.act("approve"), sink.wait_for(expected)))
    bench.wait_until_idle()
    assert sink.count == expected
    return took


def beside_mailman(testbed: Testbed) -> Iterator[Figure]:
    with Sink() as sink:
        bench = testbed.zine(sink, MANAGERS, READERS, max_attachment_kb=0)
        with bench.daemon(), mailing_list(testbed.folder / "mailman", sink, READERS) as mailman:
            copies: list[bytes] = []

            def ours() -> float:
                took = mail_issue(bench, sink, READERS)
                copies.append(bench.last_mails(["reader0@example.com"]).popitem()[1].raw)
                return took

            def theirs() -> float:
                expected = sink.count + READERS
                return timed(lambda: (mailman.post(copies[-1]), sink.wait_for(expected)))

            def bare() -> float:
                with smtplib.SMTP(HOST, sink.port, "client.example.org") as smtp:
                    readers = (f"reader{n}@example.com" for n in range(READERS))
                    sending = (smtp.sendmail(bench.address, to, copies[-1]) for to in readers)
                    return timed(lambda: list(sending))

            pbem, other, loop = medians(RUNS, ours, theirs, bare)
    work = f"An issue of {sum(map(len, copies)) / RUNS / 1000:.0f} KB to {READERS:,} readers"
    beside, times = f"Mailman 3: {seconds(other)}", other / pbem
    yield Figure(work, seconds(pbem), beside, f"{times:.0f}× faster", "≥ 10×", times >= 10)
    yield ratio("The same", pbem, "an smtplib loop", loop, 2)
