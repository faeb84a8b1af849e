"""The smallest state with seats, as a new game would write it."""

from pbem.games.contract import Entry
from pbem.games.seats import SeatedState, SeatHolder
from pbem.text import Text

PLAYING, BANNED, FULL, NO_NMR = (Text(id=why) for why in ("playing", "banned", "full", "no NMR"))


class Club(SeatedState[SeatHolder]):
    members: dict[str, SeatHolder]
    year: int = 1

    @property
    def seats(self):
        return self.members

    @property
    def period(self):
        return self.year

    @classmethod
    def of(cls, *names):
        return cls(members={name: SeatHolder(name=name) for name in names})

    def join(self, name):
        nmrs = self.admit(Entry(name, name, []), {}, playing=PLAYING, banned=BANNED)
        self.members[name] = SeatHolder(name=name, nmrs=nmrs)
