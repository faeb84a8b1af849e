"""What the GM should look at, and his rulings on battles and armies."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from pbem.errors import Refused
from pbem.games.contract import PlayerId, RoundAction
from pbem.games.sang.admin.membership import read_army
from pbem.games.sang.disputes import decide
from pbem.games.sang.letters.receipts import army_of
from pbem.games.sang.orders.battle_report import cast_of, report_of
from pbem.games.sang.orders.passages import passages
from pbem.games.sang.report.score_explanation import outcome, summary
from pbem.games.sang.state import CHALLENGE, Meeting, Order, Report, SangRound, State
from pbem.lines import Line
from pbem.parsing.names import Names
from pbem.text import Moment, Text, Words, _, one_of

_WITH_ISSUE = re.compile(r"(.*?)\s*#\s*(\d{1,6})")


def actions() -> list[RoundAction[State, Order]]:
    return [
        RoundAction(
            "uphold",
            ("stattgeben", "uphold", "valider"),
            _("Settles a disputed battle: this player's report counts."),
            ("player",),
            _uphold,
        ),
        RoundAction(
            "verdict",
            ("urteil", "verdict", "verdict"),
            _("Settles a player's battle with your own report, written as he would write it."),
            ("player", "text"),
            _verdict,
        ),
        RoundAction(
            "rearm",
            ("umrüsten", "rearm", "réarmer"),
            _("Corrects a player's army, for the reports that follow."),
            ("player", "army", "ee", "subs", "allies"),
            _rearm,
        ),
    ]


def concerns(round_: SangRound, now: datetime) -> list[Words]:
    state = round_.state
    found: list[Words] = []
    for meeting in _disputes(round_):
        dispute = _(
            "{a} and {b} dispute their battle of issue {issue}. It scores nothing until you "
            "reply with “UPHOLD” and the name of the one who is right, or give a “VERDICT”.",
            **state.names(meeting),
            issue=meeting.issue or round_.issue,
        )
        found += [dispute, *_testimony(round_, meeting)]
    for meeting in state.current.pairings:
        decision = decide(state, round_.orders, meeting)
        if decision.objector:
            late = _(
                "{name} objected after more than 48 hours, so the first report stands unless "
                "you rule otherwise.",
                name=state.players[decision.objector].name,
            )
            found += [late, *_testimony(round_, meeting)]
        elif decision.stands_at and now < decision.stands_at:
            pending = _(
                "The report of {a} against {b} can be challenged until {moment}.",
                **state.names(meeting),
                moment=Moment(at=decision.stands_at),
            )
            found.append(pending)
    return found


def _disputes(round_: SangRound) -> list[Meeting]:
    """The disputed battles that wait for a ruling, the oldest first."""
    state = round_.state
    earlier = [m for one in state.tournaments() for m in one.disputes if not m.ruling]
    pairings = state.current.pairings
    return earlier + [m for m in pairings if decide(state, round_.orders, m).ending == "disputed"]


def _versions(round_: SangRound, meeting: Meeting) -> dict[PlayerId, Report]:
    if meeting.ending != "open":
        return meeting.versions
    unruled = meeting.model_copy(update={"ruling": None})
    return decide(round_.state, round_.orders, unruled).versions


def _testimony(round_: SangRound, meeting: Meeting) -> Iterator[Text]:
    names = round_.state.names(meeting)
    for player, report in _versions(round_, meeting).items():
        name = names[meeting.seat_of(player)]
        yield _("According to {name}: {report}", name=name, report=summary(report, names))
    for seat, player in meeting.seats.items():
        filed = round_.orders.get(player, {}).get(CHALLENGE)
        if meeting.ending == "open" and filed and filed.order.reason:
            yield _("{name} objects: “{reason}”", name=names[seat], reason=filed.order.reason)


def _uphold(round_: SangRound, values: Sequence[str]) -> Text:
    player, meeting = _battle_of(round_, values[0])
    report = _versions(round_, meeting).get(player)
    if report is None:
        name = round_.state.players[player].name
        raise Refused(
            _("{name} sent no report of that battle. A “VERDICT” can settle it.", name=name)
        )
    return _ruled(round_, meeting, report)


def _verdict(round_: SangRound, values: Sequence[str]) -> Text:
    who, text = values
    player, meeting = _battle_of(round_, who)
    lines = [Line(number, line) for number, line in enumerate(text.split("\n"))]
    first, *more = passages(lines, cast_of(round_.state, player, meeting.opponent(player)))
    if more:
        raise Refused(_("Your mail holds two different reports. Please send one."))
    return _ruled(round_, meeting, report_of(first, round_.state, meeting, player))


def _ruled(round_: SangRound, meeting: Meeting, report: Report) -> Text:
    meeting.ruling = report
    return _(
        "The GM ruled on a battle of issue {issue}. {outcome}",
        issue=meeting.issue or round_.issue,
        outcome=outcome(report, round_.state.names(meeting)),
    )


def _rearm(round_: SangRound, values: Sequence[str]) -> Text:
    who, *rest = values
    player = round_.state.players[_find(round_.state, who)]
    row = dict(zip(("army", "ee", "subs", "allies"), rest, strict=True))
    player.army_name, player.army = read_army(row, player.name)
    return _("The GM corrected an army. {army}", army=army_of(player))


def _battle_of(round_: SangRound, who: str) -> tuple[PlayerId, Meeting]:
    """His one dispute, or else this round's battle. "Anne #3" means that of issue 3."""
    state, numbered = round_.state, _WITH_ISSUE.fullmatch(who)
    if numbered and any(player.name == who for player in state.players.values()):
        numbered = None
    player = _find(state, numbered[1] if numbered else who)
    name = state.players[player].name
    his = {
        meeting.issue or round_.issue: meeting
        for tournament in state.tournaments()
        for meeting in (*tournament.disputes, *tournament.pairings)
        if meeting.b and player in (meeting.a, meeting.b)
    }
    if numbered:
        issues = [issue for issue in his if issue == int(numbered[2])]
    else:
        waiting = _disputes(round_)
        issues = [issue for issue, meeting in his.items() if meeting in waiting]
        issues = issues or [issue for issue, meeting in his.items() if meeting.ruling] or [*his]
    if not issues:
        raise Refused(_("{name} has no such battle that is open or disputed.", name=name))
    if len(issues) > 1:
        choices = one_of(f"{name} #{issue}" for issue in issues)
        raise Refused(_("Which issue's battle do you mean? Write {choices}.", choices=choices))
    return player, his[issues[0]]


def _find(state: State, who: str) -> PlayerId:
    match = Names(player.name for player in state.players.values()).match(who)
    found = [id_ for id_, player in state.players.items() if match and player.name in match.names]
    found = [id_ for id_ in found if id_ in state.active] if len(found) > 1 else found
    if len(found) != 1:
        raise Refused(
            _("“{name}” is not the name of one player of this tournament.", name=who[:80])
        )
    return found[0]
