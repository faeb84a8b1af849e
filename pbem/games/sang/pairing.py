"""Who meets whom: by the dice in a first round, then by the Swiss system."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

from pbem.games.contract import Pair, PlayerId
from pbem.games.dice import Dice


def drawn(hat: Sequence[PlayerId], dice: Dice) -> list[Pair]:
    order = dice.shuffled(hat, "draw")
    return [(order[n], next(iter(order[n + 1 :]), None)) for n in range(0, len(order), 2)]


def swiss(totals: Mapping[PlayerId, float], earlier: Sequence[Pair]) -> list[Pair]:
    """Pairs the players, who are given from the leader down.

    These aims hold in order of priority: no second bye; the fewest rematches; the bye
    for the lowest; the least sum of squared gaps in points; from the leader down, the highest
    opponent. The last leaves one best matching, so a record replays with any solver.
    """
    import networkx  # slow to import, and needed once an issue

    field: list[PlayerId | None] = [*totals, *[None] * (len(totals) % 2)]
    size, met = len(field), Counter(map(frozenset, earlier))

    def aims(upper: int, lower: int) -> tuple[int, ...]:
        a, b = field[upper], field[lower]
        assert a is not None
        again, order = met[frozenset((a, b))], (lower - upper) * size ** (size - upper)
        if b is None:
            return again, 0, lower - upper, 0, order
        return 0, again, 0, int(2 * (totals[a] - totals[b])) ** 2, order

    edges = {edge: aims(*edge) for edge in combinations(range(size), 2)}
    costs = dict.fromkeys(edges, 0)
    for column in zip(*edges.values(), strict=True):
        room = size * max(column) + 1
        costs = {edge: costs[edge] * room + cost for edge, cost in zip(edges, column, strict=True)}
    graph = networkx.Graph()
    graph.add_weighted_edges_from((*edge, -cost) for edge, cost in costs.items())
    matching = sorted(map(sorted, networkx.max_weight_matching(graph, maxcardinality=True)))
    pairs = [(list(totals)[upper], field[lower]) for upper, lower in matching]
    return sorted(pairs, key=lambda pair: pair[1] is None)
