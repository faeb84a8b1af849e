import csv
import io

import pytest

from pbem.office.maintenance import exports
from pbem.office.maintenance.imports import import_readers
from pbem.office.maintenance.safe_csv import as_typed, defused
from tests.harness import ERNA, FIRST, OTTO, SECOND, UWE, Harness, typed
from tests.real_zine import pbem


def rows(content):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def exported(harness, what):
    tx = harness.zine.read()
    return exports.of_game(tx, tx.games["boxen"], what, None)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "'=1", "a;=1", 'a;"=1'])
def test_no_cell_begins_a_formula_and_the_import_reads_it_as_it_was(text):
    assert not any(cell.lstrip(' "')[0] in "=+-@" for cell in defused(text).split(";"))
    assert as_typed(defused(text)) == text


def test_readers_move_with_their_settings_and_the_suspended_stay_so(harness, tmp_path_factory):
    with harness.zine.transaction() as tx:
        import_readers(tx, b"email,name,language\na@example.com,=Zo\xc3\xab,fr\nb@example.com,,")
        tx.readers["a@example.com"].attachments = False
        tx.readers["b@example.com"].bounces = 3
    file = harness.home / "readers.csv"
    pbem("--home", harness.home, "export", "readers", "--out", file)
    assert [(row["name"], row["state"]) for row in rows(file.read_bytes())] == [
        ("'=Zoë", "active"),
        ("", "suspended"),
    ]
    other = Harness(tmp_path_factory.mktemp("other"), harness.servers, harness.clock)
    assert "without mail: 1" in pbem("--home", other.home, "import", file, "--readers")
    moved, kept = (
        [reader.model_dump(exclude={"number"}) for reader in one.zine.read().readers.values()]
        for one in (other, harness)
    )
    assert moved == kept


def test_a_games_tables_show_what_was_published_and_no_open_line_up(harness):
    harness.configure(gm_plays=True)
    harness.start().play_round(UWE, ERNA, OTTO)
    harness.ask(UWE, typed(SECOND))
    places = {row["boxer"]: row for row in rows(exported(harness, "table"))}
    assert places["Jürgen Jab"]["lineup"] == typed(FIRST)
    standings = rows(exported(harness, "standings"))
    assert [(row["manager"], row["ordered"]) for row in standings[:2]] == [
        ("Uwe", "yes"),
        ("Erna", "no"),
    ]
    assert [row["lineup"] for row in rows(exported(harness, "roster"))] == [typed(FIRST)] * 3
    for what in ("roster", "standings", "table", "fights", "ranking"):
        assert typed(SECOND).encode() not in exported(harness, what)
    managers = rows(exports.of_zine(harness.zine.read(), "managers"))
    assert (managers[0]["email"], managers[0]["games"]) == (UWE, "boxen")
    assert "fights, table" in pbem("--home", harness.home, "export", "tabel", status=2)
