"""A small game, and a manager's mail to it."""

from datetime import UTC, datetime
from itertools import count

from pbem.games.boxing.orders.claims import claim, misplaced
from pbem.games.boxing.settings import Settings
from pbem.games.boxing.state import Boxer, Manager, State
from pbem.games.contract import Certainty, Filed, Round
from pbem.lines import Line, Origin

JAB, KID = "Jürgen Jab", "Kid 77"
A = (8, 5, 4, 8, 10, 3, 5, 7, 6, 4, 6, 4)
B = (3, 3, 9, 7, 7, 8, 3, 6, 9, 1, 5, 9)
NOW = datetime(2027, 1, 5, 12, tzinfo=UTC)


def typed(values, separator=" "):
    return separator.join(map(str, values))


def game(*boxers):
    state, ids = State(), count(1)
    stables = {"Uwe": boxers or [JAB], "Rita": ["Otto Ohnmacht", "Der Hammer"]}
    for manager, names in stables.items():
        stable = [Boxer(id=next(ids), name=name) for name in names]
        state.managers[manager.lower()] = Manager(name=manager, boxers=stable)
    return state


def findings(text, state=None, *, subject="", old="", below=Origin.OLD, filed=(), sparring=True):
    """`{A}` and `{B}` in the text stand for two legal line-ups."""
    parts = [(subject, Origin.NEW, 0), (text, Origin.NEW, 1), (old, below, 1)]
    rows = [
        (row.replace("{A}", typed(A)).replace("{B}", typed(B)), origin, part)
        for words, origin, part in parts
        for row in words.splitlines()
    ]
    lines = [Line(number, *row) for number, row in enumerate(rows)]
    standing = {"uwe": {order.slot: Filed(order, NOW) for order in filed}}
    round_ = Round(3, NOW.replace(day=8), state or game(), standing)
    found = claim(round_, "uwe", lines, NOW, Settings(rules="boxing", sparring=sparring))
    return found if orders(found) else found + misplaced(round_, "uwe", lines)


def orders(found):
    return [order for finding in found for order in finding.orders.values()]


def read(text, *boxers, **mail):
    """The line-ups that count, by boxer, and whether anything was refused or asked."""
    state = game(*boxers)
    found = findings(text, state, **mail)
    uwe = state.managers["uwe"]
    counting = orders(finding for finding in found if finding.certainty is not Certainty.DENIED)
    lineups = {uwe.boxer(o.boxer).name: o.lineup for o in counting if o.kind == "lineup"}
    return lineups, any(finding.problem and finding.tried for finding in found)


def veterans(*names):
    state = game(*names)
    for boxer in state.managers["uwe"].boxers:
        boxer.lineup = B
    return state, *state.managers["uwe"].boxers
