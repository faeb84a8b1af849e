import json
from collections import defaultdict
from pathlib import Path

from tests.real_zine import pbem

FIXTURES = Path(__file__).parents[2] / "mailbox_fixtures"


def is_right(got, want):
    if want["kind"] != "personal":
        return got["kind"] != "personal" and not got["lineups"] and not got["press"]
    asked_instead = want.get("or_ask") and got["problems"] and not got["lineups"]
    as_wanted = got["lineups"] == want["lineups"] and bool(got["problems"]) == ("ask" in want)
    doubted = want.get("or_doubt") and got["unread"] and got["doubtful"] == [*got["lineups"]] != []
    press = [" ".join(text.split()) for text in got["press"]]
    facts = (got["kind"], press, got["sender"])
    wanted = ("personal", want.get("press", []), want.get("sender", got["sender"]))
    return facts == wanted and (as_wanted or asked_instead or doubted)


def test_every_fixture_is_read_as_labelled():
    expected = json.loads((FIXTURES / "expected.json").read_text("utf-8"))
    assert set(expected) == {
        path.relative_to(FIXTURES).as_posix() for path in FIXTURES.rglob("*.eml")
    }
    stables, readings = defaultdict(list), {}
    for name, want in expected.items():
        stables[tuple(want["boxers"])].append(FIXTURES / name)
    for boxers, files in stables.items():
        lines = pbem("read", "--json", *(f"--boxer={boxer}" for boxer in boxers), *files)
        readings |= {Path(got["file"]): got for got in map(json.loads, lines.splitlines())}
    wrong = [
        name for name, want in expected.items() if not is_right(readings[FIXTURES / name], want)
    ]
    assert {name: readings[FIXTURES / name] for name in wrong} == {}


def test_each_line_is_shown_with_what_it_was_taken_for(tmp_path):
    mail = tmp_path / "a.eml"
    body = "Moin \x1b[2J\n8 5 4 8 10 3 5 7 6 4 6 4\nPresse: Hui\n\n> 1 2 3\n-- \nUwe\n"
    mail.write_text(f"From: uwe@example.net\n\n{body}")
    shown = pbem("read", "--boxer", "Jab", mail)
    labels = [line.split("|")[0].strip() for line in shown.splitlines() if "| " in line]
    assert labels == ["unread", "line-up for Jab", "press", "quoted", "signature", "signature"]
    assert "\x1b" not in shown


def test_a_missing_file_is_named():
    assert "nowhere.eml" in pbem("read", "nowhere.eml", status=1)
