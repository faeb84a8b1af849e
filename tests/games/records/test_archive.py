"""Honest archives verify, and `pbem verify` says how far."""

import copy
import json
import shutil
import unicodedata
from contextlib import closing
from datetime import UTC, datetime

import pytest

from pbem.errors import PbemError
from pbem.games.dice import commitment
from pbem.games.records.rulings import NEW_DICE
from pbem.games.verify import Record, parse_record, verify
from pbem.office.rounds.approval import approve
from pbem.text import Text
from pbem.translation import Translator
from tests.fakes import Mailboxes
from tests.games.records.forging import checked, recompute, verified
from tests.harness import ERNA, FIRST, OTTO, SECOND, UWE, Clock, typed
from tests.real_zine import pbem
from tests.store.write_home import HOMES, with_both_games


def not_proved(said):
    return said.partition("Not proved:")[2].partition("Taken on trust:")[0].strip()


def with_ruling(record, text="The GM took the issue back."):
    record = copy.deepcopy(record)
    german = Translator("de")(Text(id=text))
    record["rulings"].append(german)
    record["context"]["rulings"].append({"text": {"id": text}, "wording": [german], "game": None})
    return record


def released(record):
    return {key: record[key] for key in ("issue", "dice", "rulings", "games")}


def test_all_of_an_honest_archive_is_proved_but_its_first_commitment(records, tmp_path):
    said = verified(tmp_path, records)
    assert "No fault found in issues 1 to 5." in said
    assert "issues 1 to 5, that boxen starts from" in said and "1 to 5, that dbm starts" in said
    [doubt] = not_proved(said).splitlines()
    assert records[0]["dice"]["commitment"] in doubt
    turns = [turn for record in records for turn in record["context"]["turns"].values()]
    kinds = {change["kind"] for turn in turns for change in turn["changes"]}
    assert kinds == {"settings", "taking-up", "joining", "leaving", "renaming", "pardon", "action"}


def test_a_record_holds_no_address_no_chat_and_no_unfought_lineup(records):
    text = json.dumps(records[:3])
    assert "@" not in text and "tears" not in text
    assert typed(SECOND) not in text and json.dumps(SECOND) not in text


def test_the_command_checks_the_zines_own_folder(harness):
    harness.start()
    for _ in range(2):
        harness.play_round(UWE)
    folder = harness.home / "issues"
    assert "No fault found in issues 1 to 2" in pbem("verify", folder)
    with pytest.raises(PbemError, match="holds no record"):
        checked(harness.home)
    assert "Its record before is not here" in pbem("verify", folder / "0002.json")


def test_gaps_and_the_first_fault_are_named(records, tmp_path):
    records[3]["games"]["boxen"]["draw"].reverse()
    with pytest.raises(PbemError, match=r"(?s)lacks the record of issues 2 to 3.*0004.json: games"):
        verified(tmp_path, [records[0], *records[3:]])


@pytest.mark.parametrize("escaped", [False, True])
def test_a_record_may_be_saved_in_another_way(records, escaped):
    text = unicodedata.normalize("NFD", json.dumps(records[2], ensure_ascii=False, indent=1))
    text = json.dumps(json.loads(text), indent=1) if escaped else text
    verify(parse_record("\ufeff" + text.replace("\n", "\r\n")), Record(**records[1]))


def test_names_that_differ_only_in_their_encoding(harness, tmp_path):
    """A pardon can bring one back beside the other, and the record has names as keys."""
    harness.configure("games.dbm", rules="200-pour-sang", rounds=9)
    armies = "email,manager,army,ee,generals\n"
    harness.enrol(f"{armies}{UWE},Uwe,A,80,3\n{ERNA},Zoë,B,80,3\n", "dbm")
    harness.gm("remove", "Zoë")
    harness.enrol(f"{armies}{OTTO},Zoe\u0308,C,80,3\n", "dbm")
    harness.tick()
    for _ in range(2):
        harness.play_round()
    first, second = (json.dumps(harness.record(n), ensure_ascii=False) for n in (1, 2))
    for form in ("NFC", "NFD"):
        verify(parse_record(unicodedata.normalize(form, second)), parse_record(first))


def test_a_reworded_translation_is_no_fault_but_is_pointed_out(records, tmp_path):
    ruling = records[1]["context"]["rulings"][0]
    ruling["wording"] = ["{boxer}: erst {old}, jetzt {new}."]
    records[1]["rulings"][0] = "Kid 77: erst {old:g}, jetzt 75.".format(**ruling["text"]["args"])
    records[1]["rulings"][0] = records[1]["rulings"][0].replace(".5", ",5")
    assert "jetzt 75.” means the same" in not_proved(verified(tmp_path, records))
    ruling["wording"] = ["{boxer:>999999999999}"]
    with pytest.raises(PbemError, match="damaged"):
        verified(tmp_path, records)


def test_new_dice_need_their_ruling(records, tmp_path):
    records[1]["dice"] |= {"secret": "07" * 32, "commitment": commitment(b"\7" * 32)}
    recompute(records[1])
    with pytest.raises(PbemError, match="not the one that issue 1 committed to"):
        verified(tmp_path, records[:2])
    ruled = with_ruling(records[1], NEW_DICE)
    for pair in ([records[0], ruled], [released(records[0]), released(ruled)]):
        assert "replaced them after a restore" in not_proved(verified(tmp_path, pair))


