"""A home of each released format opens and plays on. Never change the files in `homes/`."""

import json
import shutil
from contextlib import closing
from datetime import UTC, datetime

import pytest

from pbem.demo.servers import Servers
from pbem.games.verify import parse_record, verify
from pbem.settings.file import load_settings
from pbem.store.live import FORMAT
from tests.harness import ERNA, FIRST, GM, OTTO, SECOND, UWE, Clock, typed
from tests.store.write_home import HOMES, READER, with_both_games


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_home_plays_on(version, tmp_path):
    shutil.copytree(HOMES / str(version), tmp_path, dirs_exist_ok=True)
    assert load_settings(tmp_path)[1].keys() == {"boxen", "dbm"}
    clock = Clock(datetime(2027, 1, 23, tzinfo=UTC))
    with Servers(clock) as servers, closing(with_both_games(tmp_path, servers, clock)) as harness:
        status = harness.status()
        assert (status["issue"], status["phase"], status["outbox"]["pending"]) == (2, "draft", 2)
        assert harness.manager(OTTO, "dbm")["points"] == 150
        harness.tick()
        assert "late" in harness.last(ERNA, "Receipt")

        harness.gm("editorial", "Opened again")
        harness.approve()
        assert "Stored long ago." in harness.last(READER, "Issue 2")
        assert harness.fought(2, "Jürgen Jab") == SECOND
        assert harness.order(ERNA) == SECOND

        harness.reply(UWE, f"{typed(FIRST)}\n\nISSUE 1")
        harness.play_round()
        assert "Otto beat Uwe" in harness.last(UWE, "Issue 1") and harness.last(GM, "Issue 3")
        first, second, third = (parse_record(json.dumps(harness.record(n))) for n in (1, 2, 3))
        verify(first)
        verify(second, first)
        verify(third, second)
