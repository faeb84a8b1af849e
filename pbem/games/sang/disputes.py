"""Which report of a battle counts, given what its two players have sent."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import TypeAlias

from pbem.games.contract import Filed, PlayerId, Round
from pbem.games.sang.state import CHALLENGE, REPORT, Ending, Meeting, Order, Report, State

TIME_TO_CHALLENGE = timedelta(hours=48)

Orders: TypeAlias = Mapping[PlayerId, Mapping[str, Filed[Order]]]


@dataclass(frozen=True)
class Decision:
    ending: Ending
    report: Report | None = None  # the one that counts
    versions: dict[PlayerId, Report] = field(default_factory=dict)
    stands_at: datetime | None = None  # when the time to challenge ends, if only one has reported
    objector: PlayerId | None = None  # a player who objected too late
    at_fault: tuple[PlayerId, ...] = ()  # who is due an NMR
    ruled: bool = False  # the report is the GM's


def decide(state: State, orders: Orders, meeting: Meeting) -> Decision:
    if meeting.b is None:
        return Decision("bye")
    if meeting.ruling:
        return replace(_counting(meeting, meeting.ruling), ruled=True)
    players = (meeting.a, meeting.b)
    sent = {player: orders.get(player, {}) for player in players}
    reports = {player: sent[player][REPORT] for player in players if REPORT in sent[player]}
    versions = {player: filed.order.report for player, filed in reports.items()}
    if not reports:
        if any(state.players[player].left for player in players):
            return Decision("walkover")
        return Decision("unreported", at_fault=players)
    reporter = min(reports, key=lambda player: first_sent(reports[player]))
    first, other = reports[reporter], players[reporter == meeting.a]
    # Counted in UTC, the hours are exact also when the clocks change.
    start = first_sent(first)
    stands_at = (start.astimezone(UTC) + TIME_TO_CHALLENGE).astimezone(start.tzinfo)
    objections = [
        (player, filed)
        for player in players
        if (filed := _live_challenge(sent[player], versions.get(players[player == meeting.a])))
    ]
    if other in reports and versions[other] != first.order.report:
        objections.append((other, reports[other]))
    if any(filed.order.in_dispute or first_sent(filed) <= stands_at for _, filed in objections):
        return Decision("disputed", versions=versions)
    return replace(
        _counting(meeting, first.order.report),
        versions=versions,
        stands_at=None if other in reports else stands_at,
        objector=objections[0][0] if objections else None,
    )


def decision_for(round_: Round[State, Order], player: PlayerId) -> Decision:
    """How his battle of this round stands. It is "open" if he has not been paired."""
    meeting = round_.state.pairing_of(player)
    return decide(round_.state, round_.orders, meeting) if meeting else Decision("open")


def first_sent(filed: Filed[Order]) -> datetime:
    return filed.order.since or filed.arrived


def _live_challenge(sent: Mapping[str, Filed[Order]], theirs: Report | None) -> Filed[Order] | None:
    """A challenge lapses when its report is changed, or when he later reports the same."""
    challenge, own = sent.get(CHALLENGE), sent.get(REPORT)
    if challenge is None or challenge.order.report != theirs:
        return None
    withdrawn = own and own.order.report == theirs and own.arrived >= challenge.arrived
    return None if withdrawn else challenge


def _counting(meeting: Meeting, report: Report) -> Decision:
    if report.absent:
        return Decision("walkover", report, at_fault=(meeting.seats[report.absent],))
    return Decision("fought", report)
