"""The processor time for reading the most laborious mails, with few games and with many."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from random import Random

from benchmarks.figures import Figure, medians, seconds
from benchmarks.zines import Testbed
from pbem.games.boxing.game import Boxing
from pbem.games.contract import Entry
from pbem.games.sang.game import Sang
from pbem.office.interpret.understanding import understand
from pbem.office.zine.running_game import RunningGame, without_zine
from pbem.reading import read_mail
from tests.harness import FIRST, typed

RUNS, MOST_SECONDS = 3, 3
NOW = datetime(2027, 1, 5, tzinfo=UTC)
WORDS = "der Boxer kam gestern mit 3 Freunden und verlor nach Punkten gegen Odile in Runde 7"


def games(count: int) -> list[RunningGame]:
    """Every third is a wargame. The sender plays in all of them."""
    made = []
    for number in range(count):
        if number % 3 == 2:
            game = without_zine(f"g{number}", Sang(Sang.settings_type(rules="200-pour-sang")), NOW)
            rows = [[{"army": "Sachsen", "ee": "72", "generals": "3"}]] * 2
        else:
            game = without_zine(f"g{number}", Boxing(Boxing.settings_type(rules="boxing")), NOW)
            rows = [[{"boxer": f"Kid {number + 70}"}], [{"boxer": "Otto Ohnmacht"}]]
        entries = [Entry(n, n, row) for n, row in zip(("Uwe", "Odile"), rows, strict=True)]
        game.rules.enrol(game.state, entries)
        game.rules.begin(game.state, bytes(32))
        made.append(game)
    return made


def lines_of(size: int, words_in_line: int) -> str:
    dice, words = Random(1), WORDS.split()
    lines = (" ".join(dice.choices(words, k=words_in_line)) for _ in range(size // words_in_line))
    return "\n".join(lines)[:size]


def cost(text: str, played: list[RunningGame]) -> float:
    raw = f"From: uwe@example.net\nContent-Type: text/plain; charset=utf-8\n\n{text}".encode()
    began = time.process_time()
    understood = understand(read_mail(raw), NOW, played, "Uwe")
    took = time.process_time() - began
    assert understood.unread
    return took


def worst_mails(_testbed: Testbed) -> Iterator[Figure]:
    mails = {
        "`PRESSE` and 348 KB of short lines in capitals": f"PRESSE\n{lines_of(348_000, 3).upper()}",
        "An order and 900 KB of prose": f"Kid 70: {typed(FIRST)}\n\n{lines_of(900_000, 13)}",
    }
    for work, text in mails.items():
        few, many = medians(RUNS, partial(cost, text, games(3)), partial(cost, text, games(10)))
        beside, met = f"3 games: {seconds(few)}", max(few, many) <= MOST_SECONDS
        yield Figure(f"{work}, 10 games", seconds(many), beside, "", f"≤ {MOST_SECONDS} s", met)
