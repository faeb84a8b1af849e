"""The tournament's table, the ranking and the season's chart."""

from pbem.document import Block, Chart, Extra, Heading, Paragraph, Table, Trace
from pbem.games.boxing.lineup import written
from pbem.games.boxing.ranking import BONUS, POINTS, Ranked
from pbem.games.boxing.report.news import News
from pbem.games.boxing.state import Placed
from pbem.games.boxing.tournament import Tournament
from pbem.text import Fixed, Text, Words, _

TAIL_RANK = 3  # a shortened mail loses a table's tail before the round of 32
_LONGEST_WHOLE = 32
_TOP = 16
_TRACES = 6
_LEAP = 3


def with_tail(head: list[Words], rows: list[list[Words]]) -> list[Block]:
    """A table, of which a shortened mail may keep only the top."""
    if len(rows) <= _LONGEST_WHOLE:
        return [Table(head=head, rows=rows)]
    tail = Table(head=head, rows=rows[_TOP:])
    return [Table(head=head, rows=rows[:_TOP]), Extra(rank=TAIL_RANK, blocks=[tail])]


def final_table(tournament: Tournament) -> list[Block]:
    head: list[Words] = [_("Place"), _("Boxer"), _("Line-up"), _("Points"), _("Bonus")]
    return [Heading(text=_("The table")), *with_tail(head, [*map(_table_row, tournament.table)])]


def _table_row(line: Placed) -> list[Words]:
    start: list[Words] = [line.place, line.boxer, written(line.lineup)]
    if line.gm_boxer:
        return [*start, "", ""]
    return [*start, POINTS.get(line.place, 0), BONUS.get(line.place, "")]


def world_ranking(news: News) -> list[Block]:
    results = news.results
    if not results.ranking:
        return []
    title = _("World ranking")
    if results.season_end:
        title = _("Final ranking of season {season}", season=results.season)
    head: list[Words] = [_("Rank"), _("Boxer"), _("Manager")]
    head += [_("Points"), _("Average"), _("Strength")]
    rows: list[list[Words]] = [
        [
            *(line.rank, line.boxer, line.manager),
            *(line.points, Fixed(value=line.average, decimals=2), line.strength),
        ]
        for line in results.ranking
    ]
    if any(form.rank for form in news.before.values()):
        head.append("±")
        for row, line in zip(rows, results.ranking, strict=True):
            row.append(_movement(news.before[line.boxer].rank, line.rank))
    return [Heading(text=title), *_movers(news), *with_tail(head, rows), *_chart(news)]


def _movement(was: int, rank: int) -> Words:
    if not was:
        return _("new")
    return "=" if was == rank else f"{'▲' if rank < was else '▼'}{abs(was - rank)}"


def _movers(news: News) -> list[Block]:
    def climb(line: Ranked) -> int:
        return (news.before[line.boxer].rank or line.rank) - line.rank

    line = max(news.results.ranking, key=lambda line: (abs(climb(line)), climb(line)))
    if abs(climb(line)) < _LEAP:
        return []
    rises: list[Text] = [
        _("{boxer} takes the lift: up {places} places to number {rank}."),
        _("Nobody climbed further than {boxer}, who gains {places} places."),
        _("{boxer} jumps {places} places to number {rank}, and is enjoying the view."),
        _("Mind your backs: {boxer} comes through from number {was} to number {rank}."),
    ]
    falls: list[Text] = [
        _("{boxer} has found the trapdoor: down {places} places to number {rank}."),
        _("Nobody fell further than {boxer}, who loses {places} places."),
        _("{boxer} slides from number {was} to number {rank}. He calls it taking a run-up."),
        _("Gravity has noticed {boxer}: {places} places down."),
    ]
    sentence = news.picker.pick(
        rises if climb(line) > 0 else falls,
        boxer=line.boxer,
        places=abs(climb(line)),
        rank=line.rank,
        was=news.before[line.boxer].rank,
    )
    return [Paragraph(text=sentence)]


def _chart(news: News) -> list[Block]:
    results = news.results
    trails = {line.boxer: news.forms[line.boxer].trail for line in results.ranking[:_TRACES]}
    steps = min(max(map(len, trails.values())), results.number)
    if steps < 2:
        return []
    chart = Chart(
        title=_(
            "The race for season {season}: points after each tournament", season=results.season
        ),
        steps=list(range(results.number - steps + 1, results.number + 1)),
        traces=[
            Trace(name=name, values=[*[0] * steps, *trail][-steps:])
            for name, trail in trails.items()
        ],
    )
    return [chart]
