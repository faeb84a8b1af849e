"""Notices a report form that was filled in inside the quote of a reply, where it cannot count."""

from collections.abc import Sequence
from contextlib import suppress

from pbem.games.contract import Finding, PlayerId
from pbem.games.sang.orders.battle_report import BadReport, cast_of, report_of
from pbem.games.sang.orders.claims import LABEL
from pbem.games.sang.orders.passages import announces, names_opponent, passages
from pbem.games.sang.orders.tokens import Cast, of_kind, tokenise
from pbem.games.sang.orders.words import Kind
from pbem.games.sang.state import REPORT, Order, SangRound
from pbem.lines import Line, Origin
from pbem.marks import GUTTER
from pbem.text import _

_FORM_LINES = 18
_LONGEST_LINE = 200


def misplaced(round_: SangRound, player: PlayerId, lines: Sequence[Line]) -> list[Finding[Order]]:
    """The form must name this round's opponent: an old thread may hold earlier ones."""
    meeting = round_.state.pairing_of(player)
    if not (meeting and meeting.b) or meeting.ruling:
        return []
    filed = round_.orders.get(player, {}).get(REPORT)
    cast = cast_of(round_.state, player, meeting.opponent(player))
    written = [x for x in lines if 0 < len(x.text.strip()) < _LONGEST_LINE and GUTTER not in x.text]
    for index, line in enumerate(written):
        opening = tokenise(line.text, cast) if line.text.strip()[:5].isupper() else []
        if not (announces(opening) and any(map(names_opponent, opening))):
            continue
        form = written[index + 1 : index + 1 + _FORM_LINES]
        if any(_is_filled_in(form[at : at + 3]) for at in range(len(form))):
            with suppress(BadReport):
                quoted = next(passages([line, *form], cast))
                if filed and filed.order.report == report_of(quoted, round_.state, meeting, player):
                    return []  # he quotes the mail with which he reported
            problem = _(
                "You filled in the form inside the quoted mail, and quoted text never counts. "
                "Please reply again: copy the form to the very top of your mail, without any “>” "
                "before its lines, and fill it in there."
            )
            return [Finding(frozenset({line.number}), LABEL, problem=problem, tried=True)]
    return []


def _is_filled_in(lines: Sequence[Line]) -> bool:
    """Whether the first line is a quoted field, with a value after its colon or on a new line."""
    first, *below = lines
    if first.origin is Origin.NEW or not _is_field(first):
        return False
    answered = len(below) == 2 and below[0].origin is Origin.NEW and _is_field(below[1])
    return answered or bool(first.text.partition(":")[2].strip())


def _is_field(line: Line) -> bool:
    label, colon, _value = line.text.partition(":")
    tokens = tokenise(label + colon, Cast([], [], []))
    ours = of_kind(tokens, Kind.WINNER, Kind.FIELD) and not of_kind(tokens, Kind.UNKNOWN)
    return bool(colon and ours)
