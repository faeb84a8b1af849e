"""A report in words, and how its score comes about."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import TypeAlias

from pbem.document import Block, Specimen, Table
from pbem.games.sang.battle import SEATS, Battle, Seat, Side, across
from pbem.games.sang.orders.model import Report
from pbem.games.sang.scoring import (
    BYE,
    DEFEAT,
    VICTORY,
    Scoring,
    Source,
    Spoil,
    percent_lost,
    plain,
    score,
)
from pbem.text import Text, Words, _, all_of

Names: TypeAlias = Mapping[Seat, str]

_SOURCES: dict[Source, Text] = {
    "element": _("Elements"),
    "commander": _("Commander-in-chief"),
    "sub": _("Sub-generals"),
    "ally": _("Allied generals"),
    "baggage": _("Baggage"),
    "empty": _("Empty ships"),
    "bua": _("Built-up areas held"),
    "enemy-march": _("EE in the loser's absent flank marches"),
    "own-march": _("Bases in the winner's absent flank marches"),
}


def outcome(report: Report, names: Names) -> Text:
    if report.absent:
        return _(
            "{absent} stayed away, so {present} scores {points}.",
            absent=names[report.absent],
            present=names[across(report.absent)],
            points=BYE,
        )
    if report.battle and (winner := report.battle.winner):
        return _("{winner} beat {loser}.", winner=names[winner], loser=names[across(winner)])
    return _("{a} and {b} fought to a draw.", a=names["a"], b=names["b"])


def shown(report: Report, names: Names, scoring: Scoring) -> list[Block]:
    """The report in blocks that are marked as ours, so a reply that quotes them files nothing."""
    blocks: list[Block] = [Specimen(lines=[outcome(report, names)])]
    return [*blocks, *score_tables(report.battle, names, scoring)] if report.battle else blocks


def score_tables(battle: Battle, names: Names, scoring: Scoring) -> list[Table]:
    """What each side scores, step by step."""
    return [
        Table(
            head=[names[seat], _("Working"), _("Points")], rows=list(_rows(battle, seat, scoring))
        )
        for seat in SEATS
    ]


def summary(report: Report, names: Names) -> Text:
    """All its figures in one sentence, for a GM who has to compare two reports."""
    if report.battle is None:
        return outcome(report, names)
    a, b = (_losses(report.battle.side(seat), names[seat]) for seat in SEATS)
    return _("{outcome} {first}. {second}.", outcome=outcome(report, names), first=a, second=b)


def _rows(battle: Battle, seat: Seat, scoring: Scoring) -> Iterator[list[Words]]:
    his = score(battle, seat, scoring)
    for label, whose in ((_("Own losses"), seat), (_("Enemy losses"), across(seat))):
        side = battle.side(whose)
        share = _(
            "{lost} of {ee} EE count as {percent}%",
            lost=side.ee_lost,
            ee=side.ee,
            percent=_rough(percent_lost(battle, whose)),
        )
        yield [label, share, ""]
    yield [_("Battle points"), _formula(battle, seat, scoring), plain(his.battle)]
    for spoil in his.spoils:
        product = _("{count} × {each}", count=plain(spoil.count), each=spoil.each)
        yield [_source(spoil), product, plain(spoil.count * spoil.each)]
    total = _("{battle} + {blood} blood points", battle=plain(his.battle), blood=plain(his.blood))
    yield [_("Total"), total, plain(his.battle + his.blood)]


def _formula(battle: Battle, seat: Seat, scoring: Scoring) -> Text:
    received, inflicted = (_rough(percent_lost(battle, whose)) for whose in (seat, across(seat)))
    if battle.winner == seat:
        return _("victory, {base} − {percent}", base=VICTORY, percent=received)
    if battle.winner:
        return _("defeat, {base} + {percent}", base=DEFEAT, percent=inflicted)
    if scoring.formula == "original":
        return _("draw, {inflicted} − {received}", inflicted=inflicted, received=received)
    return _("draw, {inflicted}", inflicted=inflicted)


def _rough(percent: Fraction) -> float:
    return float(round(percent, 2))


def _source(spoil: Spoil) -> Text:
    source = _SOURCES[spoil.source]
    at_sea = spoil.afloat and spoil.source != "empty"
    return _("{cargo}, sunk", cargo=source) if at_sea else source


def _losses(side: Side, name: str) -> Text:
    lost = side.lost
    counts: list[tuple[Words, float]] = [
        (_SOURCES["element"], lost.elements),
        (_SOURCES["commander"], int(lost.commander)),
        (_SOURCES["sub"], lost.subs),
        (_SOURCES["ally"], lost.allies),
        (_SOURCES["baggage"], lost.baggage),
        *(
            (_source(Spoil(c, 1, 0, afloat=True)), lost.sunk.count(c))
            for c in dict.fromkeys(lost.sunk)
        ),
        (_SOURCES["bua"], side.buas),
    ]
    items = [_("{what} {count}", what=what, count=count) for what, count in counts if count]
    items += [
        _("a flank march of {ee} EE in {bases} bases", ee=march.ee, bases=march.bases)
        for march in side.absent_marches
    ]
    figures = all_of([_("{ee} EE lost", ee=side.ee_lost), *items])
    return _("{name}: {figures}", name=name, figures=figures)
