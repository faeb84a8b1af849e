"""Offers a mail's lines to the sender's games, and settles whose they are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from pbem.document import Specimen
from pbem.games.contract import Finding, PlayerId
from pbem.lines import Line, Origin
from pbem.office.zine.running_game import RunningGame
from pbem.parsing.names import fold
from pbem.text import _

_DECORATION = " \t=-–~*_#[]()\"'„“”«»"
_FOR = re.compile(r"^(fur|fuer|for|pour|spiel|game|jeu) ")
_MOST_TANGLED = 120  # lines; each is read again and again


@dataclass(frozen=True)
class Claim:
    games: tuple[RunningGame, ...]  # several only if it is unclear which is meant
    finding: Finding[Any]
    issue: int | None = None  # as named by `FOR ISSUE n:`


def claim_lines(
    games: Sequence[RunningGame],
    player: PlayerId,
    lines: Sequence[Line],
    arrived: datetime,
    quoted: Sequence[Line] = (),
) -> list[Claim]:
    offer = _Offer(games, player, lines, arrived)
    claims = offer.settled() if len(games) > 1 else offer.claims()
    answered = {game.id for claim in claims for game in claim.games}
    whole = sorted([*lines, *quoted], key=lambda line: line.number)
    return claims + [
        Claim((game,), finding)
        for game in games
        if game.id not in answered and game.plays(player)
        for finding in game.rules.misplaced(game.round, player, whole)
    ]


def _rules(game: RunningGame) -> str:
    return str(game.rules.settings.rules)


class _Offer:
    """Each game has a share of the lines, from which is taken what proves to be another's."""

    def __init__(
        self,
        games: Sequence[RunningGame],
        player: PlayerId,
        lines: Sequence[Line],
        arrived: datetime,
    ) -> None:
        self._games, self._player, self._arrived = games, player, arrived
        self._lines = list(lines)
        self._withheld: set[tuple[str, int]] = set()  # a game's ID, and a line's number
        self._headed: set[tuple[str, int]] = set()

    def claims(self, within: range | None = None) -> list[Claim]:
        still_plays = any(game.plays(self._player) for game in self._games)
        lines = [line for line in self._lines if within is None or line.number in within]
        return [
            Claim((game,), finding)
            for game in self._games
            for finding in game.rules.claim(
                game.round,
                self._player,
                [line for line in lines if (game.id, line.number) not in self._withheld],
                self._arrived.astimezone(game.zone),
            )
            if finding.named or game.plays(self._player) or not still_plays
        ]

    def settled(self) -> list[Claim]:
        self._follow_headings()
        self._sort_by_looks()
        claims = self.claims()
        for step in (self._sort_by_rules, self._sort_by_names):
            before = len(self._withheld)
            step(claims)
            claims = self.claims() if len(self._withheld) > before else claims
        return _asking(claims)

    def _give(self, number: int, takers: Sequence[RunningGame]) -> None:
        self._withheld |= {(game.id, number) for game in self._games if game not in takers}

    def _follow_headings(self) -> None:
        """A game's name, alone on a line or before a colon, is a heading for what follows.

        It shuts out only games of the same rules: an order for another kind needs no heading.
        """
        meant: list[RunningGame] = []
        for index, line in enumerate(self._lines):
            if line.origin == Origin.NEW and (heading := self._heading(line.text)):
                meant, rest = heading
                self._lines[index] = replace(line, text=rest)
            kinds = set(map(_rules, meant))
            self._give(
                line.number, [h for h in self._games if h in meant or _rules(h) not in kinds]
            )
            self._headed |= {(game.id, line.number) for game in meant}

    def _heading(self, text: str) -> tuple[list[RunningGame], str] | None:
        head, _colon, rest = text.partition(":")
        for typed, after in ((text.rstrip(": "), ""), (head, rest)):  # a title may hold a colon
            name = fold(typed[:200]).strip(_DECORATION)
            spellings = {name, _FOR.sub("", name).strip(_DECORATION)} - {""}
            found = [h for h in self._games if spellings & {n.strip(_DECORATION) for n in h.names}]
            if found:
                return [game for game in found if fold(game.id) in spellings] or found, after
        return None

    def _sort_by_looks(self) -> None:
        """What is plainly one game's order is no near miss in another."""
        if len(set(map(_rules, self._games))) > 1:
            for line in self._lines:
                if takers := [h for h in self._games if h.rules.looks_like_order(line.text)]:
                    self._give(line.number, takers)

    def _sort_by_rules(self, claims: Sequence[Claim]) -> None:
        """Between kinds of game, an order beats a problem, then a name or a heading decides."""
        for number, rivals in _by_line(claims).items():
            best: dict[str, tuple[bool, ...]] = {}
            for claim in rivals:
                game, finding = claim.games[0], claim.finding
                merit = bool(finding.orders), finding.named, (game.id, number) in self._headed
                best[_rules(game)] = max(merit, best.get(_rules(game), merit))
            if len(best) > 1:
                top = max(best.values())
                self._give(number, [h for h in self._games if best.get(_rules(h)) == top])

    def _sort_by_names(self, claims: Sequence[Claim]) -> None:
        """Each of two games may take the other's order for a second version of its own.

        Read from the top, the lines are one game's for as long as no other is named.
        """
        named = [claim for claim in claims if claim.finding.named]
        shared = [rivals for rivals in _by_line(claims).values() if len(_ids(rivals)) > 1]
        if not shared or len(_ids(named)) < 2:
            return
        taken = {number for claim in claims for number in claim.finding.lines}
        ends = [x.number for x in self._lines if min(taken) <= x.number <= max(taken) and x.text]
        if len(ends) <= _MOST_TANGLED:
            for claim in list(self._stretches(ends)):
                for number in claim.finding.lines:
                    self._give(number, claim.games)

    def _stretches(self, ends: Sequence[int]) -> Iterator[Claim]:
        start = ends[0]
        sure: list[Claim] = []
        for end in ends:
            found = self._named(start, end)
            if len(_ids(found)) > 1 and sure:
                yield from sure
                start = max(number for claim in sure for number in claim.finding.lines) + 1
                found = self._named(start, end)
            if len(_ids(found)) > 1:
                start, found = end + 1, []
            sure = found
        yield from sure

    def _named(self, start: int, end: int) -> list[Claim]:
        return [claim for claim in self.claims(range(start, end + 1)) if claim.finding.named]


