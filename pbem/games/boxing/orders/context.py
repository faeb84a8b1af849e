"""Decides from the words around each line-up whose it is, and whether it is an order."""

from dataclasses import dataclass, field
from itertools import dropwhile, pairwise

from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.boxer_names import Mention, Sender
from pbem.games.boxing.orders.notation.candidate import Candidate
from pbem.games.boxing.orders.sentences import Sentence, ends, sentences
from pbem.games.boxing.orders.tokens import APART, BLANK, Token
from pbem.parsing.names import Fit

_REACH = 40  # so many tokens before and after a line-up are looked at
_SENTENCES_ABOVE = 4


@dataclass
class Attempt:
    """Numbers that may be a line-up, with the sentences around them and what those say."""

    candidate: Candidate
    lines: set[int]
    lead: Sentence | None  # the start of its own sentence
    above: list[Sentence]  # the sentences before that, the nearest first
    trail: Sentence | None  # the rest of its line or sentence
    below: Sentence | None
    names: list[Mention] = field(default_factory=list)
    shared: bool = False  # it is meant for all who are named, or for all his boxers
    stranger: bool = False  # it bears a name that no boxer has
    sparring: bool = False
    talk: bool = False  # it is only talked about

    @property
    def intro(self) -> Sentence | None:
        """Its own sentence, or else the line that announces it."""
        return self.lead or next(
            (sentence for sentence in self.above[:1] if sentence.announces), None
        )


def attempts(tokens: list[Token], candidates: list[Candidate], sender: Sender) -> list[Attempt]:
    spans = sorted({(candidate.start, candidate.end) for candidate in candidates})
    bounds = [(0, 0), *spans, (len(tokens) - 1, 0)]
    room = {b[0]: (a[1], c[0]) for a, b, c in zip(bounds, spans, bounds[2:], strict=False)}
    found = [_place(tokens, candidate, *room[candidate.start], sender) for candidate in candidates]
    subject = [token for token in tokens[:_REACH] if token.line.in_subject]
    if found and not tokens[found[0].candidate.start].line.in_subject:
        title = sentences(subject, APART, sender)[:1]
    else:
        title = []
    _find_names(tokens, found, sender)
    _name_by_headings(found)
    for sentence in title:
        _apply_subject(sentence, found)
    _find_purposes(tokens, found)
    return found


def _place(
    tokens: list[Token], candidate: Candidate, low: int, high: int, sender: Sender
) -> Attempt:
    first, last = tokens[candidate.start], tokens[candidate.end - 1]
    before = tokens[max(low, candidate.start - _REACH) : candidate.start]
    after = tokens[candidate.end : min(high, candidate.end + _REACH)]
    before = [token for token in before if token.line.part == first.line.part]
    after = [token for token in after if token.line.part == last.line.part]
    above = sentences(before, first.gap, sender)[::-1]
    lead = above.pop(0) if before and not ends(before[-1], first) else None
    # Words such as "Round" and "Points" must not hide the heading above them.
    lead = None if lead and lead.is_notation else lead
    above = list(dropwhile(lambda sentence: sentence.is_notation, above))
    if low:  # the rest of an earlier line-up's line belongs to that one
        earlier = tokens[low - 1].line
        above = [p for p in above if p.tokens[-1].line is not earlier or p.announces]
    following = sentences(after, tokens[candidate.end + len(after)].gap, sender)
    trail = following.pop(0) if after and not ends(last, after[0]) else None
    if trail and trail.tokens[0].line is not last.line and trail.announces:
        trail = None
    below = next((p for p in following[:1] if BLANK not in p.tokens[0].gap), None)
    lines = set(range(first.line.number, last.line.number + 1))
    return Attempt(candidate, lines, lead, above[:_SENTENCES_ABOVE], trail, below)


