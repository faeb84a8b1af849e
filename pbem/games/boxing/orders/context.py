"""Decides from the sentences around each order whose it is, and whether it is sparring."""

from itertools import pairwise, takewhile

from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.attempt import Attempt
from pbem.games.boxing.orders.boxer_names import Mention, Sender
from pbem.games.boxing.orders.notation.candidate import Candidate, Flaw
from pbem.games.boxing.orders.sentences import Sentence, between, ends, sentences
from pbem.games.boxing.orders.tokens import BLANK, Token
from pbem.parsing.names import Fit

_SENTENCES_ABOVE = 5


def attempts(
    tokens: list[Token], candidates: list[Candidate], sender: Sender
) -> tuple[list[Attempt], list[Sentence]]:
    """Each candidate in its place, and all the sentences that stand around them."""
    gaps = between(tokens, candidates, sender)
    before = {span.stop: said for span, said in gaps.items()}
    after = {span.start: said for span, said in gaps.items()}
    found = []
    for one in candidates:
        body = Sentence(tokens[one.start : one.end], tokens[one.end].gap, sender)
        found.append(_place(one, body, before.get(one.start, []), after.get(one.end, [])))
    _find_names(found, sender)
    _name_by_headings(found)
    for n, attempt in enumerate(found):
        attempt.intro = list(attempt.introduction())
        asking = [*attempt.intro, *(s for s in [attempt.trail] if s and not s.announces)]
        attempt.sparring = any(sentence.asks_for_sparring for sentence in asking)
        if n:
            _continue(attempt, found[n - 1])
    if found and not found[0].body.tokens[0].line.in_subject:
        for subject in sentences([t for t in tokens if t.line.in_subject], "", sender)[:1]:
            _apply_subject(subject, found)
    for attempt in found:
        attempt.sparring &= attempt.candidate.edits is None
    return found, [sentence for said in gaps.values() for sentence in said]


def _place(
    candidate: Candidate, body: Sentence, before: list[Sentence], after: list[Sentence]
) -> Attempt:
    first, last = body.tokens[0], body.tokens[-1]
    above = [s for s in reversed(before) if s.tokens[0].line.part == first.line.part]
    led = above and not ends(above[0].tokens[-1], first)
    lead = above.pop(0) if led and not (above[0].is_notation or above[0].is_courtesy) else None
    # The rest of an earlier order's line belongs to that order.
    if above and "\n" not in above[-1].tokens[0].gap and not above[-1].announces:
        above.pop()
    below = [s for s in after[:2] if s.tokens[0].line.part == last.line.part]
    goes_on = below and not ends(last, below[0].tokens[0])
    heads_next = below and below[0].tokens[0].line is not last.line and below[0].announces
    trail = below.pop(0) if goes_on and not heads_next else None
    return Attempt(candidate, body, lead, above[:_SENTENCES_ABOVE], trail, next(iter(below), None))


def _find_names(found: list[Attempt], sender: Sender) -> None:
    # Names stand after their orders if the last order has one there.
    names_follow = bool(found and _name_after(found[-1], sender))
    used: set[Token] = set()
    for attempt, following in pairwise([*found, None]):
        assert attempt
        if attempt.candidate.column:
            attempt.names = _column_name(attempt, *attempt.candidate.column, sender)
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
    headings = [[m for sentence in a.headings[:1] for m in sentence.names] for a in clear]
    boxers = {m.own[0].id for names in headings for m in names if len(names) == len(m.own) == 1}
    bare = not any(a.candidate.column or (a.lead and a.lead.unknown) for a in clear)
    pairs = list(zip(clear, headings, strict=True))
    agree = all(m.own == name.own for a, names in pairs for name in names for m in a.names)
    if bare and agree and len(boxers) == len(clear) > 1:
        for attempt, names in pairs:
            attempt.names = attempt.names or names


def _name_before(attempt: Attempt) -> list[Mention]:
    headings = attempt.headings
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
            if not (last := sentence.clauses[-1]).says(words.AND):
                own = [mention for mention in own if mention.tokens[0] in last.tokens] or own
            # A rival stands in the way only as in "For Otto: …" or "Otto gets …".
            opening = [m for m in sentence.names if m.tokens[0] is last.tokens[0]]
            rivals = sentence.dedicated or ([] if sentence.announces else opening)
            if names := own or (rivals if introduces else []):
                return names
    return []


def _name_after(attempt: Attempt, sender: Sender) -> list[Mention]:
    trail, below = attempt.trail, attempt.below
    if trail and (trail.is_label or trail.dedicated):
        return trail.names if trail.is_label else trail.dedicated[:1]
    if trail:  # the name may come later in the sentence, as in "… soll Jab boxen"
        return [m for m in trail.clauses[-1].names if m.own and not attempt.lead]
    if not below or not below.is_label or below.announces or BLANK in below.tokens[0].gap:
        return []
    # A first name under a mail is the writer's.
    return [
        m
        for m in below.names
        if m.fit <= Fit.SPELLING or (m.own and not sender.is_himself(m.tokens))
    ]


def _column_name(attempt: Attempt, index: int, width: int, sender: Sender) -> list[Mention]:
    """The name for a table's column, from the table's first row or else from its head."""
    row = [*(attempt.lead.tokens if attempt.lead else ()), *attempt.body.tokens]
    first_row = sender.mentions([t for t in row if t.line is attempt.body.tokens[0].line])
    head = next(filter(None, (first_row, *(sentence.found for sentence in attempt.above))), [])
    return [head[index]] if len(head) == width else []


def _continue(attempt: Attempt, previous: Attempt) -> None:
    """What is said before a list of orders is said about each of them."""
    since = list(filter(None, [attempt.lead, *attempt.above]))
    said = {word for sentence in since for word in sentence.rest}
    paragraph = not any(BLANK in sentence.tokens[0].gap for sentence in (attempt.body, *since))
    amends = attempt.candidate.edits or attempt.candidate.flaw is Flaw.LOOSE
    if not attempt.names and (previous.shared or said & words.OR or (amends and paragraph)):
        attempt.names, attempt.shared = previous.names, previous.shared
    if said <= words.OR | words.AND | words.FOR:
        headings = [sentence for sentence in previous.intro if sentence is not previous.lead]
        goes_on = bool(said & words.OR) or any(s.asks_for_sparring for s in headings)
        attempt.sparring |= previous.sparring and paragraph and goes_on
        attempt.intro += headings[:_SENTENCES_ABOVE]


def _apply_subject(subject: Sentence, found: list[Attempt]) -> None:
    """The subject may name the first order's boxer, or ask for sparring."""
    first = found[0]
    names_one = subject.is_label or subject.says(words.LINEUP) or subject.dedicated
    if names_one and not first.names and not first.candidate.column:
        own = [mention for mention in subject.names if mention.own]
        first.names = own or (subject.names if subject.is_label else subject.dedicated)
    if subject.asks_for_sparring:
        for attempt in takewhile(lambda a: not (a.lead and a.lead.says(words.LINEUP)), found):
            attempt.sparring = True
            attempt.above.insert(0, subject)