def _ids(claims: Sequence[Claim]) -> dict[str, RunningGame]:
    return {claim.games[0].id: claim.games[0] for claim in claims}


def _by_line(claims: Sequence[Claim]) -> dict[int, list[Claim]]:
    rivals: dict[int, list[Claim]] = {}
    for claim in claims:
        for number in sorted(claim.finding.lines):
            rivals.setdefault(number, []).append(claim)
    return rivals


def _asking(claims: Sequence[Claim]) -> list[Claim]:
    """A name settles whose lines they are. For what several games still claim, he is asked."""
    named = _by_line([claim for claim in claims if claim.finding.named])
    kept = [c for c in claims if c.finding.named or named.keys().isdisjoint(c.finding.lines)]
    ordering = _by_line([claim for claim in kept if claim.finding.orders])
    # A game that has no use for such an order, as in a round with a bye, is no rival.
    kept = [c for c in kept if _is_meant(c.finding) or ordering.keys().isdisjoint(c.finding.lines)]
    disputed = {n: rivals for n, rivals in _by_line(kept).items() if len(_ids(rivals)) > 1}
    clear = [claim for claim in kept if disputed.keys().isdisjoint(claim.finding.lines)]
    if not disputed:
        return clear
    games = _ids([claim for rivals in disputed.values() for claim in rivals])
    question: Finding[Any] = Finding(
        lines=frozenset(disputed),
        label=_("an order for an unclear game"),
        problem=_("Which of your games do you mean? Write one of these lines above your order:"),
        details=[Specimen(lines=[f"{id_}:" for id_ in games])],
        tried=True,
    )
    return [*clear, Claim(tuple(games.values()), question)]


def _is_meant(finding: Finding[Any]) -> bool:
    return bool(finding.orders or finding.tried or finding.named or not finding.problem)
