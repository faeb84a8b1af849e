import pytest

from pbem.errors import SettingsError
from pbem.resources import resource
from pbem.settings.file import load_settings

EXAMPLE = (resource("config") / "pbem.toml").read_text("utf-8")


def load(home, text, encoding="utf-8"):
    (home / "pbem.toml").write_bytes(text.encode(encoding))
    return load_settings(home)[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_what_notepad_saves_gives_the_same_settings(tmp_path, encoding):
    assert load(tmp_path, EXAMPLE.replace("\n", "\r\n"), encoding) == load(tmp_path, EXAMPLE)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("\naddress", "\nadress", "zine.adress: unknown key. Did you mean address?"),
        ("[schedule]", "[shedule]", "shedule: unknown key. Did you mean schedule?"),
        ("[zine]", '[zine]\ngrace = "1 day"', "Did you mean schedule.grace?"),
        ("boxers_per_manager", "boxer_per_manager", "Did you mean boxers_per_manager?"),
        ("boxers_per_manager = 1", "boxers_per_manager = 0", "games.boxen.boxers_per_manager"),
        ('"boxing"', '"chess"', 'games.boxen.rules: must be "boxing"'),
        ('"2 weeks"', '"fortnight"', "schedule.every: 'fortnight' is no span"),
        ("Europe/Berlin", "Europe/Bonn", "zine.timezone"),
        ("2027-01-08 20:00", "2027-02-30 20:00", "schedule.first_deadline"),
        ('"gm@example.org"', '"spiel@example.org"', "mailbox of its own"),
        ('"gm@example.org"', '"gm"', "zine.gms: 'gm' is no mail address"),
        ('security = "tls"', 'security = "none"', 'imap: security = "none" is for loopback only'),
        ('host = "smtp.example.org"', "", "smtp.host is missing"),
        ('"Spielblättchen"', "„Spielblättchen“", "straight quotes"),
        ('"secret"', r'"C:\Users"', "single quotes"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, right, wrong, message):
    assert right in EXAMPLE
    with pytest.raises(SettingsError) as refusal:
        load(tmp_path, EXAMPLE.replace(right, wrong, 1))
    assert message in str(refusal.value) and "\n" not in str(refusal.value)


def test_a_begun_game_cannot_vanish_or_change_its_stables(harness):
    harness.enrol()
    harness.configure("games.boxen", boxers_per_manager=2)
    with pytest.raises(SettingsError, match="boxers_per_manager must stay 1"):
        harness.status()
    del harness.tables["games.boxen"]
    harness.configure("games.other", rules="boxing")
    with pytest.raises(SettingsError, match=r"games\.boxen is missing"):
        harness.status()
