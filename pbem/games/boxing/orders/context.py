"""Decides from the sentences around each line-up whose it is, and whether it is sparring."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.boxer_names import Mention, Sender
from pbem.games.boxing.orders.certainty import certainty
from pbem.games.boxing.orders.notation.candidate import Candidate
from pbem.games.boxing.orders.sentences import FULL_STOP, Sentence, ends, sentences
from pbem.games.boxing.orders.tokens import BLANK, Token
from pbem.games.contract import Certainty
from pbem.parsing.names import Fit
from pbem.parsing.numbers import ORDINALS

_SENTENCES_ABOVE = 4
_NOTATION = words.ROUND | words.UNIT | words.STRETCH | {*ORDINALS, ""}


@dataclass
class Attempt:
    """Numbers that may be a line-up, with the sentences around them and what those say."""

    candidate: Candidate
    body: Sentence  # from its first number to its last
    lead: Sentence | None  # the start of its own sentence
    above: list[Sentence]  # the sentences before that, the nearest first
    trail: Sentence | None  # the rest of its sentence
    below: list[Sentence]
    intro: list[Sentence] = field(default_factory=list)  # `lead`, and what announces it
    names: list[Mention] = field(default_factory=list)
    shared: bool = False  # it is meant for all who are named, or for all his boxers
    sparring: bool = False

    @property
    def label(self) -> Sentence | None:
        """Its own sentence, or else the line before it, if that ends with a colon."""
        return self.lead or next((s for s in _headings(self)[:1] if s.announces), None)

    @property
    def named(self) -> bool:
        return any(name.own for name in self.names)

    @property
    def certainty(self) -> Certainty:
        found = certainty(self.intro, self.trail, self.body.ending, led=bool(self.lead))
        # More numbers in its sentence may be a correction, even with no word of talk.
        more = self.trail and any(token.small for token in self.trail.tokens)
        odd = more or any(token.word not in _NOTATION | words.UP_TO for token in self.body.unknown)
        return Certainty.DOUBTFUL if odd and found is Certainty.FIRM else found

    @property
    def understood(self) -> set[Token]:
        """Its numbers, and the sentences next to them in which every word is understood."""
        labels = takewhile(lambda s: not s.unknown or _is_notation(s), self.above)
        around = [s for s in (self.lead, *self.below[:1]) if s and self._belongs(s)]
        if self.trail and not self.trail.unknown and not any(t.small for t in self.trail.tokens):
            around.append(self.trail)
        around += [s for s in labels if not s.is_courtesy and not s.tokens[0].line.in_subject]
        talk = {token for token in self.body.unknown if token.word not in _NOTATION | words.UP_TO}
        return {token for sentence in (self.body, *around) for token in sentence.tokens} - talk

    def _belongs(self, sentence: Sentence) -> bool:
        """Below the numbers, only their sum belongs to them."""
        is_sum = not sentence.announces and any(t.value for t in sentence.tokens)
        is_sum &= not any(token.small for token in sentence.tokens) and not sentence.found
        return not sentence.unknown and (sentence is self.lead or is_sum)

    @property
    def lines(self) -> set[int]:
        first, last = self.body.tokens[0].line, self.body.tokens[-1].line
        beside = [*self.understood, *(name.tokens[0] for name in self.names)]
        return {*range(first.number, last.number + 1), *(token.line.number for token in beside)}


def attempts(
    tokens: list[Token],
    candidates: list[Candidate],
    sender: Sender,
    taken: Set[Token] = frozenset(),
) -> list[Attempt]:
    """The tokens in `taken` are commands, and say nothing about a line-up."""
    spans = [(0, 0), *sorted({(c.start, c.end) for c in candidates}), (len(tokens) - 1, 0)]
    after, before = {}, {}
    for (_, start), (end, _) in pairwise(spans if candidates else []):
        between = [token for token in tokens[start:end] if token not in taken]
        after[start] = before[end] = sentences(between, tokens[end].gap, sender)
    found = [_place(tokens, c, before[c.start], after[c.end], sender) for c in candidates]
    _find_names(found, sender)
    _name_by_headings(found)
    for previous, attempt in pairwise([None, *found]):
        assert attempt
        _find_purpose(attempt, previous)
    if found and not found[0].body.tokens[0].line.in_subject:
        subject = [token for token in tokens if token.line.in_subject and token not in taken]
        for sentence in sentences(subject, "", sender)[:1]:
            _apply_subject(sentence, found)
    return found


def _place(
    tokens: list[Token],
    candidate: Candidate,
    before: list[Sentence],
    after: list[Sentence],
    sender: Sender,
) -> Attempt:
    body = Sentence(tokens[candidate.start : candidate.end], tokens[candidate.end].gap, sender)
    first, last = body.tokens[0], body.tokens[-1]
    above = [s for s in reversed(before) if s.tokens[0].line.part == first.line.part]
    below = [s for s in after if s.tokens[0].line.part == last.line.part]
    lead = above.pop(0) if above and not ends(above[0].tokens[-1], first) else None
    if lead and (_is_notation(lead) or lead.is_courtesy):
        above, lead = [lead, *above], None
    # The rest of an earlier line-up's line belongs to that one.
    if above and above[-1] is before[0] and not above[-1].announces:
        opening = above[-1].tokens[0]
        if "\n" not in opening.gap:
            above.pop()
    trail = None
    if below and not ends(last, below[0].tokens[0]):
        is_heading = below[0].tokens[0].line is not last.line and below[0].announces
        trail = None if is_heading else below.pop(0)
    return Attempt(candidate, body, lead, above[: _SENTENCES_ABOVE + 1], trail, below[:2])


def _is_notation(sentence: Sentence) -> bool:
    """Whether it is part of how the numbers are written: "Round", "Points", "1st half"."""
    said = {token.word for token in sentence.tokens}
    return said <= _NOTATION and ("" not in said or sentence.says(words.STRETCH))


def _headings(attempt: Attempt) -> list[Sentence]:
    return [s for s in attempt.above if not _is_notation(s) and not s.is_courtesy]


def _find_names(found: list[Attempt], sender: Sender) -> None:
    # Names stand after their line-ups if the last line-up has one there.
    names_follow = bool(found and _name_after(found[-1], sender))
    used: set[Token] = set()
    for attempt, following in pairwise([*found, None]):
        assert attempt
        if attempt.candidate.column:
            attempt.names = _column_name(attempt, sender)
            continue
        before = [m for m in _name_before(attempt) if m.tokens[0] not in used]
        after = _name_after(attempt, sender)
        wanted = {m.tokens[0] for m in _name_before(following)} if following else set()
        contested = any(mention.tokens[0] in wanted for mention in after)
        if (before and (contested or not attempt.trail)) or (contested and not names_follow):
            after = []
        within = [m for m in attempt.body.found if m.own and m.fit < Fit.TYPO]
        attempt.names = before + after + within
        used |= {mention.tokens[0] for mention in after}
        if (label := attempt.label) and label.is_label:
            attempt.shared = label.says(words.BOTH) or (len(before) > 1 and label.says(words.AND))


def _name_by_headings(found: list[Attempt]) -> None:
    """If the line above each line-up names a different boxer of his, those lines are headings."""
    clear = [attempt for attempt in found if not attempt.candidate.faint]
    if len(clear) < 2 or any(a.candidate.column or (a.lead and a.lead.unknown) for a in clear):
        return
    headings = [[m for sentence in _headings(a)[:1] for m in sentence.names] for a in clear]
    if any(len(names) != 1 or len(names[0].own) != 1 for names in headings):
        return
    pairs = [(attempt, names[0]) for attempt, names in zip(clear, headings, strict=True)]
    agree = all(mention.own == name.own for attempt, name in pairs for mention in attempt.names)
    if agree and len({name.own[0].id for _, name in pairs}) == len(pairs):
        for attempt, name in pairs:
            attempt.names = attempt.names or [name]


def _name_before(attempt: Attempt) -> list[Mention]:
    headings = _headings(attempt)
    for sentence in filter(None, [attempt.lead, *headings]):
        if sentence.says(words.OTHER):
            return []
        if sentence.is_label and sentence.names:
            # A list of names over a list of line-ups is unclear.
            stacked = not attempt.lead and BLANK not in sentence.tokens[0].gap
            over = [s for s in headings[1:2] if stacked and sentence is headings[0] and not s.rest]
            return sentence.names + [m for s in over for m in s.names if m.own]
        introduces = sentence is attempt.label
        if introduces or sentence.dedicated or sentence.says(words.LINEUP):
            own = [mention for mention in sentence.names if mention.own]
            last = sentence.clauses[-1]
            if len(own) > 1 and not last.says(words.AND):
                own = [mention for mention in own if mention.tokens[0] in last.tokens] or own
            # A rival who is only talked about does not stand in the way.
            if names := own or (sentence.dedicated if introduces else []):
                return names
    return []


def _name_after(attempt: Attempt, sender: Sender) -> list[Mention]:
    if trail := attempt.trail:
        if trail.is_label or trail.dedicated:
            return trail.names if trail.is_label else trail.dedicated[:1]
        # The name may also come later in the sentence, as in "… soll Jab boxen".
        return [m for m in trail.clauses[-1].names if m.own and not attempt.lead]
    return [
        mention
        for below in attempt.below[:1]
        if below.is_label and not below.announces and BLANK not in below.tokens[0].gap
        for mention in below.names
        # A first name under a mail is the writer's.
        if mention.fit <= Fit.SPELLING or (mention.own and not sender.is_himself(mention.tokens))
    ]


def _column_name(attempt: Attempt, sender: Sender) -> list[Mention]:
    """The name for a table's column, from the table's first row or else from its head."""
    assert attempt.candidate.column
    index, width = attempt.candidate.column
    row = [*(attempt.lead.tokens if attempt.lead else ()), *attempt.body.tokens]
    first_row = sender.mentions([t for t in row if t.line is attempt.body.tokens[0].line])
    head = next(filter(None, (first_row, *(sentence.found for sentence in attempt.above))), [])
    return [head[index]] if len(head) == width else []


def introduction(above: Sequence[Sentence], *, labelled: bool) -> list[Sentence]:
    """The labels above an order, up to and with the sentence that announces it.

    A finished sentence announces nothing if the order has a label or a paragraph of its own.
    """
    found = []
    for sentence in above:
        finished = FULL_STOP.search(sentence.ending) and not sentence.announces
        if sentence.is_courtesy or (finished and (labelled or BLANK in sentence.ending)):
            break
        if not _is_notation(sentence):
            found.append(sentence)
            if sentence.unknown:
                break
            labelled = True
    return found


def _find_purpose(attempt: Attempt, previous: Attempt | None) -> None:
    lead, trail = attempt.lead, attempt.trail
    own = [lead] if lead else []
    # A sentence of talk introduces the numbers by itself.
    talks = lead and lead.unknown and not lead.asks_for_sparring
    attempt.intro = own + ([] if talks else introduction(attempt.above, labelled=bool(lead)))
    attempt.sparring = any(sentence.asks_for_sparring for sentence in attempt.intro) or bool(
        trail and trail.asks_for_sparring and not trail.announces
    )
    if not previous:
        return
    between = [*own, *attempt.above]
    said = {word for sentence in between for word in sentence.rest}
    if not attempt.names and (previous.shared or said & words.OR):
        attempt.names, attempt.shared = previous.names, previous.shared
    # What announces a list of line-ups is said about each of them.
    if said <= words.OR | words.AND | words.FOR:
        headings = [s for s in previous.intro if s is not previous.lead]
        paragraph = not any(BLANK in s.tokens[0].gap for s in (attempt.body, *between))
        under_heading = any(sentence.asks_for_sparring for sentence in headings)
        goes_on = under_heading or bool(said & words.OR)
        attempt.sparring |= previous.sparring and paragraph and goes_on
        attempt.intro += headings


def _apply_subject(subject: Sentence, found: list[Attempt]) -> None:
    """Takes the first line-up's boxer from the subject, if the body names none."""
    first = found[0]
    if not first.names and not first.candidate.column:
        own = [mention for mention in subject.names if mention.own]
        if subject.is_label or subject.says(words.LINEUP) or subject.dedicated:
            first.names = own or (subject.names if subject.is_label else subject.dedicated)
    if subject.asks_for_sparring:
        for attempt in takewhile(lambda a: not (a.lead and a.lead.says(words.LINEUP)), found):
            attempt.sparring = True
            attempt.intro.append(subject)