def _find_names(tokens: list[Token], found: list[Attempt], sender: Sender) -> None:
    # Names stand after their line-ups if the last line-up has one there.
    names_follow = bool(found and _name_after(found[-1], sender))
    used: set[Token] = set()
    for attempt, following in pairwise([*found, None]):
        assert attempt
        if attempt.candidate.column:
            attempt.names = _column_name(tokens, attempt, sender)
            continue
        before = [m for m in _name_before(attempt) if m.tokens[0] not in used]
        after = _name_after(attempt, sender)
        wanted = {m.tokens[0] for m in _name_before(following)} if following else set()
        contested = any(mention.tokens[0] in wanted for mention in after)
        if (before and (contested or not attempt.trail)) or (contested and not names_follow):
            after = []
        inside = tokens[attempt.candidate.start : attempt.candidate.end][: 3 * _REACH]
        within = [m for m in sender.mentions([t for t in inside if t.word]) if m.own]
        attempt.names = before + after + [m for m in within if m.fit < Fit.TYPO]
        used |= {mention.tokens[0] for mention in after}
        attempt.lines |= {mention.tokens[0].line.number for mention in attempt.names}
        if intro := attempt.intro:
            both = intro.says(words.BOTH) or (len(before) > 1 and intro.says(words.AND))
            attempt.shared = intro.is_label and both
            attempt.stranger = intro.names_stranger(sender)


def _name_by_headings(found: list[Attempt]) -> None:
    """If the line above each line-up names a different boxer of his, those lines are headings."""
    clear = [attempt for attempt in found if not attempt.candidate.faint]
    if len(clear) < 2 or any(attempt.candidate.column for attempt in clear):
        return
    headings = [[m for sentence in a.above[:1] for m in sentence.names] for a in clear]
    if any(len(names) != 1 or len(names[0].own) != 1 for names in headings):
        return
    pairs = [(attempt, names[0]) for attempt, names in zip(clear, headings, strict=True)]
    agree = all(mention.own == name.own for attempt, name in pairs for mention in attempt.names)
    # "Der Kleine: …" speaks of somebody else.
    bare = all(a.names or not a.lead or words.LINEUP.issuperset(a.lead.rest) for a in clear)
    if agree and bare and len({name.own[0].id for _, name in pairs}) == len(pairs):
        for attempt, name in pairs:
            attempt.names = attempt.names or [name]
            attempt.lines.add(name.tokens[0].line.number)


def _name_before(attempt: Attempt) -> list[Mention]:
    for sentence in filter(None, [attempt.lead, *attempt.above]):
        if sentence.says(words.OTHER):
            return []
        if sentence.is_label and sentence.names:
            return sentence.names + _stacked(attempt, sentence)
        introduces = sentence is attempt.intro
        if not (introduces or sentence.dedicated or sentence.says(words.LINEUP)):
            continue
        own = [mention for mention in sentence.names if mention.own]
        if len(own) > 1 and not sentence.last_clause.says(words.AND):
            own = [mention for mention in sentence.last_clause.names if mention.own] or own
        if own:
            return own
        # A rival who is only talked about does not stand in the way.
        if introduces and (rivals := _rivals_meant(sentence)):
            return rivals
    return []


def _stacked(attempt: Attempt, heading: Sentence) -> list[Mention]:
    """Adds the name above the heading: a list of names over a list of line-ups is unclear."""
    if attempt.lead or heading is not attempt.above[0] or BLANK in heading.tokens[0].gap:
        return []
    return [
        m for sentence in attempt.above[1:2] if not sentence.rest for m in sentence.names if m.own
    ]


def _rivals_meant(sentence: Sentence) -> list[Mention]:
    clause = sentence.last_clause
    if sentence.dedicated or clause.says(words.MINE | words.NOW):
        return sentence.dedicated
    return clause.names if not sentence.announces or clause.says(words.LINEUP) else []


def _name_after(attempt: Attempt, sender: Sender) -> list[Mention]:
    if trail := attempt.trail:
        if trail.names and trail.is_label:
            return trail.names
        if trail.dedicated:
            return trail.dedicated[:1]
        # The name may also come later in the sentence, as in "… soll Jab boxen".
        return [m for m in trail.names if m.own and not attempt.lead and trail.last_clause.names]
    below = attempt.below
    if not below or not below.is_label or below.announces or below.says(words.GREETING):
        return []
    # A first name under a mail is the writer's.
    return [
        mention
        for mention in below.names
        if mention.fit <= Fit.SPELLING or (mention.own and not sender.is_himself(mention.tokens))
    ]


