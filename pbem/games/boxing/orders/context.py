"""What the words around each line-up make of it: whose it is, and whether it is an order."""

from dataclasses import dataclass, field
from itertools import dropwhile, pairwise

from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.mentions import Mention, Roster
from pbem.games.boxing.orders.phrases import Phrase, ends, phrases
from pbem.games.boxing.orders.reading import Reading
from pbem.games.boxing.orders.tokens import APART, BLANK, Token
from pbem.parsing.names import Fit

_REACH = 40  # tokens on either side
_PHRASES_ABOVE = 4


@dataclass
class Attempt:
    """A line-up in its context."""

    reading: Reading
    lines: set[int]
    lead: Phrase | None  # the start of its own sentence
    above: list[Phrase]  # nearest first
    trail: Phrase | None  # the rest of its line or sentence
    below: Phrase | None
    names: list[Mention] = field(default_factory=list)
    shared: bool = False  # it is meant for all who are named, or for all his boxers
    stranger: bool = False  # it bears a name that no boxer has
    sparring: bool = False
    talk: bool = False

    @property
    def intro(self) -> Phrase | None:
        """Its own sentence, or else the line that announces it."""
        return self.lead or next((phrase for phrase in self.above[:1] if phrase.announces), None)


def attempts(tokens: list[Token], readings: list[Reading], roster: Roster) -> list[Attempt]:
    spans = sorted({(reading.start, reading.end) for reading in readings})
    bounds = [(0, 0), *spans, (len(tokens) - 1, 0)]
    room = {b[0]: (a[1], c[0]) for a, b, c in zip(bounds, spans, bounds[2:], strict=False)}
    found = [_place(tokens, reading, *room[reading.start], roster) for reading in readings]
    subject = [token for token in tokens[:_REACH] if token.line.in_subject]
    if found and not tokens[found[0].reading.start].line.in_subject:
        title = phrases(subject, APART, roster)[:1]
    else:
        title = []
    _find_names(tokens, found, roster)
    _name_by_headings(found)
    for phrase in title:
        _apply_subject(phrase, found)
    _find_purposes(tokens, found)
    return found


def _place(tokens: list[Token], reading: Reading, low: int, high: int, roster: Roster) -> Attempt:
    first, last = tokens[reading.start], tokens[reading.end - 1]
    before = tokens[max(low, reading.start - _REACH) : reading.start]
    after = tokens[reading.end : min(high, reading.end + _REACH)]
    before = [token for token in before if token.line.part == first.line.part]
    after = [token for token in after if token.line.part == last.line.part]
    above = phrases(before, first.gap, roster)[::-1]
    lead = above.pop(0) if before and not ends(before[-1], first) else None
    # These must not hide the heading above them.
    lead = None if lead and lead.is_notation else lead
    above = list(dropwhile(lambda phrase: phrase.is_notation, above))
    if low:  # the rest of an earlier line-up's line belongs to that one
        earlier = tokens[low - 1].line
        above = [p for p in above if p.tokens[-1].line is not earlier or p.announces]
    following = phrases(after, tokens[reading.end + len(after)].gap, roster)
    trail = following.pop(0) if after and not ends(last, after[0]) else None
    if trail and trail.tokens[0].line is not last.line and trail.announces:
        trail = None
    below = next((p for p in following[:1] if BLANK not in p.tokens[0].gap), None)
    lines = set(range(first.line.number, last.line.number + 1))
    return Attempt(reading, lines, lead, above[:_PHRASES_ABOVE], trail, below)


def _find_names(tokens: list[Token], found: list[Attempt], roster: Roster) -> None:
    # Names stand after their line-ups if the last line-up has one there.
    names_follow = bool(found and _name_after(found[-1], roster))
    used: set[Token] = set()
    for attempt, following in pairwise([*found, None]):
        assert attempt
        if attempt.reading.column:
            attempt.names = _column_name(tokens, attempt, roster)
            continue
        before = [m for m in _name_before(attempt) if m.tokens[0] not in used]
        after = _name_after(attempt, roster)
        wanted = {m.tokens[0] for m in _name_before(following)} if following else set()
        contested = any(mention.tokens[0] in wanted for mention in after)
        if (before and (contested or not attempt.trail)) or (contested and not names_follow):
            after = []
        inside = tokens[attempt.reading.start : attempt.reading.end][: 3 * _REACH]
        within = [m for m in roster.mentions([t for t in inside if t.word]) if m.own]
        attempt.names = before + after + [m for m in within if m.fit < Fit.TYPO]
        used |= {mention.tokens[0] for mention in after}
        attempt.lines |= {mention.tokens[0].line.number for mention in attempt.names}
        if intro := attempt.intro:
            both = intro.says(words.BOTH) or (len(before) > 1 and intro.says(words.AND))
            attempt.shared = intro.is_label and both
            attempt.stranger = intro.names_stranger(roster)


