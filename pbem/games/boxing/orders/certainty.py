"""Decides whether an order is firm, doubtful or denied, by the words around it."""

from collections.abc import Sequence
from itertools import pairwise

from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.sentences import CLAUSE, Sentence
from pbem.games.contract import Certainty

_NEAR = 4  # words; a denial that is further from the numbers may be about something else
_DENYING = words.NOT | words.OLD | words.SPARRING  # sparring is never an order
_DENIAL = words.ORDERING | _DENYING | words.LAST | words.TIME


def certainty(
    intro: Sequence[Sentence], trail: Sentence | None, ending: str, *, led: bool
) -> Certainty:
    """`intro` leads up to the order, the nearest sentence first, and `ending` follows it.

    `led` says that the first of `intro` and the order are one sentence, and `trail` is its rest.
    """
    if _denied(intro, trail, ending, led):
        return Certainty.DENIED
    talk = any(sentence.unknown or "?" in sentence.ending for sentence in intro)
    if talk or (trail and (trail.unknown or "?" in trail.ending)):
        return Certainty.DOUBTFUL
    return Certainty.FIRM


def _denied(intro: Sequence[Sentence], trail: Sentence | None, ending: str, led: bool) -> bool:
    after = trail.clauses[0] if trail else None
    goes_on = after if after and not CLAUSE.search(ending) else None
    if "?" in (goes_on.ending if goes_on else ending).partition("\n")[0]:
        return True
    # A clause that is set off, as in "Last time: …", denies only if it says nothing else.
    before = [s.clauses[-1] for s in intro if s.announces or (led and s is intro[0])]
    if any(_denies(c.rest) and _DENIAL.issuperset(c.rest) for c in filter(None, [*before, after])):
        return True
    if led:
        lead = intro[0]
        return not CLAUSE.search(lead.ending) and _denies(lead.clauses[-1].rest[-_NEAR:], near=True)
    return goes_on is not None and _denies(goes_on.rest[:_NEAR], near=True)


def _denies(said: Sequence[str], *, near: bool = False) -> bool:
    last_time = any(a in words.LAST and b in words.TIME for a, b in pairwise(said))
    return last_time or not (_DENYING - words.OLD if near else _DENYING).isdisjoint(said)


def weakest(certainties: Sequence[Certainty]) -> Certainty:
    return max(certainties, key=list(Certainty).index)
