"""The tournament's story: who won, how, and what it does to the ranking."""

from typing import Any

from pbem.document import Story
from pbem.games.boxing.fight import Ending
from pbem.games.boxing.report.commentary.headlines import angle
from pbem.games.boxing.report.commentary.phrase_picker import Phrase, paragraph
from pbem.games.boxing.report.fights import tally
from pbem.games.boxing.report.news import News, knockout
from pbem.games.boxing.tournament import Bout
from pbem.text import Text, _, all_of

_NAMED_VICTIMS = 3


def tournament_story(news: News) -> Story:
    *road, final = news.fights[news.tournament.table[0].boxer]
    weight, headline, remark = angle(news, final)
    opening = paragraph(_opening(news, final), remark)
    paragraphs = [opening, paragraph(_road(news, road), decider(news, final))]
    if len(news.results.ranking) > 1 and not news.results.season_end:
        paragraphs.append(_race(news))
    return Story(headline=headline, paragraphs=paragraphs, weight=weight)


def _opening(news: News, final: Bout) -> Text:
    name, number = final.winner.name, news.results.number
    manager = None if final.winner.gm_boxer else news.manager(name)
    stable = (manager and manager.stable) or ""
    phrases = [
        _("{boxer} has won tournament {number} of season {season}."),
        _("{field} boxers climbed through the ropes, and {boxer} alone left unbeaten."),
        _("Tournament {number} is over, the ring is mopped, and the cup goes to {boxer}."),
        bool(manager) and _("Drinks are on {manager}: {boxer} has won the tournament."),
        bool(manager) and _("{boxer}, managed by {manager}, was the best in a field of {field}."),
        bool(stable) and _("The neighbours of {stable} got no sleep: {boxer} has won the cup."),
        bool(stable) and _("{boxer} takes the cup home to {stable}."),
        number == 1 and _("Season {season} has begun, and its first cup goes to {boxer}."),
    ]
    return news.pick(
        phrases,
        boxer=name,
        manager=manager.name if manager else "",
        stable=stable,
        number=number,
        season=news.results.season,
        field=len(news.tournament.table),
    )


def _road(news: News, road: list[Bout]) -> Text:
    early = sum(map(knockout, road))
    phrases = [
        _("On his way to the final he got past {victims}."),
        _("{victims} all tried to stop him, and have the bruises to prove it."),
        _("His road to the final led over {victims}."),
        _("{victims} can tell their grandchildren that they were in his way."),
        _("He warmed up on {victims}."),
        _("For starters he had {victims}."),
        _("He sent {victims} off to the placing fights."),
        early == 0 and _("He went the distance with {victims}, like a man paid by the hour."),
        early == len(road) and _("Against {victims} he did not even need the judges."),
    ]
    victims = all_of(bout.loser.name for bout in road[-_NAMED_VICTIMS:])
    return news.pick(phrases, boxer=road[0].winner.name, victims=victims)


def decider(news: News, bout: Bout) -> Text:
    """How a final or a title fight was won."""
    won, lost = tally(bout)
    last = len(bout.fight.rounds)
    phrases: dict[Ending, list[Phrase]] = {
        Ending.KO: [
            _("In the deciding fight, {loser} was counted out in round {round}."),
            _("Then {loser} spent part of round {round} studying the ceiling: K.O."),
            _("The last fight ended in round {round}, when {loser} lay down and stayed there."),
            won < lost and _("{loser} was ahead on rounds when the K.O. came in round {round}."),
        ],
        Ending.TKO: [
            _("Then {loser} took his fifth hit in round {round}, and that was that."),
            _("After five hits on {loser}, the referee had seen enough in round {round}."),
        ],
        Ending.ROUNDS: [
            _("The deciding fight against {loser} went the distance and ended {score}."),
            _("{loser} stayed on his feet to the last bell, but lost on rounds: {score}."),
            _("Against {loser} it came down to counting, and the count was {score}."),
            won - lost == 1 and _("At {score}, a single round separated him from {loser}."),
            won - lost == 1 and _("{loser} made him sweat to the end: {score}."),
            won - lost > 2 and _("The {score} against {loser} was less a fight than a lesson."),
        ],
        Ending.HITS: [
            _("Against {loser} it stood {score} at the last bell, so the hits decided."),
            _("{loser} held him to {score}, but had stopped more punches with his face."),
        ],
        Ending.HIGH_ROUNDS: [
            _("Level with {loser} on rounds and hits, he won on his higher values."),
            _("After {score} against {loser}, the judges read the small print: high values win."),
        ],
        Ending.LOT: [
            _("Nothing could separate him from {loser}, so the lot did."),
            _("{loser} was his equal in everything but the drawing of lots."),
        ],
    }
    return news.about(bout, phrases[bout.fight.ending], round=last, score=f"{won}:{lost}")


def lead(news: News) -> dict[str, Any]:
    """The facts about the top of the ranking. The gap is negative if there is no chaser."""
    first, *others = news.results.ranking
    chaser, gap = (others[0].boxer, first.points - others[0].points) if others else ("", -1)
    was = news.before[first.boxer].rank
    return {"leader": first.boxer, "chaser": chaser, "points": first.points, "gap": gap, "was": was}


def _race(news: News) -> Text:
    facts = lead(news)
    gap, was = facts["gap"], facts["was"]
    left = news.results.inputs.tournaments_per_season - news.results.number
    stays, climbs = was == 1, was > 1
    phrases = [
        gap == 0 and _("{leader} heads the ranking, level on points with {chaser}."),
        gap == 1 and _("{leader} heads the ranking by a single point from {chaser}."),
        0 < gap < 5 and _("{leader} tops the ranking, with {chaser} breathing down his neck."),
        gap > 1 and _("In the ranking, {leader} is {gap} points ahead of {chaser}."),
        gap > 1 and _("{leader} tops the ranking. {chaser} has {gap} points to find."),
        gap > 24 and _("{leader} leads the ranking by {gap} points. {chaser} needs binoculars."),
        stays and _("{leader} stays top of the ranking, and is starting to put up pictures."),
        stays and _("No change at the top of the ranking: {leader} leads with {points} points."),
        climbs and _("The ranking has a new leader: {leader}, up from number {was}."),
        climbs and _("{leader} takes over at the top of the ranking, ahead of {chaser}."),
        left == 1 and _("With one tournament to go, {leader} leads the ranking from {chaser}."),
        1 < left < 4 and _("{leader} leads the ranking, with {left} tournaments still to survive."),
    ]
    return news.pick(phrases, left=left, **facts)
