"""The disk fills up, or the live file is damaged or of a newer format."""

import json
import shutil
import subprocess
from contextlib import suppress

import pytest

from tests.faults.audit import audit
from tests.rig import eventually

thorough = pytest.mark.thorough


class SmallDisk:
    def __init__(self, folder):
        self._filler = folder / "filler"

    def fill(self):
        with suppress(OSError), self._filler.open("ab", buffering=0) as file:
            while True:
                file.write(bytes(4096))

    def free(self):
        self._filler.unlink()


@pytest.fixture
def disk(league):
    """Moves the league's home to a file system of its own."""
    home = league.home
    saved = home.rename(home.with_name("saved"))
    home.mkdir()
    mount = subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", home], capture_output=True, text=True
    )
    if mount.returncode:
        pytest.skip(f"cannot mount a tmpfs: {mount.stderr.strip()}")
    try:
        shutil.copytree(saved, home, dirs_exist_ok=True)
        yield SmallDisk(home)
    finally:
        subprocess.run(["umount", "--lazy", home], check=True)


def test_orders_wait_in_the_inbox_while_the_disk_is_full_across_the_deadline(league, disk):
    league.all_but_one_order()
    league.pass_deadline(league.set_deadline())
    disk.fill()
    league.run("tick", status=1)
    assert "No space left on device" in league.log.splitlines()[-1]
    league.start_daemon()
    eventually(lambda: league.log.count("No space left") > 1, "the daemon's message")
    assert league.status()["phase"] == "open"
    disk.free()
    league.finish_round()
    assert not audit(league)


@thorough
def test_an_approval_on_a_full_disk_changes_nothing(league, disk):
    league.all_but_one_order()
    league.run("close")
    league.run("tick")
    disk.fill()
    league.run("approve", status=1)
    assert "No space left on device" in league.log.splitlines()[-1]
    assert league.status()["phase"] == "draft"
    disk.free()
    league.start_daemon()
    league.finish_round()
    assert not audit(league)


@thorough
def test_a_mailing_that_cannot_be_logged_stops_and_repeats_one_mail_at_most(league, smtp, disk):
    league.add_readers(40)  # their log outgrows a block of the disk
    league.approved_round()
    held = smtp.plan(league.readers[1].encode(), "hold")
    first = league.start("tick")
    eventually(held.struck.is_set, "the mailing")
    disk.fill()
    held.released.set()
    assert first.wait() == 1
    for _ in range(8):
        league.run("tick", status=1)
    assert league.status()["outbox"]["pending"]
    disk.free()
    league.run("tick")
    assert audit(league).total() <= 1


def cut_short(content):
    return content[: len(content) // 2]


def one_figure_changed(content):
    return content.replace(b'"first_issue": 1', b'"first_issue": 7')


def emptied(_):
    return b""


def of_a_newer_format(content):
    tables = json.loads(content)
    tables["seal"]["1"]["format"] += 1
    return json.dumps(tables).encode()


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (one_figure_changed, "restore"),
        pytest.param(cut_short, "restore", marks=thorough),
        pytest.param(emptied, "restore", marks=thorough),
        pytest.param(of_a_newer_format, "Install a newer version", marks=thorough),
    ],
)
def test_a_live_file_that_cannot_be_used_is_named_and_left_alone(league, spoil, advice):
    live, store = league.home / "data/zine.json", league.zine.store
    league.start_daemon()
    with store.lock("store"):
        good = live.read_bytes()
        live.with_name("spoiled").write_bytes(spoil(good))
        live.with_name("spoiled").replace(live)
    league.all_but_one_order()
    league.await_log(advice)
    for command in ("run", "tick", "close", "approve", "status"):
        before = league.log
        league.run(command, status=1)
        [message] = [line for line in league.log[len(before) :].splitlines() if "pbem: " in line]
        assert str(live) in message and advice in message
    assert live.read_bytes() == spoil(good) != good

    live.write_bytes(good)
    league.run("close")
    league.finish_round()
    assert not audit(league)
