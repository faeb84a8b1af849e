"""Who fights with what, and who gets an NMR, by the manuals. It imports nothing from `pbem`.

It covers one season of boxing with one boxer a manager, and is told each deadline.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

NOTICE = timedelta(weeks=2) / 4


@dataclass(eq=False)
class Order:
    manager: str
    lineup: list[int] | None  # None is SAME AGAIN
    state: str  # "counts", "held", "questioned" or "refused"
    arrived: datetime
    sent_in: int
    issue: int
    late: bool  # for the round before `issue`
    doubtful: bool = False
    stood: list[int] | None = None  # SAME AGAIN keeps the order that its receipt named


class Model:
    def __init__(self, lineups, nmrs, now, deadline):
        self.issue, self.closed, self.correcting = 1, False, False
        self.correctable = []  # the latest issue, until the next round closes
        self.orders = []
        self.fought = {0: lineups}  # by issue and manager
        # These three hold each manager's issues. NMRs from before the first are numbered below it.
        self.nmrs = {manager: set(range(-count, 0)) for manager, count in nmrs.items()}
        self.tries_used, self.excused = defaultdict(set), defaultdict(set)
        self.announce(now, deadline)

    @property
    def playing(self):
        """Who is not expelled. While an issue is corrected, its NMRs still stand."""
        return [manager for manager, issues in self.nmrs.items() if len(issues) < 3]

    @property
    def fighting(self):
        return list(self.fought[self.issue]) if self.correcting else self.playing

    @property
    def current(self):
        """The round in which a mail arrives."""
        return self.issue + self.correcting

    def _his(self, manager, state, issue=None):
        wanted = manager, state, issue or self.issue
        found = [one for one in self.orders if (one.manager, one.state, one.issue) == wanted]
        return sorted(found, key=lambda order: order.arrived)

    # Managers

    def is_late(self, arrived):
        return not self.correcting and (self.closed or arrived > self.deadline)

    def send(self, manager, lineup, state, now, ahead=0):
        late = not ahead and self.is_late(now)
        order = Order(manager, lineup, state, now, self.current, self.current + ahead + late, late)
        if state == "doubtful":
            order.state, order.doubtful = "counts", True
        sent = self.sent_before_redo[manager] if self.correcting else self._sent(manager)
        if sent and not lineup:
            order.stood = sent[-1]
        self._file(order)
        return order

    def _file(self, order):
        """A doubtful order waits for a yes if it would replace one from this round."""
        self.orders.append(order)
        counting = self._his(order.manager, "counts", order.issue)
        if order in counting:
            for later in [one for one in counting if one.sent_in == self.current][1:]:
                if later.doubtful and later.arrived >= order.arrived:
                    later.state = "questioned"

    def confirm(self, order):
        """It counts from its first arrival. If its round has closed, it still spares him there."""
        late = self.is_late(order.arrived)
        if order.state == "questioned" and order.issue < self.current:
            return
        if order.issue == self.current + late:
            self.orders.remove(order)
        self._file(
            replace(order, state="counts", issue=self.current + late, late=late, doubtful=False)
        )

    # The GM

    def announce(self, now, deadline):
        self.deadline, self.asked = deadline, dict.fromkeys(self.nmrs, now)

    def close(self):
        self.closed, self.correctable = True, []
        self.unwarned = {one for one, at in self.asked.items() if at > self.deadline - NOTICE}

    def reopen(self, now, deadline):
        self.closed = False
        self.announce(now, deadline)
        self.accept([one for one in self.orders if one.late and one.issue > self.issue])

    def acceptable(self, manager):
        """His late orders, unless he has sent a later one for this round."""
        late = [one for one in self._his(manager, "counts", self.issue + 1) if one.late]
        newest = max(late + self._his(manager, "counts"), key=lambda o: o.arrived, default=None)
        # The manuals do not say whether a refused late try then still spares him in the next round.
        return late if newest in late and not self._his(manager, "refused", self.issue + 1) else []

    def accept(self, orders):
        for order in orders:
            order.issue, order.late = self.issue, False

    def enter(self, manager, lineup, now):
        self.orders.append(Order(manager, lineup, "counts", now, self.issue, self.issue, False))

    def pardon(self, manager, now):
        if manager not in self.playing:
            self.asked[manager] = now
            if self.closed:  # he was barred from this round
                self.excused[manager].add(self.issue)
        self.excused[manager].add(max(self.nmrs[manager]))
        self.nmrs[manager].remove(max(self.nmrs[manager]))

    # Results

    def _sent(self, manager):
        orders = self._his(manager, "counts")
        lineups = [one.stood for one in orders[:1]] + [one.lineup for one in orders]
        return list(filter(None, lineups))

    def lineup(self, manager):
        before = (issue for number, issue in self.fought.items() if number < self.issue)
        return (self._sent(manager) or [one[manager] for one in before if manager in one])[-1]

    def has_ordered(self, manager):
        return bool(self._his(manager, "counts"))

    def verdict(self, manager):
        """Why he gets no NMR in the closed round, or "NMR"."""
        reasons = {
            "ordered": self.has_ordered(manager),
            "excused": self.issue in self.excused[manager],
            "held": self._his(manager, "held"),
            "unwarned": manager in self.unwarned,
            "tried": len(self.tries_used[manager] - {self.issue}) < 2
            and self._his(manager, "refused") + self._his(manager, "questioned"),
        }
        return next((reason for reason, holds in reasons.items() if holds), "NMR")

    def approve(self, now, deadline):
        self.fought[self.issue] = {manager: self.lineup(manager) for manager in self.fighting}
        for manager in self.fought[self.issue]:
            self.nmrs[manager].discard(self.issue)
            self.tries_used[manager].discard(self.issue)
            if (verdict := self.verdict(manager)) in ("NMR", "tried"):
                (self.nmrs if verdict == "NMR" else self.tries_used)[manager].add(self.issue)
        for manager in self.nmrs.keys() - self.playing:
            for order in self._his(manager, "counts", self.issue + 1):
                self.orders.remove(order)
        self.correctable = [self.issue]
        self.issue, self.closed, self.correcting = self.issue + 1, False, False
        self.announce(now, deadline)

    def redo(self):
        self.sent_before_redo = {manager: self._sent(manager) for manager in self.nmrs}
        self.issue, self.closed, self.correcting = self.issue - 1, True, True
