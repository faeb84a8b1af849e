"""kill -9 in the middle of work, again and again, through whole rounds."""

import itertools
import random
import signal
import time
from collections import Counter
from contextlib import closing

from tests.faults.audit import audit
from tests.faults.league import FULL, League
from tests.faults.tracer import PHASES, Tracer
from tests.process import PATIENCE
from tests.rig import eventually

MAIN_PHASES = ("intake", "closing", "approval", "dispatch")
KILLS, ROUNDS, MANAGERS, READERS = (500, 6, 8, 20) if FULL else (12, 1, 4, 6)


class Killer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.kills = Counter()  # by what was going on when the process died
        self.in_flight = Counter()
        # Seconds and steps: a guess, and then what has been measured.
        self._lengths = {phase: [(0.01, 8)] for phase in PHASES}

    def strike(self, league, aim, times, is_undone):
        """Starts and kills daemons, as long as there is such work left for them."""
        for _ in range(times):
            if is_undone():
                self._one_life(league, aim, is_undone)
                assert not league.zine.read().state.set_aside  # and the store opens

    def _one_life(self, league, aim, is_undone):
        """It ends at a random time, or before a random write. Times alone seldom hit a commit."""
        seconds, steps = self.random.choice(self._lengths[aim][-10:])
        share, timed = self.random.random(), self.random.random() < 0.5
        skip = self.random.randrange(3) if aim == "dispatch" else 0
        tracer = Tracer(aim, skip, None if timed else int(share * (steps + 1)))
        daemon = league.start("run", hooks=[tracer])
        limit = time.monotonic() + PATIENCE
        while daemon.status is None:
            if tracer.reached.poll(0.1):
                time.sleep(share * seconds)
                break
            if not is_undone() and aim not in tracer.active:
                break
            assert time.monotonic() < limit, f"the daemon does not get to its {aim}"
        daemon.kill()
        assert daemon.status == -signal.SIGKILL
        self.kills[aim if aim in tracer.active else next(iter(tracer.active), "between")] += 1
        self.in_flight[tracer.in_flight] += 1
        for phase, length in tracer.lengths.items():
            self._lengths[phase].append(length)


def play_round(league, killer):
    def unread():
        position = league.zine.read().state.positions.get("INBOX", (0, 0))
        return position[1] < len(league.asked)

    def unsent():
        return league.status()["outbox"]["pending"]

    def in_phase(phase):
        return lambda: league.status()["phase"] == phase

    def unarchived():
        return not (league.home / f"issues/{league.issue - 1:04}.txt").exists()

    league.all_but_one_order()
    killer.strike(league, "intake", 3, unread)
    for manager in killer.random.sample(list(league.rounds[-1].lineups), 2):
        league.order(manager)
    league.pass_deadline(league.set_deadline())
    killer.strike(league, "intake", 3, unread)
    killer.strike(league, "closing", 4, in_phase("open"))
    killer.strike(league, "dispatch", 2, unsent)
    daemon = league.start_daemon()
    league.draft()
    daemon.stop()

    league.say_ok()
    killer.strike(league, "approval", 4, in_phase("draft"))
    killer.strike(league, "dispatch", 5, lambda: in_phase("draft")() or unsent())
    killer.strike(league, "backup", 2, lambda: not league.is_backed_up())
    killer.strike(league, "archive", 2, unarchived)
    daemon = league.start_daemon()
    eventually(league.is_published, "the issue")
    daemon.stop()
    league.renew_codes()


def test_kills_lose_nothing_and_repeat_only_the_mail_in_flight(rig, tmp_path, record_property):
    killer, totals = Killer(seed=1), Counter()
    for seed in itertools.count():
        with closing(League(rig, tmp_path / str(seed), seed, MANAGERS, READERS)) as league:
            for _ in range(ROUNDS):
                play_round(league, killer)
            repeats = audit(league)
        assert repeats <= killer.in_flight
        assert not [*league.home.rglob(".*.tmp"), *league.home.rglob(".unfinished")]
        totals["rounds"] += ROUNDS
        totals["orders"] += sum(len(sent.press) for sent in league.rounds)
        totals["copies of issues"] += ROUNDS * (MANAGERS + READERS + 1)
        totals["repeated mails"] += repeats.total()
        hits = [killer.kills[phase] for phase in MAIN_PHASES]
        if sum(hits) >= KILLS and all(hits):
            break
    for name, count in {**{f"kills, {k}": n for k, n in killer.kills.items()}, **totals}.items():
        record_property(name, count)
