import json
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from pbem.errors import StoreError
from pbem.store.log import Log
from pbem.store.store import Store

COUNT_FOREVER = """
import sys
from pathlib import Path
from pbem.store.store import Store
from tests.store.test_store import count
store = Store(Path(sys.argv[1]))
print(flush=True)
while True:
    count(store)
"""


def count(store):
    with store.unit() as unit:
        n = unit.document("counter").get("n", 0) + 1
        unit.put_file(f"numbers/{n}", str(n).encode())
        unit.append("numbers", n)
        unit.set_document("counter", {"n": n})


def counted(store):
    """The count, which the table, the journal and the files must agree on."""
    view = store.view()
    n = view.document("counter")["n"]
    assert view.entries("numbers") == list(range(1, n + 1))
    assert view.file(f"numbers/{n}") == str(n).encode()
    return n


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path)
    count(store)
    return store


def test_a_unit_that_fails_leaves_nothing(store):
    with pytest.raises(KeyError), store.unit() as unit:
        unit.set_document("counter", {"n": 9})
        unit.append("numbers", 9)
        raise KeyError
    assert counted(store) == 1


def test_a_unit_that_changes_nothing_writes_nothing(store):
    before = store.revision()
    with store.unit() as unit:
        unit.set_document("counter", unit.document("counter"))
    assert store.revision() == before


def test_threads_lose_no_update(store):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, [store] * 40))
    assert counted(store) == 41


def test_killed_writers_leave_a_whole_store(store, tmp_path):
    chance = random.Random(1)
    for _ in range(3):
        command = [sys.executable, "-c", COUNT_FOREVER, tmp_path]
        writers = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
        for writer in writers:
            writer.stdout.readline()
        for writer in writers:
            time.sleep(0.05 + chance.random() / 10)
            writer.kill()
            writer.communicate()
        counted(store)
    assert counted(store) > 1


def test_journal_entries_beyond_the_commit_are_dropped(store):
    with (store.folder / "numbers.jsonl").open("a") as journal:
        journal.write('77\n{"torn')
    assert counted(store) == 1
    count(store)
    assert counted(store) == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-9],
        lambda text: "",
        lambda text: "[]",
        lambda t: t.replace('n": 1', 'n": 7'),
    ],
)
def test_a_damaged_live_file_is_noticed_and_left_alone(store, damage):
    live = store.folder / "zine.json"
    damaged = damage(live.read_text())
    live.write_text(damaged)
    with pytest.raises(StoreError, match=r"damaged.*backup"):
        count(store)
    assert live.read_text() == damaged


def test_a_lost_live_file_is_not_taken_for_a_new_zine(store):
    (store.folder / "zine.json").unlink()
    with pytest.raises(StoreError, match="missing"):
        count(store)


def test_a_newer_format_is_refused(store):
    live = store.folder / "zine.json"
    tables = json.loads(live.read_text())
    tables["seal"]["1"]["format"] += 1
    live.write_text(json.dumps(tables))
    with pytest.raises(StoreError, match="newer version"):
        store.view()


def test_a_log_drops_its_torn_tail(tmp_path):
    path = tmp_path / "log"
    path.write_text('[1]\n[2, "to')
    log = Log(path)
    assert log.entries() == [[1]]
    log.append([3])
    log.close()
    assert log.entries() == [[1], [3]]


@pytest.mark.parametrize("files", [2, 40])
def test_a_file_that_cannot_be_written_stops_the_commit(store, files):
    before = (store.folder / "zine.json").read_bytes()
    (store.folder / "mail" / "1").mkdir(parents=True)
    with pytest.raises(StoreError, match="directory"), store.unit() as unit:
        unit.set_document("new", {"n": 1})
        for number in range(files):
            unit.put_file(f"mail/{number}", b"raw")
    assert (store.folder / "zine.json").read_bytes() == before
