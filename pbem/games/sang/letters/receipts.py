"""What the game tells one player."""

import re
from collections.abc import Sequence

from pbem.document import Block, Form, Paragraph, Quote, Specimen
from pbem.games.contract import Notice, PlayerId
from pbem.games.nmr_policy import NMR_LIMIT
from pbem.games.sang.disputes import Decision, decision_for
from pbem.games.sang.letters import manual
from pbem.games.sang.report.score_explanation import outcome, score_tables
from pbem.games.sang.scoring import BYE, plain
from pbem.games.sang.settings import Terms
from pbem.games.sang.standings import table
from pbem.games.sang.state import Meeting, Order, Player, Points, SangRound, State
from pbem.games.sang.turn import earned
from pbem.text import Moment, Text, Words, _


def _say(*sentences: Words) -> list[Block]:
    return [Paragraph(text=sentence) for sentence in sentences]


def describe(round_: SangRound, player: PlayerId, order: Order, terms: Terms) -> list[Block]:
    if order.challenges:
        return _say(_("You challenge your opponent's report."))
    blocks = _say(_("Your report, as understood:")) + _shown(round_.state, player, order, terms)
    battle = order.report.battle
    if battle and any(side.ee_lost and not side.lost.elements for side in (battle.a, battle.b)):
        warning = _(
            "For one army you give EE but no elements. Blood points go by elements, so report "
            "again if you left them out by mistake."
        )
        return blocks + _say(warning)
    return blocks


def receipt(
    round_: SangRound, player: PlayerId, orders: Sequence[Order], terms: Terms
) -> list[Block]:
    """If the report that stands has just been shown with its score, it is not shown again."""
    blocks = [block for order in orders for block in describe(round_, player, order, terms)]
    decision = decision_for(round_, player)
    if any(order.report == decision.report and not order.challenges for order in orders):
        return blocks + _say(_what_happens_next(decision))
    if orders and decision.ending == "unreported":
        return blocks  # his report came late, and a blank form would not help
    return blocks + standing(round_, player, terms)


def _shown(state: State, player: PlayerId, order: Order, terms: Terms) -> list[Block]:
    """The report in blocks that are marked as ours, so a reply that quotes them files nothing."""
    meeting = state.pairing_of(player)
    assert meeting, "only a paired player can order"
    names, battle = state.names(meeting), order.report.battle
    blocks: list[Block] = [Specimen(lines=[outcome(order.report, names)])]
    blocks += score_tables(battle, names, terms) if battle else []
    for seat, name in names.items():
        # This can be right, as some elements count as no EE.
        if battle and battle.side(seat).lost.elements > 2 * battle.side(seat).ee_lost:
            odd = _("Please check: {name} lost very many elements for so few EE.", name=name)
            blocks += _say(odd)
    return blocks


def copy_for_opponent(
    round_: SangRound, player: PlayerId, order: Order, terms: Terms
) -> list[Notice]:
    state, opponent = round_.state, round_.state.opponent_of(player)
    if opponent is None or state.players[opponent].left:
        return []
    name, decision = state.players[player].name, decision_for(round_, player)
    next_step = _say(_what_happens_next(decision))
    if order.challenges:
        body = _say(_("{name} challenges your report.", name=name))
        body += [Quote(text=order.reason, by=name)] if order.reason else []
        return [Notice(opponent, _("Your report is challenged"), body + next_step)]
    body = _say(_("{name} has sent this report:", name=name))
    body += _shown(state, player, order, terms) + next_step
    if decision.versions.get(opponent) != order.report:
        body += manual.answers()
    return [Notice(opponent, _("Your opponent's report"), body)]


def pairing_notices(state: State, meetings: list[Meeting], terms: Terms) -> list[Notice]:
    return [
        Notice(player, _("Your opponent"), _to_fight(state, meeting, player, terms))
        for meeting in meetings
        for player in meeting.seats.values()
        if meeting.b
    ]


def standing(round_: SangRound, player: PlayerId, terms: Terms) -> list[Block]:
    state, decision = round_.state, decision_for(round_, player)
    meeting, report = state.pairing_of(player), decision.report
    if meeting is None or meeting.b is None:
        return _say(_idle(state, meeting))
    if decision.ending == "unreported":
        return _to_fight(state, meeting, player, terms)
    next_step = _say(_what_happens_next(decision))
    if report is None:
        return next_step
    names = state.names(meeting)
    lines: list[Words] = [outcome(report, names)]
    if report.battle:
        lines += [points_of(names[seat], earned(report.battle, seat, terms)) for seat in names]
    return [Specimen(lines=lines), *next_step]


def owed(round_: SangRound, player: PlayerId) -> list[Words]:
    opponent = round_.state.opponent_of(player)
    if not opponent or decision_for(round_, player).ending != "unreported":
        return []
    return [_("The report of your battle with {name}", name=round_.state.players[opponent].name)]


def misses(round_: SangRound, player: PlayerId) -> bool:
    return player in decision_for(round_, player).at_fault and player in round_.state.active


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
    advice = _(
        "One of you reports. Copy this form to the top of your reply and fill it in there: "
        "quoted text never counts. An empty line means none."
    )
    addressee = " ".join(re.sub("[:,;?!]", " ", opponent.name).split())  # these would end the name
    return [
        Paragraph(text=news),
        Specimen(lines=[army_of(opponent)]),
        Paragraph(text=_("To arrange the battle, reply like this, and we pass your text on:")),
        Specimen(lines=[_("TO {name}: your text", name=addressee)]),
        Paragraph(text=advice),
        Form(lines=manual.form_lines(opponent.name, terms)),
    ]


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


def points_of(name: str, points: Points) -> Text:
    return _(
        "{name} scores {total}: {battle} for the battle, {blood} for blood.",
        name=name,
        total=plain(points.total),
        battle=plain(points.battle),
        blood=plain(points.blood),
    )


def _what_happens_next(decision: Decision) -> Text:
    if decision.ruled:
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
