"""What the game tells one player."""

from pbem.document import Block, Paragraph, Quote, Specimen
from pbem.games.contract import Notice, PlayerId
from pbem.games.nmr_policy import NMR_LIMIT
from pbem.games.sang.disputes import Decision, decide
from pbem.games.sang.letters import manual
from pbem.games.sang.orders.model import REPORT, Order, Report
from pbem.games.sang.report.score_explanation import Names, outcome, shown
from pbem.games.sang.scoring import BYE, plain, score
from pbem.games.sang.settings import Terms
from pbem.games.sang.standings import table
from pbem.games.sang.state import Meeting, Player, SangRound, State
from pbem.text import Moment, Text, Words, _


def _say(*sentences: Words) -> list[Block]:
    return [Paragraph(text=sentence) for sentence in sentences]


def describe(round_: SangRound, player: PlayerId, order: Order, terms: Terms) -> list[Block]:
    meeting = round_.state.pairing_of(player)
    assert meeting, "only a paired player can order"
    if order.challenges:
        return _say(_("You challenge your opponent's report."))
    names, battle = round_.state.names(meeting), order.report.battle
    blocks = [*_say(_("Your report, as understood:")), *shown(order.report, names, terms)]
    blocks += _oddities(order.report, names)
    if battle and any(side.ee_lost and not side.lost.elements for side in (battle.a, battle.b)):
        blocks += _say(
            _(
                "For one army you give EE but no elements. Blood points go by elements, so "
                "report again if you left them out by mistake."
            )
        )
    return blocks


def _oddities(report: Report, names: Names) -> list[Block]:
    """Warns of many elements lost for few EE. That can be right, as some count as no EE."""
    battle = report.battle
    return [
        Paragraph(text=_("Please check: {name} lost very many elements for so few EE.", name=name))
        for seat, name in names.items()
        if battle and battle.side(seat).lost.elements > 2 * battle.side(seat).ee_lost
    ]


def copy_for_opponent(
    round_: SangRound, player: PlayerId, order: Order, terms: Terms
) -> list[Notice]:
    state = round_.state
    meeting = state.pairing_of(player)
    opponent = meeting.opponent(player) if meeting else None
    if meeting is None or opponent is None or state.players[opponent].left:
        return []
    name = state.players[player].name
    if order.challenges:
        subject, body = (
            _("Your report is challenged"),
            _say(_("{name} challenges your report.", name=name)),
        )
        body += [Quote(text=order.reason, by=name)] if order.reason else []
    else:
        subject = _("Your opponent's report")
        body = _say(_("{name} has sent this report:", name=name))
        body += shown(order.report, state.names(meeting), terms)
        body += _oddities(order.report, state.names(meeting))
    decision = decide(state, round_.orders, meeting)
    body += _say(_what_happens_next(decision, meeting))
    if not order.challenges and decision.versions.get(opponent) != order.report:
        body += manual.answers()
    return [Notice(opponent, subject, body)]


def pairing_notices(state: State, meetings: list[Meeting], terms: Terms) -> list[Notice]:
    return [
        Notice(player, _("Your opponent"), _to_fight(state, meeting, player, terms))
        for meeting in meetings
        for player in meeting.seats.values()
        if meeting.b
    ]


def standing(round_: SangRound, player: PlayerId, terms: Terms) -> list[Block]:
    state = round_.state
    meeting = state.pairing_of(player)
    if meeting is None or meeting.b is None:
        return _say(_idle(state, meeting))
    decision = decide(state, round_.orders, meeting)
    if decision.ending == "unreported":
        return _to_fight(state, meeting, player, terms)
    facts = (
        [Specimen(lines=_result(decision.report, state, meeting, terms))] if decision.report else []
    )
    return [*facts, *_say(_what_happens_next(decision, meeting))]


