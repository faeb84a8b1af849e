"""The boxes beside the report: the upset, notes from ringside, streaks and rivalries."""

from pbem.document import Callout
from pbem.games.boxing.fight import Ending
from pbem.games.boxing.odds import chance
from pbem.games.boxing.report.commentary.phrase_picker import paragraph
from pbem.games.boxing.report.fights import tally
from pbem.games.boxing.report.news import Meeting, News, knockout, winners_percent
from pbem.games.boxing.tournament import Bout
from pbem.text import Text, Words, _

_CLOSE_SHAVE = 16  # percent
_QUICK = 4  # rounds
_RIVALRIES = 2
_FEWEST_MEETINGS = 3

_NO_UPSET = [
    _("Cancelled: no underdog won a fight in this tournament."),
    _("None. No favourite fell, and the bookmaker went home whistling."),
    _("We looked everywhere, but no favourite lost. The dice send their apologies."),
    _("No underdog bit. This box is available for advertising."),
    _("No favourite slipped. We apologise for the orderly proceedings."),
    _("No underdog won. The biggest surprise was that the coffee was hot."),
]
_WINNING = [
    _("{boxer} has won {winning} fights in a row."),
    _("{boxer} is unbeaten in {winning} fights, and refuses to change his socks."),
    _("{winning} wins running: {boxer} has to look up “defeat” in the dictionary."),
    _("{boxer} has cut {winning} notches in a row, and is running out of ring post."),
    _("The last {winning} opponents of {boxer} are forming a support group."),
]
_LOSING = [
    _("{boxer} has lost {losing} fights in a row, but is very popular with his colleagues."),
    _("{losing} defeats running: at least {boxer} is consistent."),
    _("{boxer} has gone {losing} fights without a win. His corner blames the lighting."),
    _("After {losing} straight defeats, {boxer} speaks of a learning process."),
    _("{boxer} has finished second in each of his last {losing} fights."),
]
_STOPPED = [
    _("After {ended} wins in a row, {loser} ran into {boxer}."),
    _("{boxer} ended a run of {ended} wins for {loser}, and did not even apologise."),
    _("{loser} is mortal after all: {boxer} stopped him after {ended} straight wins."),
    _("{loser} had won {ended} in a row. {boxer} does not read the papers."),
    _("All good things end. For {loser} it was after {ended} wins, against {boxer}."),
]
_RELIEVED = [
    _("Ring the bells: after {drought} defeats in a row, {boxer} beat {loser}."),
    _("{boxer} can still do it! {loser} was his first victim after {drought} defeats."),
    _("After {drought} straight defeats, {boxer} beat {loser} and asked for it in writing."),
    _("{boxer} had lost {drought} in a row. Then, thank goodness, came {loser}."),
]


def ringside(news: News) -> list[Callout]:
    # Only a fight with a K.O. roll can be an upset. In any other, the line-ups or a lot decide.
    rolled = (bout for bout in news.bouts if any(round_.roll for round_ in bout.fight.rounds))
    odds = [(chance(bout.winner.lineup, bout.loser.lineup), bout) for bout in rolled]
    least, bout = min(odds, key=lambda pair: pair[0], default=(1, None))
    upset = bout if 2 * least < 1 else None
    notes = [_count(news), _quickest(news, upset), _close_shave(news), _stablemates(news)]
    notebook = Callout(title=_("Seen at ringside"), items=[note for note in notes if note])
    item = paragraph(_odds(news, upset), _luck(news, upset)) if upset else news.pick(_NO_UPSET)
    return [Callout(title=_("Upset of the round"), items=[item]), notebook]


