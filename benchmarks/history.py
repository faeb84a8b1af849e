"""One daemon publishes 100 issues. Has it grown, and has an order become slower?"""

from collections.abc import Iterator
from contextlib import ExitStack, closing

from benchmarks.figures import Figure, Trial, medians, memory, ratio, timed
from benchmarks.sink import Sink
from benchmarks.stand import Paper, Stand, megabytes
from pbem.app import App
from pbem.office.rounds import orders
from tests.rig import eventually

ISSUES, MANAGERS, READERS, RUNS = 100, 12, 50, 21
WARM = 10  # issues, by which the daemon has been through a whole season
LEVEL = 1.1


def _play_round(paper: Paper) -> None:
    paper.put(paper.orders(paper.managers))
    eventually(lambda: not orders.missing(paper.zine.read()), "the orders")
    paper.act("close")
    paper.act("approve")
    paper.await_quiet()


def _one_order(paper: Paper, sink: Sink, work: Trial, waiting: Iterator[bytes]) -> Trial:
    def trial() -> float:
        paper.put([next(waiting)])
        expected, took = sink.count + 1, work()
        sink.wait_for(expected)
        return took

    return trial


def hundred_issues(stand: Stand) -> Iterator[Figure]:
    with Sink() as sink, ExitStack() as stack:
        old = stand.zine(sink, MANAGERS, READERS)
        with old.daemon() as daemon:
            sizes = []
            for _ in range(ISSUES):
                _play_round(old)
                sizes.append(megabytes(daemon.pid))
        early, late = sizes[WARM - 1], sizes[-1]
        yield memory(f"The daemon, idle after {ISSUES} issues", late, 100)
        beside, growth = f"after {WARM}: {early:.0f} MB", late / early
        level = growth <= LEVEL
        yield Figure("The same", f"{late:.0f} MB", beside, f"{growth:.2f}×", f"≤ {LEVEL}×", level)

        trials = []
        for paper in (old, stand.zine(sink, MANAGERS, READERS)):
            with paper.zine.transaction() as tx:
                tx.state.exchanges.clear()  # the reply limits' counts, which last for a day
            first, second = paper.enrol(2)
            waiting = iter([raw for _ in range(RUNS) for raw in paper.orders([first, second])])
            app = stack.enter_context(closing(App(paper.zine)))
            app.tick()
            trials += [
                _one_order(paper, sink, lambda s=app: timed(s.tick), waiting),
                _one_order(paper, sink, lambda p=paper: timed(lambda: p.run("tick")), waiting),
            ]
        warm, cold, new_warm, new_cold = medians(RUNS, *trials)
    order = f"One order after {ISSUES} issues"
    yield ratio(f"{order}, a daemon's pass", warm, "a new zine", new_warm, 1.2)
    yield ratio(f"{order}, `pbem tick`", cold, "a new zine", new_cold, 1.2)
