"""The big stories: a title, and a season's winner."""

from functools import partial

from pbem.document import Story
from pbem.games.boxing.report.commentary.phrase_picker import Phrase, paragraph
from pbem.games.boxing.report.commentary.stories import decider, lead
from pbem.games.boxing.report.news import News, knockout
from pbem.games.boxing.season import MOST_TITLES, Promotion, TitleNight
from pbem.text import Text, _


def title_story(news: News, night: TitleNight) -> Story:
    name, titles = night.champion, news.boxers[night.champion].titles
    headlines: list[Phrase]
    if night.holder == name:
        weight = 90 if titles == MOST_TITLES else 85
        headlines = [
            _("{boxer} keeps the belt"),
            _("Still the champion: {boxer}"),
            titles == MOST_TITLES and _("Three titles and out: {boxer} leaves at the top"),
        ]
        openings = [
            _("{boxer} has defended the world title. The belt was holding up his trousers."),
            _("The throne wobbled less than the challenger: {boxer} has defended his title."),
        ]
    elif night.title_fight:
        weight = 100
        headlines = [
            _("{boxer} is champion of the world!"),
            _("The king is down, long live {boxer}"),
            knockout(night.title_fight) and _("{boxer} knocks {holder} off the throne"),
        ]
        openings = [
            _("{holder} came with the belt and left without it: {boxer} has won the title fight."),
            _("The reign of {holder} is over. {boxer} is having the belt let out."),
        ]
    else:
        weight = 95
        headlines = [_("The belt finds a taker: {boxer}"), _("{boxer} mounts the empty throne")]
        openings = [
            _("The world title was vacant, and {boxer} has moved in."),
            _("Lost property reports that the ownerless belt has been claimed by {boxer}."),
        ]
    pick = partial(news.pick, boxer=name, holder=night.holder or "")
    how = decider(news, night.bouts[-1]) if night.bouts else _("Nobody else had applied.")
    paragraphs = [*filter(None, [paragraph(pick(openings), how), _afterwards(news, night)])]
    return Story(headline=pick(headlines), paragraphs=paragraphs, weight=weight)


def _afterwards(news: News, night: TitleNight) -> Text | None:
    name, manager = night.champion, news.manager(night.champion).name
    titles = news.boxers[name].titles
    if news.results.forfeited == name:
        return _(
            "The joy was brief: a third NMR for {manager} costs {boxer} the belt at once.",
            boxer=name,
            manager=manager,
        )
    if news.boxers[name].career == "retired":
        return _("It was the last night of his career. He leaves as champion.", boxer=name)
    phrases = [
        titles == 1 and _("It is his first title. {manager} claims to have known all along."),
        titles == 1 and _("{manager} is already negotiating the film rights."),
        titles == 2 and _("It is his second title. One more, and the Hall of Fame calls."),
        titles == 2 and _("That makes two titles, and {manager} has doubled the autograph fee."),
    ]
    return news.pick(phrases, boxer=name, manager=manager) if any(phrases) else None


def season_story(news: News, promotion: Promotion) -> Story:
    name, first = promotion.boxer, promotion.first_champion
    overtook = news.before[name].rank > 1
    headlines = [
        first and _("{boxer} is our first world champion"),
        not first and _("Season {season} belongs to {boxer}"),
        not first and _("{boxer} turns professional"),
        not first and _("From now on, {boxer} gets paid for it"),
        not first and _("Goodbye, amateurs: {boxer} moves up"),
        not first and overtook and _("{boxer} snatches the season at the last bell"),
    ]
    futures = [
        first and _("{boxer} gets the belt too, as the only professional: his easiest fight yet."),
        not first and _("{boxer} joins the professionals, where the same punches are taxable."),
        not first and _("{boxer} signed his professional's contract with his gloves on."),
        not first
        and _("As a professional, {boxer} will never age. Others pay a fortune for that."),
    ]
    headline = news.pick(headlines, boxer=name, season=news.results.season)
    texts = [paragraph(_margin(news, overtook), _haul(news, name)), news.pick(futures, boxer=name)]
    return Story(headline=headline, paragraphs=texts, weight=100 if first else 80)


def _haul(news: News, name: str) -> Text | None:
    places = [*news.results.inputs.standings.boxers()[name].places, news.places[name]]
    if not 1 < len(places) == news.results.number:
        return None  # a game that was taken over may not know all his places
    haul, worst = places.count(1), max(places)
    phrases = [
        haul == 0 and _("{boxer} did not win a single tournament. The squirrel method works."),
        haul == 1
        and _("One tournament win was all that {boxer} needed; the rest was bookkeeping."),
        haul > 1 and _("{boxer} won {haul} of the season's {number} tournaments."),
        1 < worst <= 4 and _("{boxer} never finished below place {worst}."),
        worst > 8 and _("{boxer} would rather not talk about the day he came in at place {worst}."),
    ]
    return news.pick(phrases, boxer=name, haul=haul, worst=worst, number=len(places))


def _margin(news: News, overtook: bool) -> Text:
    facts = lead(news)
    gap = facts["gap"]
    phrases = [
        gap < 0 and _("{leader} wins season {season}. It helped that nobody else was ranked."),
        gap == 0 and _("{leader} wins season {season} on the tie-break, level with {chaser}."),
        gap == 1 and _("{leader} wins season {season} by one point. Be kind to {chaser}."),
        gap > 1
        and _("{leader} wins season {season} with {points} points, {gap} more than {chaser}."),
        gap > 1
        and _("The sums are done: {leader} ends the season {gap} points clear of {chaser}."),
        overtook and _("{leader} went into the last tournament at number {was}, and came out top."),
    ]
    return news.pick(phrases, season=news.results.season, **facts)