def _odds(news: News, bout: Bout) -> Text:
    percent = winners_percent(bout)
    phrases = [
        _("{boxer} had a {percent}% chance against {loser}, and took it."),
        _("The line-ups gave {boxer} {percent}% against {loser}. It was enough."),
        _("{loser} lost to {boxer}, whose chance was {percent}%."),
        _("Anyone who backed {boxer} against {loser}, at {percent}%, is buying the next round."),
        percent <= 10 and _("{boxer} beat {loser} on a {percent}% chance. Our statistician wept."),
        percent <= 10
        and _("{boxer} should play the lottery: {percent}% against {loser}, and he won."),
        percent > 30 and _("A modest one: {boxer} beat {loser} with a chance of {percent}%."),
    ]
    return news.about(bout, phrases, percent=percent)


def _luck(news: News, bout: Bout) -> Text:
    if bout.fight.ending != Ending.KO:
        survivals = [
            _("His secret was simply not to fall over."),
            _("The dice had their chance to floor him, and let it pass."),
        ]
        return news.about(bout, survivals)
    last, (won, lost) = bout.fight.rounds[-1], tally(bout)
    phrases = [
        _("The K.O. in round {round} needed a roll of {needed} or less, and got {roll}."),
        _("In round {round} the dice said {roll}, and {loser} said nothing more."),
        _("One punch in round {round} spoilt all the calculations."),
        won < lost and _("He was behind on rounds when he found the chin in round {round}."),
        last.roll == last.ko_percent and _("He rolled {roll}: one more, and there is no K.O."),
    ]
    number = len(bout.fight.rounds)
    return news.about(bout, phrases, round=number, needed=last.ko_percent, roll=last.roll or 0)


def _count(news: News) -> Text:
    early = sum(map(knockout, news.bouts))
    hits = sum(bool(round_.hit) for bout in news.bouts for round_ in bout.fight.rounds)
    phrases = [
        early == 0
        and _("All {fights} fights went to the judges. The doctor finished his crossword."),
        early == 1 and _("Only one of the {fights} fights ended in a knock-out."),
        early > 1 and _("{early} of the {fights} fights ended in a knock-out."),
        early > 1 and _("With {early} knock-outs, the smelling salts have to be reordered."),
        early > 1 and _("The judges were not needed in {early} fights, but want their full fee."),
        hits > 1 and _("We counted {hits} hits in {fights} fights. The dentist sends his thanks."),
        hits > 1 and _("{hits} hits landed, and the ice ran out before the beer."),
        hits > 1 and _("The tournament's {hits} hits could be heard in the car park."),
    ]
    return news.pick(phrases, fights=len(news.bouts), early=early, hits=hits)


def _quickest(news: News, told: Bout | None) -> Text | None:
    bout = min(filter(knockout, news.bouts), key=lambda one: len(one.fight.rounds), default=None)
    if bout is None or bout is told or (last := len(bout.fight.rounds)) > _QUICK:
        return None
    phrases = [
        _("Nobody was quicker than {boxer}, who finished {loser} in round {round}."),
        _("{boxer} had a bus to catch, and knocked out {loser} in round {round}."),
        _("{loser} met {boxer} and, in round {round}, the floor."),
        _("Short shift for {boxer}: {loser} was out in round {round}."),
        last == 1 and _("{loser} had barely taken off his robe when {boxer} knocked him out."),
    ]
    return news.about(bout, phrases, round=last)


def _close_shave(news: News) -> Text | None:
    survived = (
        (round_.ko_percent, number, (bout.b if round_.winner == "a" else bout.a).name)
        for bout in news.bouts
        for number, round_ in enumerate(bout.fight.rounds, 1)
        if round_.roll and round_.roll > round_.ko_percent
    )
    risk, number, name = max(survived, key=lambda shave: shave[0], default=(0, 0, ""))
    if risk < _CLOSE_SHAVE:
        return None
    phrases = [
        _("Chin of the night: {boxer} survived a {risk}% K.O. chance in round {round}."),
        _("{boxer} took a punch with a {risk}% K.O. chance, and asked if that was all."),
        _("{boxer} owes his guardian angel a drink: {risk}% for a K.O., and he stayed up."),
        _("At a K.O. chance of {risk}%, {boxer} saw stars in round {round}, but not the canvas."),
        _("Geologists wish to examine the chin of {boxer}, which withstood a {risk}% K.O. chance."),
    ]
    return news.pick(phrases, boxer=name, risk=risk, round=number)


