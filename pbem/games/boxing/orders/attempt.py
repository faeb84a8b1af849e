"""An order with the sentences around it, which make it firm, doubtful or denied."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.boxer_names import Mention
from pbem.games.boxing.orders.notation.candidate import Candidate, Flaw
from pbem.games.boxing.orders.sentences import CLAUSE, FULL_STOP, Sentence
from pbem.games.boxing.orders.tokens import BLANK
from pbem.games.contract import Certainty

_NEAR = 4  # words; a denial that is further from the numbers may be about something else
_DENYING = words.NOT | words.SPARRING
_DENIAL = words.ORDERING | _DENYING | words.OLD | words.LAST | words.TIME


@dataclass(eq=False)
class Attempt:
    candidate: Candidate
    body: Sentence  # from its first number or keyword to its last
    lead: Sentence | None  # the start of its own sentence
    above: list[Sentence]  # the sentences before that, the nearest first
    trail: Sentence | None  # the rest of its sentence
    below: Sentence | None
    intro: list[Sentence] = field(default_factory=list)  # `lead`, and what announces it
    names: list[Mention] = field(default_factory=list)
    shared: bool = False  # it is meant for all who are named, or for all his boxers
    sparring: bool = False

    @property
    def headings(self) -> list[Sentence]:
        return [s for s in self.above if not s.is_notation and not s.is_courtesy]

    @property
    def label(self) -> Sentence | None:
        """Its own sentence, or else the line before it, if that ends with a colon."""
        return self.lead or next((s for s in self.headings[:1] if s.announces), None)

    @property
    def named(self) -> bool:
        return any(name.own for name in self.names)

    def introduction(self) -> Iterator[Sentence]:
        """The labels before it, up to and with the sentence that announces it.

        A finished sentence announces nothing if the order has a label or a paragraph of its own.
        """
        labelled = False
        for sentence in filter(None, [self.lead, *self.above]):
            apart = FULL_STOP.search(sentence.ending) and (labelled or BLANK in sentence.ending)
            if sentence.is_courtesy or (apart and not sentence.announces):
                return
            if not sentence.is_notation:
                yield sentence
                if sentence.unknown:
                    return
                labelled = True

    @property
    def lines(self) -> set[int]:
        """Its own sentence, its name, the labels above it and the sum below it."""
        labels = takewhile(lambda s: not s.unknown and not s.is_courtesy, self.above)
        own = [self.lead, self.trail, *labels, self.below if self._has_sum_below else None]
        tokens = [token for sentence in own if sentence for token in sentence.tokens]
        tokens += [name.tokens[0] for name in self.names]
        first, last = self.body.tokens[0].line, self.body.tokens[-1].line
        return {*range(first.number, last.number + 1), *(token.line.number for token in tokens)}

    @property
    def _has_sum_below(self) -> bool:
        below = self.below
        if not below or below.unknown or below.found or below.announces:
            return False
        return any(token.value and not token.small for token in below.tokens)

    @property
    def unread(self) -> set[int]:
        """The lines of its body that the GM must see."""
        if self.candidate.flaw is Flaw.LOOSE or (self._denied and not self.sparring):
            return {token.line.number for token in self.body.tokens}
        talk = self.body.unknown if self.candidate.edits is None else []
        return {token.line.number for token in talk if token.word not in words.NOTATION}

    @property
    def certainty(self) -> Certainty:
        if self._denied:
            return Certainty.DENIED
        around = filter(None, [*self.intro, self.trail])
        talk = self.unread or any(s.unknown or "?" in s.ending for s in around)
        return Certainty.DOUBTFUL if talk else Certainty.FIRM

    @property
    def _denied(self) -> bool:
        lead, after = self.lead, self.trail.clauses[0] if self.trail else None
        goes_on = None if CLAUSE.search(self.body.ending) else after
        if "?" in (goes_on or self.body).ending.partition("\n")[0]:
            return True
        # A clause that is set off, as in "Last time: …", denies only if it says nothing else.
        before = [s.clauses[-1] for s in self.intro if s.announces or s is lead]
        bare = [c for c in (*before, after) if c and _DENIAL.issuperset(c.rest)]
        if any(clause.says(words.OLD) or _denies(clause.rest) for clause in bare):
            return True
        if lead:
            return not CLAUSE.search(lead.ending) and _denies(lead.clauses[-1].rest[-_NEAR:])
        return goes_on is not None and _denies(goes_on.rest[:_NEAR])


def _denies(said: Sequence[str]) -> bool:
    last_time = any(a in words.LAST and b in words.TIME for a, b in pairwise(said))
    return last_time or not _DENYING.isdisjoint(said)
