"""The round's best news."""

from pbem.document import Story
from pbem.games.sang.battle import across
from pbem.games.sang.report.score_explanation import outcome
from pbem.games.sang.scoring import plain
from pbem.games.sang.state import State
from pbem.games.sang.turn import Final, Result, Results
from pbem.text import Text, Words, _

_CROWNING, _FALLEN_COMMANDER, _BATTLE = 80, 25, 15


def blood(result: Result) -> float:
    return sum(points.blood for points in result.meeting.points.values())


def bloodiest(results: Results) -> Result | None:
    return max((r for r in results.results if blood(r) and not r.overdue), key=blood, default=None)


def crowning(state: State, final: Final) -> Text:
    if final.tournament.disputes:
        return _("Its winner will be named when the GM has ruled on every dispute.")
    if final.tournament.undecided:
        return _("Its winner will be named when every postponed battle is decided.")
    if final.winner is None:
        return _("Nobody is left on the field to claim it.")
    winner, row = state.players[final.winner], final.table[0]
    return _(
        "{name} ({army}) takes the tournament with {total} points, {blood} of them for blood.",
        name=winner.name,
        army=winner.army_name,
        total=plain(row.total),
        blood=plain(row.blood),
    )


def story(results: Results) -> Story | None:
    state = results.after
    for final in reversed(results.finals):
        if final.winner:
            headline = _("Laurels for {name}", name=state.players[final.winner].name)
            return Story(headline=headline, paragraphs=[crowning(state, final)], weight=_CROWNING)
    result = bloodiest(results)
    if not (result and result.report and result.report.battle):
        return None
    battle, names = result.report.battle, state.names(result.meeting)
    opening = _(
        "{outcome} No battle of the round yielded more than its {blood} blood points.",
        outcome=outcome(result.report, names),
        blood=plain(blood(result)),
    )
    paragraphs: list[Words] = [opening]
    weight = _BATTLE
    for name, lost in ((names["a"], battle.a.lost), (names["b"], battle.b.lost)):
        if lost.commander or "commander" in lost.sunk:
            paragraphs.append(_("{name} is advertising for a new commander-in-chief.", name=name))
            weight = _FALLEN_COMMANDER
    if battle.winner is None:
        headline = _("Much blood and no winner for {a} and {b}", a=names["a"], b=names["b"])
    else:
        winner, loser = names[battle.winner], names[across(battle.winner)]
        side = battle.side(battle.winner)
        if 5 * side.ee_lost >= 2 * side.ee:
            headline = _("A dearly bought victory for {winner}", winner=winner)
        else:
            headline = _("{winner} sweeps {loser} from the field", winner=winner, loser=loser)
    return Story(headline=headline, paragraphs=paragraphs, weight=weight)