def _stablemates(news: News) -> Text | None:
    for meeting in news.meetings:
        winner, loser = meeting.bout.winner.name, meeting.bout.loser.name
        if news.owners[winner] == news.owners[loser]:
            phrases = [
                _("{boxer} beat his stablemate {loser}. It was a quiet drive home."),
                _("{manager} could not lose when {boxer} met {loser}. {loser} could."),
                _("Stablemates {boxer} and {loser} settled who does the dishes: {loser}."),
            ]
            return news.about(meeting.bout, phrases, manager=news.manager(winner).name)
    return None


def streaks(news: News) -> list[Callout]:
    """A streak is news once it is longer than one tournament."""
    least = len(news.tournament.table).bit_length()
    runs = {name: news.forms[name].run for name in news.places}
    hot, cold = max(runs, key=runs.__getitem__), min(runs, key=runs.__getitem__)
    items: list[Words] = []
    if runs[hot] >= least:
        items.append(news.pick(_WINNING, boxer=hot, winning=runs[hot]))
    ended = sorted(news.ended_runs, key=lambda pair: pair[0])
    items += [news.about(bout, _STOPPED, ended=run) for run, bout in ended[-1:] if run >= least]
    items += [news.about(bout, _RELIEVED, drought=-run) for run, bout in ended[:1] if -run >= least]
    if -runs[cold] >= least:
        items.append(news.pick(_LOSING, boxer=cold, losing=-runs[cold]))
    return [Callout(title=_("Hot and cold"), items=items)] if items else []


def rivalries(news: News) -> list[Callout]:
    items: list[Words] = []
    named: set[str] = set()
    # Those who have met most often, or whose series is longest, come first.
    for meeting in sorted(news.meetings, key=lambda m: -(m.wins + m.losses + abs(m.run_before))):
        pair = {meeting.bout.a.name, meeting.bout.b.name}
        if meeting.wins + meeting.losses >= _FEWEST_MEETINGS and not pair & named:
            items.append(_rivalry(news, meeting))
            named |= pair
        if len(items) == _RIVALRIES:
            break
    return [Callout(title=_("Old acquaintances"), items=items)] if items else []


def _rivalry(news: News, meeting: Meeting) -> Text:
    """The chronicle may have forgotten early meetings, so no phrase claims to count them all."""
    wins, losses, run = meeting.wins, meeting.losses, meeting.run_before
    owns, avenges, ahead = run > 1, run < -1, wins > losses > 0
    phrases = [
        owns and _("{boxer} has won his last {series} fights against {loser}."),
        owns and _("{loser} checks under the bed for {boxer}, who has won their last {series}."),
        owns and _("{boxer} has a season ticket for {loser}: their last {series} fights were his."),
        avenges and _("Revenge! {boxer} had lost his last {series} against {loser}, but not this."),
        avenges and _("{loser} had won their last {series} fights. Now {boxer} has cracked him."),
        run == -1 and _("{boxer} paid {loser} back for last time, with interest."),
        run == -1 and _("Last time {loser} won, this time {boxer}. To be continued."),
        wins == losses and _("{boxer} draws level with {loser}: {duel} in their last {meetings}."),
        ahead and _("{boxer} leads {loser} {duel} over their last {meetings} fights."),
        wins < losses and _("{boxer} beat {loser}, yet trails {duel} in their last {meetings}."),
        _("{boxer} and {loser} meet more often than some married couples. This time {boxer} won."),
    ]
    series, duel = run + 1 if run > 0 else -run, f"{wins}:{losses}"
    return news.about(meeting.bout, phrases, series=series, duel=duel, meetings=wins + losses)
