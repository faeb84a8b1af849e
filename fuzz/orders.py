"""Checks that no text crashes the order parsers, orders anything illegal, or lacks an answer."""

from collections.abc import Iterator
from datetime import UTC, datetime
from random import Random

import atheris
from campaign import FIXTURES, run

with atheris.instrument_imports(include=["pbem"]):
    from pbem.games.boxing.game import Boxing
    from pbem.games.boxing.lineup import faults
    from pbem.games.contract import Entry
    from pbem.games.sang.demo_players import DEMO_PLAYERS
    from pbem.games.sang.game import Sang
    from pbem.office.interpret.understanding import understand
    from pbem.office.interpret.unread import LineKind, written
    from pbem.office.zine.running_game import RunningGame, without_zine
    from pbem.reading.reader import read
    from pbem.text import LANGUAGES
    from pbem.translation import Translator

NOW = datetime(2027, 1, 5, 12, tzinfo=UTC)
DEADLINE = NOW.replace(day=8)
UWE = "Uwe"


def boxing(id_: str, *boxers: str) -> RunningGame:
    settings = Boxing.settings_type(rules="boxing", boxers_per_manager=len(boxers))
    game = without_zine(id_, Boxing(settings), DEADLINE)
    own = Entry(UWE, UWE, [{"boxer": name} for name in boxers])
    game.rules.enrol(game.state, [own, Entry("Rita", "Rita", [{"boxer": "Otto Ohnmacht"}])])
    return game


def sang() -> RunningGame:
    game = without_zine("dbm", Sang(Sang.settings_type(rules="200-pour-sang")), DEADLINE)
    rows = [{"army": "Sachsen", "ee": "72", "generals": "3", "allies": "1"}]
    game.rules.enrol(game.state, [Entry(name, name, rows) for name in (UWE, "Odile")])
    game.rules.begin(game.state, bytes(32))
    return game


ONE, STABLE, SANG = boxing("boxen", "Jürgen Jab"), boxing("stall", "Jürgen Jab", "Kid 77"), sang()
# The first byte of an input chooses the sender's games. The rest is a subject and a body.
ZINES = [[ONE], [STABLE], [SANG], [ONE, STABLE, SANG]]
TRANSLATORS = [Translator(language) for language in LANGUAGES]


def called(name: str) -> tuple[str, ...]:
    return (name,) if name in (UWE, "Rita") else ()


def understand_text(data: bytes) -> None:
    games = ZINES[sum(data[:1]) % len(ZINES)]
    subject, _, body = data[1:].partition(b"\n")
    mail = read(b"Subject: %b\n\n%b" % (subject, body), None)
    understood = understand(mail, NOW, games, UWE, asked=True, members_called=called)
    assert understood.labels.keys() <= {line.number for line in mail.lines}
    assert understood.kinds.keys() == {line.number for line in written(mail.lines)}
    assert bool(understood.unread) == (LineKind.UNREAD in understood.kinds.values())
    for translator in TRANSLATORS:
        assert all(map(translator, understood.problems))
    for claim in understood.claims:
        game = claim.games[0]
        assert claim.finding.lines
        for order in claim.finding.orders.values():
            assert game.rules.order_type.model_validate_json(order.model_dump_json()) == order
            assert game.rules.describe(game.round, UWE, order)
            if game is not SANG and order.lineup:
                assert not faults(order.lineup, 70)


def seeds() -> Iterator[bytes]:
    for number, path in enumerate(FIXTURES):
        mail = read(path.read_bytes(), None)
        body = "\n".join(line.text for line in mail.lines if not line.in_subject)
        zine = 1 if path.parent.name == "stables" else 3 * (number % 2)
        yield bytes([zine]) + f"{mail.subject}\n{body}".encode()
    for number in range(20):
        for _, report in DEMO_PLAYERS.script(SANG.round, Random(number)).mails:
            yield bytes([2 + number % 2]) + f"\n{report}".encode()


if __name__ == "__main__":
    run("orders", understand_text, seeds())