def owed(round_: SangRound, player: PlayerId) -> list[Words]:
    state = round_.state
    meeting = state.pairing_of(player)
    opponent = meeting.opponent(player) if meeting else None
    if not meeting or not opponent or decide(state, round_.orders, meeting).ending != "unreported":
        return []
    return [_("The report of your battle with {name}", name=state.players[opponent].name)]


def misses(round_: SangRound, player: PlayerId) -> bool:
    meeting = round_.state.pairing_of(player)
    if meeting is None or round_.state.players[player].left:
        return False
    return player in decide(round_.state, round_.orders, meeting).at_fault


def has_reported(round_: SangRound, player: PlayerId) -> bool:
    return REPORT in round_.orders.get(player, {})


def profile(state: State, player: PlayerId) -> list[Block]:
    facts: list[Words] = [army_of(state.players[player])]
    for place, row in enumerate(table(state, state.current), 1):
        if row.player == player and state.current.played:
            facts.append(place_in_table(place, row.total))
    if nmrs := state.nmrs(player):
        facts.append(_("NMRs in this tournament: {count} of {most}.", count=nmrs, most=NMR_LIMIT))
    meeting = state.pairing_of(player)
    idle = not state.players[player].left and not (meeting and meeting.b)
    return [Specimen(lines=facts), *(_say(_idle(state, meeting)) if idle else [])]


def place_in_table(place: int, total: float) -> Text:
    return _("You are in place {place} with {total} points.", place=place, total=plain(total))


def army_of(player: Player) -> Text:
    return _(
        "{name} leads {army}: {ee} EE, sub-generals {subs}, allied generals {allies}.",
        name=player.name,
        army=player.army_name,
        ee=player.army.ee,
        subs=player.army.subs,
        allies=player.army.allies,
    )


def _to_fight(state: State, meeting: Meeting, player: PlayerId, terms: Terms) -> list[Block]:
    opponent = state.players[meeting.opponent(player) or player]
    news = _(
        "In round {round} of {rounds}, you meet {name}.",
        round=meeting.round,
        rounds=terms.rounds,
        name=opponent.name,
    )
    return [*_say(news), Specimen(lines=[army_of(opponent)]), *manual.form(opponent.name, terms)]


def _idle(state: State, bye: Meeting | None) -> Text:
    if len(state.active) < 2 and not state.current.played:
        return _("The tournament begins when a second player joins.")
    if bye is None:
        return _("This round is paired already. The next issue will name your opponent.")
    if state.draws:
        return _(
            "You have no opponent yet. You will meet the next player who joins, or else have a "
            "bye, which scores {points}.",
            points=BYE,
        )
    return _("You have a bye in this round, which scores {points}.", points=BYE)


def _result(report: Report, state: State, meeting: Meeting, terms: Terms) -> list[Words]:
    names = state.names(meeting)
    lines: list[Words] = [outcome(report, names)]
    for seat, name in names.items():
        if report.battle:
            his = score(report.battle, seat, terms)
            lines.append(points_of(name, float(his.battle), float(his.blood)))
    return lines


def points_of(name: str, battle: float, blood: float) -> Text:
    return _(
        "{name} scores {total}: {battle} for the battle, {blood} for blood.",
        name=name,
        total=plain(battle + blood),
        battle=plain(battle),
        blood=plain(blood),
    )


def _what_happens_next(decision: Decision, meeting: Meeting) -> Text:
    if meeting.ruling:
        return _("That is the GM's ruling.")
    if decision.ending == "disputed":
        return _(
            "The battle is disputed. It scores nothing, and brings no NMR, until the two of you "
            "agree before the deadline or the GM rules."
        )
    if decision.report is None:
        return _("Your opponent has left, so you score {points}.", points=BYE)
    if decision.objector:
        return _(
            "The first report went unchallenged for 48 hours, so it stands. The GM will see the "
            "objection, and can still rule otherwise."
        )
    if decision.stands_at:
        return _(
            "The report stands if it is not challenged by {moment}.",
            moment=Moment(at=decision.stands_at),
        )
    return _("You agree, so the report stands.")
