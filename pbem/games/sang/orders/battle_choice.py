"""Which of a player's battles his report, challenge or agreement is about."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from pbem.games.contract import PlayerId
from pbem.games.sang.disputes import appeal_of, versions_of
from pbem.games.sang.orders.passages import Passage
from pbem.games.sang.orders.tokens import Cast, of_kind, tokenise
from pbem.games.sang.orders.words import Kind
from pbem.games.sang.state import Meeting, Report, SangRound

_ISSUE = re.compile(r"#\s?(\d{1,6})")
_LONGEST_HEAD = 120  # characters that may name the battle, as in "CHALLENGE Bob #3: …"
_MOST_LINES = 60


def for_report(
    round_: SangRound, player: PlayerId, passage: Passage, lines: Sequence[str]
) -> list[Meeting]:
    """Several if he must be asked. A report of a battle that is scored must name it."""
    open_ = round_.state.open_battles(player)
    if open_ == [round_.state.pairing_of(player)] and not (passage.stranger or passage.said.rounds):
        return open_
    named = _named(round_, player, lines)
    found = [meeting for meeting in named if meeting.is_open] or named[-1:] or open_
    # Battles of two tournaments may have the same opponent and round. The newer is more urgent.
    return list({(m.opponent(player), m.round): m for m in found}.values())


def for_challenge(
    round_: SangRound, player: PlayerId, reason: str, arrived: datetime
) -> list[Meeting]:
    """Several if he must be asked. If no report can be challenged, it is his latest result."""
    battles = round_.state.battles_of(player)
    live = [m for m in battles if their_report(round_, m, player) and is_live(m, arrived)]
    head, colon, _rest = reason[:_LONGEST_HEAD].partition(":")
    stated = _named(round_, player, [head]) if colon or _ISSUE.search(head) else []
    # A name in the reason may be that of a witness, so it does not overrule a live report.
    named = stated or _named(round_, player, [reason])
    if both := [meeting for meeting in live if meeting in named]:
        return both
    scored = [meeting for meeting in named or battles if not meeting.is_open][-1:]
    if stated:
        return scored or stated[-1:]
    return (scored + live if named else live) or scored


def for_agreement(round_: SangRound, player: PlayerId, lines: Sequence[str]) -> list[Meeting]:
    """The battles with a report that he has yet to accept, or else with one that he has."""
    found = [
        meeting
        for meeting in round_.state.battles_of(player)
        if their_report(round_, meeting, player)
        and (meeting.is_open or appeal_of(round_.orders, meeting, player))
    ]
    if len(found) < 2:
        return found
    named = _named(round_, player, lines)
    unanswered = [
        meeting
        for meeting in found
        if versions_of(round_.orders, meeting).get(player) != their_report(round_, meeting, player)
    ]
    return [meeting for meeting in found if meeting in named] or unanswered or found[-1:]


def their_report(round_: SangRound, meeting: Meeting, player: PlayerId) -> Report | None:
    return versions_of(round_.orders, meeting).get(meeting.opponent(player) or player)


def is_live(meeting: Meeting, arrived: datetime) -> bool:
    """Whether it is open, or was scored while its report could still be challenged."""
    return meeting.is_open or bool(meeting.stands_at and arrived <= meeting.stands_at)


def _named(round_: SangRound, player: PlayerId, lines: Sequence[str]) -> list[Meeting]:
    """His battles that fit the opponents, rounds and issues in the text. None if it names none."""
    state, battles = round_.state, round_.state.battles_of(player)
    own = state.players[player]
    cast = Cast([own.name], [], [state.opponent_name(meeting, player) for meeting in battles])
    tokens = [token for line in lines[:_MOST_LINES] for token in tokenise(line, cast)]
    names = {token.text for token in of_kind(tokens, Kind.STRANGER)}
    rounds = {
        b.number for a, b in pairwise(tokens) if (a.kind, b.kind) == (Kind.ROUND, Kind.NUMBER)
    }
    issues = {int(number) for line in lines[:_MOST_LINES] for number in _ISSUE.findall(line)}
    return [
        meeting
        for meeting in battles
        if names or rounds or issues
        if not names or state.opponent_name(meeting, player) in names
        if not rounds or meeting.round in rounds
        if not issues or (meeting.issue or round_.issue) in issues
    ]