def test_released_records_verify_as_far_as_they_can(records, tmp_path):
    said = verified(tmp_path, map(released, records))
    assert "issue 5, that boxen starts exactly from its last result" in said
    assert "issues 2 to 4, why boxen does not start from its last result" in not_proved(said)


@pytest.mark.parametrize("redrafted", [False, True])
def test_the_records_across_an_upgrade(tmp_path, redrafted):
    """The release made issue 1, and the draft of issue 2."""
    shutil.copytree(HOMES / "1", tmp_path, dirs_exist_ok=True)
    clock = Clock(datetime(2027, 1, 23, tzinfo=UTC))
    with closing(with_both_games(tmp_path, Mailboxes(clock), clock)) as harness:
        harness.tick()
        if redrafted:
            harness.gm("points", "Kid 77", "30")
        with harness.zine.transaction() as tx:
            approve(tx)
        harness.gm("strength", "Kid 77", "80")
        harness.play_round()
        said = verified(tmp_path, [harness.record(number) for number in (1, 2, 3)])
    assert "issue 3, that boxen starts from" in said and "issue 3, that dbm starts from" in said
    assert ("issue 2, why boxen does not start" in not_proved(said)) == redrafted


def test_a_stripped_first_record_is_given_away_by_the_second(records, tmp_path):
    with pytest.raises(PbemError, match="settings before it"):
        verified(tmp_path, [released(records[0]), records[1]])


def test_a_game_may_be_taken_out_once_all_have_left_and_come_back(harness, tmp_path):
    harness.configure("games.zwei", rules="boxing", title="Zwei")
    harness.start().enrol("email,manager,boxer\nida@example.net,Ida,Zack\n", "zwei")
    harness.play_round()
    harness.gm("zwei-points", "Zack", "3")
    harness.gm("remove", "Ida")
    table = harness.tables.pop("games.zwei")
    harness.configure()
    harness.play_round()
    harness.configure("games.zwei", **table)
    harness.play_round()
    assert "issues 1, 3, that zwei starts from" in checked(harness.home / "issues")


def test_an_order_for_a_resting_professional_and_a_talents_name(harness):
    harness.configure("games.boxen", tournaments_per_season=1)
    harness.start(f"email,manager,boxer\n{UWE},Uwe,Jab\n").play_round(UWE)
    harness.ask(UWE, f"Jab: {typed(FIRST)}\nTALENT Kid Neu")
    harness.play_round()
    inputs = harness.record(2)["games"]["boxen"]["inputs"]
    assert (inputs["ordered_ahead"], inputs["nmrs"]) == (["m1"], [])
    assert "Kid Neu" in inputs["lineups"]
    assert "issues 1 to 2, that the NMRs in boxen" in checked(harness.home / "issues")


def test_a_revision_cannot_roll_again_by_another_joining_or_another_id(harness, tmp_path):
    harness.start().play_round(UWE, ERNA, OTTO)
    first = harness.record(1)
    swapped, renamed = (with_ruling(first) | {"revision": 2} for _forgery in range(2))
    entries = swapped["context"]["turns"]["boxen"]["changes"][-1]["entries"]
    entries[:2] = entries[1::-1]
    managers = swapped["games"]["boxen"]["inputs"]["standings"]["managers"]
    managers["m1"]["boxers"][0]["id"], managers["m2"]["boxers"][0]["id"] = 2, 1
    for games in (renamed["games"], renamed["context"]["turns"]):
        games["boxing"] = games.pop("boxen")
    for forged, fault in [(swapped, "begin with those of revision 1"), (renamed, "had no turn")]:
        with pytest.raises(PbemError, match=fault):
            verified(tmp_path, [recompute(forged)], [first])


def test_a_game_that_is_left_out_as_all_have_left_is_pointed_out(records, tmp_path):
    last = records[4]
    del last["games"]["dbm"], last["context"]["turns"]["dbm"]
    last["context"]["left_out"]["dbm"] = records[3]["context"]["turns"]["dbm"]["players"]
    assert "issue 5, that all players had left dbm" in not_proved(verified(tmp_path, records))


def test_revisions(records, tmp_path):
    first = records[1]
    second = with_ruling(first) | {"revision": 2}

    def check(latest, earlier=(first,)):
        return verified(tmp_path, [records[0], latest, records[2]], earlier)

    assert "issue 2, that each revision keeps" in check(second)
    other_dice = second | {"dice": second["dice"] | {"next_commitment": "0" * 64}}
    forged = copy.deepcopy(first)
    forged["games"]["boxen"]["inputs"]["nmrs"].clear()
    for latest, earlier, fault in [
        (second, [], "lacks 0002-r1.json"),
        (first, [first], "should be revision 2"),
        (first | {"revision": 2}, [first], "No ruling says why"),
        (second, [with_ruling(first, "Another.")], "does not begin with the rulings"),
        (other_dice, [first], "dice are not those of revision 1"),
        (second, [recompute(forged)], "0002-r1.json: games.boxen.inputs.nmrs"),
    ]:
        with pytest.raises(PbemError, match=fault):
            check(latest, earlier)
