import json
from pathlib import Path

import pytest

from pbem.cli.rules import fight
from pbem.errors import SettingsError
from pbem.games.boxing.lineup import written
from tests.games.boxing.ring import PLAIN

WORKED = json.loads(Path(__file__).with_name("fights.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", WORKED)
def test_worked_fights_come_out_as_listed(case, capsys):
    fight(written(case["a"]), written(case["b"]), as_json=True)
    expected = {**case["result"], "a_wins": pytest.approx(case["result"]["a_wins"], abs=1e-9)}
    assert json.loads(capsys.readouterr().out) == expected


def test_the_table_shows_weakening_and_both_chances(capsys):
    fight(written(WORKED[0]["a"]), ",".join(map(str, WORKED[0]["b"])))
    shown = capsys.readouterr().out
    assert "1 -> 0" in shown and "A wins on rounds" in shown
    assert "A 97.65%, B 2.35%" in shown


@pytest.mark.parametrize(
    ("text", "cause"),
    [("8 5 4", "not 3"), ("", "not 0"), ("8 x", "'x'"), ("11", "'11'"), ("0", "'0'")],
)
def test_wrong_input_names_the_side_and_the_cause(text, cause):
    with pytest.raises(SettingsError, match=f"Line-up B.*{cause}"):
        fight(written(PLAIN), text)
