"""The boxes that look back: streaks, and boxers who keep meeting."""

from pbem.document import Callout
from pbem.games.boxing.report.news import Meeting, News
from pbem.text import Text, Words, _

_RIVALRIES = 2
_FEWEST_MEETINGS = 3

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
    for meeting in sorted(news.meetings, key=_interest, reverse=True):
        pair = {meeting.bout.a.name, meeting.bout.b.name}
        if meeting.wins + meeting.losses >= _FEWEST_MEETINGS and not pair & named:
            items.append(_rivalry(news, meeting))
            named |= pair
        if len(items) == _RIVALRIES:
            break
    return [Callout(title=_("Old acquaintances"), items=items)] if items else []


def _interest(meeting: Meeting) -> int:
    return meeting.wins + meeting.losses + abs(meeting.run_before)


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
