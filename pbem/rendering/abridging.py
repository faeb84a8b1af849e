"""Shorter and shorter versions of an issue, for a mail that would be too long."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from pbem import document
from pbem.document import Block, Paragraph, Quote, ScoreCard
from pbem.issue import Issue
from pbem.rendering import phrases
from pbem.rendering.proof import flattened
from pbem.rendering.text.layout import clip
from pbem.text import Words

# The last resort: no list, table or run of cards is longer than this.
LIMITS = (128, 96, 64, 48, 32, 24, 16, 12, 8, 6, 4, 2, 1)
_LETTERS_PER_ITEM = 200
_BLOCKS_PER_ITEM = 8


class Abridged:
    """Step 0 is the whole issue. Extras go first, by rank; at last only the frame is left."""

    def __init__(self, issue: Issue) -> None:
        self._issue = issue
        ranks = {rank for section in issue.sections for rank in _ranks(section.blocks)}
        self._ranks = sorted(ranks, reverse=True)
        self.steps = 1 + len(self._ranks) + len(LIMITS) + 1

    def at(self, step: int) -> Issue:
        issue, dropped = self._issue, self._ranks[:step]
        if step == self.steps - 1:
            empty = {"sections": [], "press": [], "rulings": [], "editorial": ""}
            return issue.model_copy(update=empty)
        parts = [[*_without(section.blocks, dropped)] for section in issue.sections]
        if step > len(self._ranks):
            limit = LIMITS[step - len(self._ranks) - 1]
            parts = [limited(blocks, limit) for blocks in parts]
            short = {
                "editorial": clip(issue.editorial, limit * _LETTERS_PER_ITEM),
                "press": [_quote(quote, limit) for quote in issue.press[:limit]],
                "rulings": _items(issue.rulings, limit),
            }
            issue = issue.model_copy(update=short)
        sections = [
            section.model_copy(update={"blocks": blocks})
            for section, blocks in zip(issue.sections, parts, strict=True)
        ]
        return issue.model_copy(update={"sections": sections})

    def lost_cards(self, player: str | None, kept: frozenset[int]) -> list[ScoreCard]:
        """`kept` is from `card_ids`."""
        cards = self._by_player.get(player, []) if player else []
        return [card for card in cards if id(card) not in kept]

    @cached_property
    def _by_player(self) -> dict[str, list[ScoreCard]]:
        cards = defaultdict(list)
        for card in _cards(self._issue):
            for player in set(card.players):
                cards[player].append(card)
        return cards


def card_ids(issue: Issue) -> frozenset[int]:
    return frozenset(map(id, _cards(issue)))


def limited(blocks: Iterable[Block], limit: int) -> list[Block]:
    """Says how much is missing wherever it cuts a list."""
    kept: list[Block] = []
    run: list[Block] = []
    for block in [*flattened(blocks), None]:
        if run and (block is None or block.kind != run[0].kind):
            most = limit * _BLOCKS_PER_ITEM if run[0].kind == "paragraph" else limit
            kept += [part for one in run[:most] for part in _cut(one, limit)]
            kept += _rest(run, most)
            run = []
        run += [block] if block else []
    most = limit * _BLOCKS_PER_ITEM
    return kept[:most] + _rest(kept, most)


def _cut(block: Block, limit: int) -> list[Block]:
    match block:
        case document.Table():
            rows = block.rows
            return [block.model_copy(update={"rows": rows[:limit]}), *_rest(rows, limit)]
        case document.Bullets() | document.Callout():
            return [block.model_copy(update={"items": _items(block.items, limit)})]
        case document.Specimen():
            return [block.model_copy(update={"lines": _items(block.lines, limit)})]
        case document.Quote():
            return [_quote(block, limit)]
        case document.Bracket():
            early = sum(len(matches) > limit for matches in block.stages)
            return [document.Bracket(titles=block.titles[early:], stages=block.stages[early:])]
        case _:
            return [block]


def _quote(quote: Quote, limit: int) -> Quote:
    return Quote(text=clip(quote.text, limit * _LETTERS_PER_ITEM), by=quote.by)


def _items(items: Sequence[Words], limit: int) -> list[Words]:
    return [*items[:limit], *([phrases.more(len(items) - limit)] if items[limit:] else [])]


def _rest(items: Sequence[object], limit: int) -> list[Block]:
    return [Paragraph(text=phrases.more(len(items) - limit))] if items[limit:] else []


def _cards(issue: Issue) -> Iterator[ScoreCard]:
    blocks = flattened(block for section in issue.sections for block in section.blocks)
    return (block for block in blocks if block.kind == "card")


def _ranks(blocks: Iterable[Block]) -> Iterator[int]:
    for block in blocks:
        if block.kind == "extra":
            yield block.rank
            yield from _ranks(block.blocks)


def _without(blocks: Iterable[Block], ranks: Sequence[int]) -> Iterator[Block]:
    for block in blocks:
        if block.kind != "extra":
            yield block
        elif block.rank not in ranks:
            yield from _without(block.blocks, ranks)
