import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.errors import PbemError
from pbem.games.sang.admin.battle_file import read_battle_file
from pbem.games.sang.battle import Battle, Side
from pbem.games.sang.scoring import Scoring, score

WORKED = json.loads((Path(__file__).parent / "battles.json").read_text())


def battle(**a):
    return json.dumps({"winner": "a", "a": {"ee": 80, "subs": 2, **a}, "b": {"ee": 80, "subs": 1}})


def run(*arguments, **more):
    command = [sys.executable, "-m", "pbem", "score", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **more)


@pytest.mark.parametrize("case", WORKED)
def test_worked_battles(case):
    assert read_battle_file(json.dumps(case["battle"])).scores() == case["score"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.data(), st.integers(2, 400), st.integers(2, 400), st.sampled_from(["revised", "original"])
)
def test_winner_and_loser_add_up_to_200(data, halves_a, halves_b, formula):
    lost = data.draw(st.integers(0, (halves_a - 1) // 2))
    battle = Battle(
        winner="a",
        a=Side(ee=halves_a / 2, ee_lost=lost / 2, subs=1),
        b=Side(ee=halves_b / 2, ee_lost=data.draw(st.integers(0, halves_b)) / 2, subs=1),
    )
    winner, loser = (score(battle, seat, Scoring(formula=formula)).battle for seat in "ab")
    exact = 150 - Fraction(100 * lost, halves_a)
    assert winner + loser == 200
    assert abs(winner - exact) < Fraction(1, 2)
    assert winner.denominator == 1 or winner == exact


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (battle(ee_lost=40), "breaks at half"),
        (battle(ee_lost=81), "81 EE out of 80"),
        (battle(subs=4), "two to four generals"),
        (battle(subs=0), "two to four generals"),
        (battle(lost={"subs": 2, "sunk": ["sub"]}), "Sub-generals"),
        (battle(absent_marches=[{"ee": 5, "bases": 5}] * 3), "two flank marches"),
        (battle(ee_lost=1.25), "a.ee_lost"),
        (battle(ee_lost=float("nan")), "a.ee_lost"),
        (battle(ee=0), "a.ee"),
        (battle(buas=True), "a.buas"),
        (battle(lost={"bagage": 1}), "Did you mean baggage"),
        ('{"winner": "a", "winner": "b"}', "twice"),
        ("[]", "object"),
        ("{", "not JSON"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_cause(text, reason):
    with pytest.raises(PbemError, match=reason):
        read_battle_file(text)


def test_the_command_prints_json_or_the_working(tmp_path):
    file = tmp_path / "battle.json"
    file.write_text(json.dumps(WORKED[1]["battle"]), "utf-16")
    assert json.loads(run("--json", file).stdout) == WORKED[1]["score"]
    score_tables = run("-", input=json.dumps(WORKED[1])).stdout
    assert "9 of 72 EE count as 12.5%" in score_tables
    assert "137.5" in score_tables


def test_the_command_refuses_without_a_traceback():
    refused = run("--json", "-", input=battle(ee_lost=40))
    assert (refused.returncode, refused.stdout) == (1, "")
    assert refused.stderr.startswith("pbem: -: A cannot have won")
