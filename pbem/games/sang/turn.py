"""Plays one turn: scores the reported battles, gives NMRs and pairs the next round."""

from dataclasses import dataclass, field

from pydantic import BaseModel

from pbem.games.contract import Filed, PlayerId
from pbem.games.dice import Dice
from pbem.games.nmr_policy import Nmr, give_nmrs
from pbem.games.sang.battle import Battle, Seat, across
from pbem.games.sang.disputes import Decision, decide
from pbem.games.sang.pairing import drawn, swiss
from pbem.games.sang.scoring import BYE, score
from pbem.games.sang.settings import Terms
from pbem.games.sang.standings import Standing, table
from pbem.games.sang.state import Meeting, Order, Points, Report, State, Tournament


class Inputs(BaseModel, frozen=True, extra="forbid"):
    issue: int
    terms: Terms  # the settings, used if the tournament has not fixed its own yet
    standings: State
    orders: dict[PlayerId, dict[str, Filed[Order]]]
    excused: list[PlayerId]


@dataclass(frozen=True)
class Result:
    tournament: Tournament
    meeting: Meeting
    report: Report | None
    ruled: bool
    overdue: bool  # an earlier issue printed it as disputed


@dataclass(frozen=True)
class Final:
    tournament: Tournament
    table: list[Standing]

    @property
    def winner(self) -> PlayerId | None:
        """Nobody while a dispute could change it, or if everybody has left."""
        return None if self.tournament.disputes or self.table[0].out else self.table[0].player


@dataclass
class Results:
    inputs: Inputs
    after: State
    tournament: Tournament | None = None  # the one of which a round was played
    table: list[Standing] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    # Each player's latest. He can get two in a turn, if an old dispute is settled in it.
    nmrs: dict[PlayerId, Nmr] = field(default_factory=dict)
    expelled: list[PlayerId] = field(default_factory=list)
    finals: list[Final] = field(default_factory=list)


def play(inputs: Inputs, dice: Dice) -> Results:
    state = inputs.standings.model_copy(deep=True)
    results = Results(inputs, state)
    for tournament in state.tournaments():
        for meeting in tournament.disputes:
            if meeting.ruling:
                _settle(results, tournament, meeting)
    results.finals = [Final(old, table(state, old)) for old in state.unsettled if not old.disputes]
    state.unsettled = [old for old in state.unsettled if old.disputes]
    if any(meeting.b for meeting in state.current.pairings) or state.current.played:
        _play_round(results, dice)
    else:
        state.current.meetings = []  # a single player has only a bye, so no round is played
    for final in results.finals:
        if final.winner:
            state.champion = state.players[final.winner].name
    state.draws = []
    _pair(state, dice)
    return results


def _play_round(results: Results, dice: Dice) -> None:
    state = results.after
    tournament = results.tournament = state.current
    terms = tournament.terms = tournament.terms or results.inputs.terms
    for meeting in tournament.pairings:
        _settle(results, tournament, meeting)
    tournament.played += 1
    tournament.lot = dice.shuffled(list(state.players), "lot")
    results.table = table(state, tournament)
    if tournament.played >= terms.rounds or len(state.active) < 2:
        results.finals.append(Final(tournament, results.table))
        if tournament.disputes:
            state.unsettled.append(tournament)
        state.current = Tournament(number=tournament.number + 1)


def _settle(results: Results, tournament: Tournament, meeting: Meeting) -> None:
    inputs, overdue = results.inputs, meeting.ending == "disputed"
    decision = decide(inputs.standings, inputs.orders, meeting)
    results.results.append(Result(tournament, meeting, decision.report, decision.ruled, overdue))
    meeting.issue = meeting.issue or inputs.issue
    meeting.ending, meeting.ruling = decision.ending, None
    meeting.versions = decision.versions if decision.ending == "disputed" else {}
    _award(inputs.standings, meeting, decision, tournament.terms or inputs.terms)
    # An NMR counts only in its own tournament, and an excuse only for this round's battle.
    if tournament is results.after.current:
        excused = set() if overdue else set(inputs.excused)
        for nmr in give_nmrs(results.after, decision.at_fault, excused):
            results.nmrs[nmr.player] = nmr
            results.expelled += [nmr.player] if nmr.expels else []


def _award(state: State, meeting: Meeting, decision: Decision, terms: Terms) -> None:
    report, seats = decision.report, meeting.seats
    if report and report.battle:
        meeting.points = {seats[seat]: earned(report.battle, seat, terms) for seat in seats}
        meeting.victor = seats[report.battle.winner] if report.battle.winner else None
    elif report and report.absent:
        meeting.points = {seats[across(report.absent)]: Points(battle=BYE)}
    elif decision.ending in ("bye", "walkover"):
        present = (player for player in seats.values() if not state.players[player].left)
        meeting.points = dict.fromkeys(present, Points(battle=BYE))


def earned(battle: Battle, seat: Seat, terms: Terms) -> Points:
    his = score(battle, seat, terms)
    return Points(battle=float(his.battle), blood=float(his.blood))


def _pair(state: State, dice: Dice) -> None:
    tournament, active = state.current, state.active
    if len(active) < 2:
        return
    if tournament.played:
        totals = {row.player: row.total for row in table(state, tournament) if not row.out}
        totals |= {newcomer: 0 for newcomer in active if newcomer not in totals}
        pairs = swiss(totals, [(meeting.a, meeting.b) for meeting in tournament.meetings])
    else:
        pairs = drawn(active, dice)
    tournament.meetings += [Meeting(round=tournament.played + 1, a=a, b=b) for a, b in pairs]
