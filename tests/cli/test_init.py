import stat

from pbem.settings.file import load_settings
from tests.setup.shell import pbem, terminal


def test_without_terminal_or_flags_it_writes_settings_to_fill_in(tmp_path):
    home = tmp_path / "new" / "zine"
    done = pbem(home, "init")
    assert done.returncode == 0
    assert "Fill in: zine.address, zine.gms, imap.host" in done.stdout
    assert load_settings(home)[1].keys() == {"boxen"}
    assert [path.name for path in home.iterdir()] == ["pbem.toml"]
    assert stat.S_IMODE((home / "pbem.toml").stat().st_mode) == 0o600


def test_it_never_overwrites(tmp_path):
    (tmp_path / "pbem.toml").write_text("mine")
    done = pbem(tmp_path, "init", "--address", "spiel@example.org")
    assert (done.returncode, (tmp_path / "pbem.toml").read_text()) == (1, "mine")
    assert "exists already" in done.stderr


def test_a_wrong_flag_is_named_and_nothing_is_written(tmp_path):
    done = pbem(tmp_path, "init", "--timezone", "Mars/Olympus")
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert done.stderr.startswith("pbem: --timezone: 'Mars/Olympus' is no time zone")


def test_no_flag_takes_a_password(tmp_path):
    assert pbem(tmp_path, "init", "--password", "geheim").returncode == 2
    assert not list(tmp_path.iterdir())


def test_flags_lead_to_a_zine_that_welcomes_its_managers(rig, tmp_path):
    address, uwe = rig.address("spiel"), rig.address("uwe")
    done = pbem(
        *(tmp_path, "init", "--address", address, "--gm", "a@example.org", "--gm", "b@example.org"),
        *("--imap", f"{rig.host}:{rig.ports['imaps']}", "--ca-file", rig.ca, "--password-stdin"),
        *("--smtp", f"starttls://{rig.host}:{rig.ports['submission']}", "--web"),
        typed=rig.password + "\n",
    )
    settings, _games = load_settings(tmp_path)
    assert settings.zine.gms == ["a@example.org", "b@example.org"]
    for secret in (rig.password, settings.web.password.get_secret_value()):
        assert secret not in done.stdout + done.stderr
    (tmp_path / "roster.csv").write_text(f"email,manager,stable,boxer\n{uwe},Uwe,Stall,Kid 77\n")
    assert pbem(tmp_path, "import", tmp_path / "roster.csv").returncode == 0
    assert pbem(tmp_path, "tick").returncode == 0
    assert len(rig.wait_for(uwe, 1)) == 1


def test_at_a_terminal_it_asks_again_and_shows_no_password(tmp_path):
    with terminal(tmp_path, "init") as gm:
        gm.answer("mail address:", "spiel.example.org")
        gm.answer("mail address:", "Spiel@Example.org")
        gm.answer("as GM", "spiel@example.org")
        gm.answer("as GM", "gm@example.net")
        gm.answer("[other]", "mailbox.org")
        gm.answer("[spiel@example.org]", "")
        gm.answer("not shown", 'ge"heim\\ß', hidden=True)
        gm.answer("Title", "Ring & Rang")
        for default in ("[de]", "[Europe/Berlin]", "20:00]", "[2 weeks]", "[boxing]", "[no]"):
            gm.answer(default, "")
        assert gm.finish() == 0
    assert "is no mail address" in gm.screen
    assert "mailbox of its own" in gm.screen
    assert "heim" not in gm.screen
    settings, _games = load_settings(tmp_path)
    assert (settings.zine.title, settings.imap.host) == ("Ring & Rang", "imap.mailbox.org")
    assert settings.smtp.password.get_secret_value() == 'ge"heim\\ß'
    assert settings.web is None