def _column_name(tokens: list[Token], attempt: Attempt, sender: Sender) -> list[Mention]:
    """The name for a table's column, from the table's first row or else from its head."""
    assert attempt.candidate.column
    index, width = attempt.candidate.column
    line = tokens[attempt.candidate.start].line
    near = tokens[max(attempt.candidate.start - _REACH, 0) : attempt.candidate.start + _REACH]
    first_row = sender.mentions([token for token in near if token.line is line])
    heads = (first_row, *(sentence.found for sentence in attempt.above))
    head = next((names for names in heads if names), [])
    return [head[index]] if len(head) == width else []


def _apply_subject(subject: Sentence, found: list[Attempt]) -> None:
    """Takes the first line-up's boxer from the subject, if the body names none."""
    first = found[0]
    if not first.names and not first.candidate.column:
        own = [mention for mention in subject.names if mention.own]
        if subject.is_label or subject.says(words.LINEUP) or subject.dedicated:
            first.names = own or (subject.names if subject.is_label else subject.dedicated)
    if subject.asks_for_sparring:
        first.above.insert(0, subject)
        first.lines.add(subject.tokens[0].line.number)


def _find_purposes(tokens: list[Token], found: list[Attempt]) -> None:
    previous: Attempt | None = None
    under_heading = False
    for attempt in found:
        lead, trail, intro = attempt.lead, attempt.trail, attempt.intro
        near = [sentence for sentence in (lead, *attempt.above[:1]) if sentence]
        rethought = any(sentence.says(words.RETHINK) and sentence.is_label for sentence in near)
        heading = _sparring_heading(attempt)
        goes_on = (under_heading or rethought) and _continues(tokens, attempt)
        under_heading = bool(heading) or (under_heading and goes_on)
        attempt.sparring = (
            bool(heading)
            or bool(lead and lead.asks_for_sparring)
            or bool(trail and trail.is_label and trail.says(words.SPARRING) and not trail.announces)
            or bool(previous and previous.sparring and goes_on)
        )
        if heading:
            attempt.lines.add(heading.tokens[0].line.number)
        if previous and (rethought or previous.shared) and not attempt.names:
            attempt.names, attempt.shared = previous.names, previous.shared
        attempt.talk = bool(intro and intro.only_talks) or _is_remark(tokens, attempt)
        previous = attempt


def _sparring_heading(attempt: Attempt) -> Sentence | None:
    for sentence in attempt.above:
        if sentence.asks_for_sparring and (sentence.is_label or sentence.ending[0] not in ".!?"):
            return sentence
        if not sentence.is_label:
            break
    return None


def _continues(tokens: list[Token], attempt: Attempt) -> bool:
    """Whether nothing but names and "or" separates it from the line-up before."""
    between = [sentence for sentence in (attempt.lead, *attempt.above) if sentence]
    gaps = [tokens[attempt.candidate.start].gap, *(sentence.tokens[0].gap for sentence in between)]
    said = {word for sentence in between for word in sentence.rest}
    return said <= words.OR | words.AND | words.FOR and not any(BLANK in gap for gap in gaps)


def _is_remark(tokens: list[Token], attempt: Attempt) -> bool:
    """Whether its sentence is talk like "… was a flop" or "Is … allowed?", not "I take …, OK?"."""
    lead, trail = attempt.lead, attempt.trail
    if trail and trail.tokens[0].gap == " " and trail.tokens[0].word in words.TALK - words.SPARRING:
        return True
    if trail and trail.says(words.LAST) and (words.LAST | words.OCCASION).issuperset(trail.rest):
        return True
    ordering = lead and (lead.announces or lead.last_clause.says(words.TAKE | words.NOW))
    if trail and trail.looks_back and not trail.announces and not ordering:
        return True
    if not lead or lead.announces or lead.tokens[0].word in words.MINE:
        return False
    if lead.says(words.POLITE) or (lead.says(words.COULD) and lead.says(words.YOU)):
        return False
    rest = "".join(token.gap for token in trail.tokens) if trail else ""
    ending = trail.ending if trail else tokens[attempt.candidate.end].gap
    return "," not in rest and "?" in ending.partition("\n")[0]
