"""Notices a report that was typed into the quote of a reply or into a signature.

It cannot count there, so its writer is told how to send it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from pbem.games.contract import Finding, PlayerId
from pbem.games.sang.disputes import sent_for
from pbem.games.sang.orders.battle_report import BadReport, cast_of, report_of
from pbem.games.sang.orders.challenges import challenge_in
from pbem.games.sang.orders.claims import LABEL, readable
from pbem.games.sang.orders.passages import Passage, announces, names_opponent, passages
from pbem.games.sang.orders.tokens import NOBODY, Cast, of_kind, tokenise
from pbem.games.sang.orders.words import Kind
from pbem.games.sang.state import CHALLENGE, REPORT, Meeting, Order, SangRound
from pbem.lines import Line, Origin
from pbem.marks import GUTTER
from pbem.text import _

_FORM_LINES = 18
_LONGEST_LINE = 200
_MOST_SHOUTED = 500  # lines in capitals that are tried as a form's first


def misplaced(round_: SangRound, player: PlayerId, lines: Sequence[Line]) -> list[Finding[Order]]:
    battles = (m for m in reversed(round_.state.open_battles(player)) if not m.ruling)
    return next(filter(None, (_of_battle(round_, player, lines, m) for m in battles)), [])


def _of_battle(
    round_: SangRound, player: PlayerId, lines: Sequence[Line], meeting: Meeting
) -> list[Finding[Order]]:
    opponent = meeting.opponent(player) or player
    cast, sent = cast_of(round_.state, player, opponent), sent_for(round_.orders, meeting, player)

    def is_news(passage: Passage) -> bool:
        """It is none if it only repeats the report that he has sent."""
        with suppress(BadReport):
            report = report_of(passage, round_.state, meeting, player)
            return REPORT not in sent or report != sent[REPORT].order.report
        return True

    signature = readable(lines, Origin.SIGNATURE)
    typed = {n for p in passages(signature, cast) if _is_meant(p) and is_news(p) for n in p.lines}
    if REPORT in sent_for(round_.orders, meeting, opponent) and CHALLENGE not in sent:
        shouted = (line for line in signature if line.text.strip()[:4].isupper())
        typed |= {line.number for line in shouted if challenge_in(line.text) is not None}
    if typed:
        problem = _(
            "You wrote about your battle in your signature, and a signature never counts. Please "
            "send it again, at the very top of your mail."
        )
        return [Finding(frozenset(typed), LABEL, problem=problem, tried=True)]
    form = next(_filled_forms([x for x in lines if x.origin is not Origin.SIGNATURE], cast), None)
    if form is None or not is_news(next(passages(form, cast))):
        return []
    problem = _(
        "You filled in the form inside the quoted mail, and quoted text never counts. Please "
        "reply again: copy the form to the very top of your mail, without any “>” before its "
        "lines, and fill it in there."
    )
    return [Finding(frozenset({form[0].number}), LABEL, problem=problem, tried=True)]


def _is_meant(passage: Passage) -> bool:
    """A motto or a title, such as "Winner: Paris 2019", is no report."""
    figures = any(account.counts for account in passage.said.accounts.values())
    return passage.is_report and passage.telling and (figures or passage.is_clear)


def _filled_forms(lines: Sequence[Line], cast: Cast) -> Iterator[list[Line]]:
    """A form must name this round's opponent, as an old thread may hold earlier ones."""
    written = [x for x in lines if 0 < len(x.text.strip()) < _LONGEST_LINE and GUTTER not in x.text]
    shouted = (n for n, line in enumerate(written) if line.text.strip()[:5].isupper())
    for index in islice(shouted, _MOST_SHOUTED):
        opening = tokenise(written[index].text, cast)
        if announces(opening) and any(map(names_opponent, opening)):
            form = written[index : index + 1 + _FORM_LINES]
            if any(_is_filled_in(form[at : at + 3]) for at in range(1, len(form))):
                yield form


def _is_filled_in(lines: Sequence[Line]) -> bool:
    """Whether the first line is a quoted field, with a value after its colon or on a new line."""
    first, *below = lines
    if first.origin is Origin.NEW or not _is_field(first):
        return False
    answered = len(below) == 2 and below[0].origin is Origin.NEW and _is_field(below[1])
    return answered or bool(first.text.partition(":")[2].strip())


def _is_field(line: Line) -> bool:
    label, colon, _value = line.text.partition(":")
    tokens = tokenise(label + colon, NOBODY)
    ours = of_kind(tokens, Kind.WINNER, Kind.FIELD) and not of_kind(tokens, Kind.UNKNOWN)
    return bool(colon and ours)