def _name_by_headings(found: list[Attempt]) -> None:
    """Any line is a heading, if each line-up has one above it that names another of his boxers."""
    clear = [attempt for attempt in found if not attempt.reading.faint]
    if len(clear) < 2 or any(attempt.reading.column for attempt in clear):
        return
    headings = [[m for phrase in a.above[:1] for m in phrase.names] for a in clear]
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
    for phrase in filter(None, [attempt.lead, *attempt.above]):
        if phrase.says(words.OTHER):
            return []
        if phrase.is_label and phrase.names:
            return phrase.names + _stacked(attempt, phrase)
        introduces = phrase is attempt.intro
        if not (introduces or phrase.dedicated or phrase.says(words.LINEUP)):
            continue
        own = [mention for mention in phrase.names if mention.own]
        if len(own) > 1 and not phrase.last_clause.says(words.AND):
            own = [mention for mention in phrase.last_clause.names if mention.own] or own
        if own:
            return own
        # A rival who is only talked about does not stand in the way.
        if introduces and (rivals := _rivals_meant(phrase)):
            return rivals
    return []


def _stacked(attempt: Attempt, heading: Phrase) -> list[Mention]:
    """Names in a list, with their line-ups in another below it, are not told apart."""
    if attempt.lead or heading is not attempt.above[0] or BLANK in heading.tokens[0].gap:
        return []
    return [m for phrase in attempt.above[1:2] if not phrase.rest for m in phrase.names if m.own]


def _rivals_meant(phrase: Phrase) -> list[Mention]:
    clause = phrase.last_clause
    if phrase.dedicated or clause.says(words.MINE | words.NOW):
        return phrase.dedicated
    return clause.names if not phrase.announces or clause.says(words.LINEUP) else []


def _name_after(attempt: Attempt, roster: Roster) -> list[Mention]:
    if trail := attempt.trail:
        if trail.names and trail.is_label:
            return trail.names
        if trail.dedicated:
            return trail.dedicated[:1]
        # "… soll Jab boxen"
        return [m for m in trail.names if m.own and not attempt.lead and trail.last_clause.names]
    below = attempt.below
    if not below or not below.is_label or below.announces or below.says(words.GREETING):
        return []
    # A first name under a mail is the writer's.
    return [
        mention
        for mention in below.names
        if mention.fit <= Fit.SPELLING or (mention.own and not roster.is_himself(mention.tokens))
    ]


def _column_name(tokens: list[Token], attempt: Attempt, roster: Roster) -> list[Mention]:
    """From the table's first row, or else from its head."""
    assert attempt.reading.column
    index, width = attempt.reading.column
    line = tokens[attempt.reading.start].line
    near = tokens[max(attempt.reading.start - _REACH, 0) : attempt.reading.start + _REACH]
    first_row = roster.mentions([token for token in near if token.line is line])
    heads = (first_row, *(phrase.found for phrase in attempt.above))
    head = next((names for names in heads if names), [])
    return [head[index]] if len(head) == width else []


def _apply_subject(subject: Phrase, found: list[Attempt]) -> None:
    """The subject speaks of the first line-up, if the text itself does not."""
    first = found[0]
    if not first.names and not first.reading.column:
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
        near = [phrase for phrase in (lead, *attempt.above[:1]) if phrase]
        rethought = any(phrase.says(words.RETHINK) and phrase.is_label for phrase in near)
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


def _sparring_heading(attempt: Attempt) -> Phrase | None:
    for phrase in attempt.above:
        if phrase.asks_for_sparring and (phrase.is_label or phrase.ending[0] not in ".!?"):
            return phrase
        if not phrase.is_label:
            break
    return None


def _continues(tokens: list[Token], attempt: Attempt) -> bool:
    """Whether nothing but names and "or" part it from the line-up before."""
    between = [phrase for phrase in (attempt.lead, *attempt.above) if phrase]
    gaps = [tokens[attempt.reading.start].gap, *(phrase.tokens[0].gap for phrase in between)]
    said = {word for phrase in between for word in phrase.rest}
    return said <= words.OR | words.AND | words.FOR and not any(BLANK in gap for gap in gaps)


def _is_remark(tokens: list[Token], attempt: Attempt) -> bool:
    """As in "… was a flop", "… (last time)" and "Is … allowed?", but not "I take …, OK?"."""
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
    ending = trail.ending if trail else tokens[attempt.reading.end].gap
    return "," not in rest and "?" in ending.partition("\n")[0]
