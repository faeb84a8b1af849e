"""Against a token server on loopback, and real XOAUTH2 logins at Dovecot and Postfix."""

import json
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from threading import Event

import pytest

from pbem.mail.connection import LoginRefused, MailError
from pbem.mail.idle import Watcher
from pbem.mail.imap import Inbox
from pbem.mail.oauth import Tokens, WrongAddress
from pbem.mail.smtp import SmtpSender
from pbem.settings.model import OAuth
from tests.mail.authority import Authority
from tests.mail.fake_servers import local, mail

USER = "spiel@example.org"


@pytest.fixture
def authority():
    with Authority() as started:
        yield started


@pytest.fixture
def file(tmp_path):
    return tmp_path / "oauth.json"


def logged_in(authority, file, user=USER, provider="microsoft"):
    tokens = Tokens(OAuth(**authority.table(provider)), file)
    page, finish = tokens.consent(user)
    finish(authority.sign_in(page, user))
    return tokens


def age(file, seconds=3600):
    grant = json.loads(file.read_text())
    file.write_text(json.dumps(grant | {"obtained": grant["obtained"] - seconds}))


@pytest.mark.parametrize("provider", ["microsoft", "google"])
def test_a_token_is_kept_privately_and_renewed_only_when_old(authority, file, provider):
    if provider == "google":
        authority.keeps_refresh_token.add(USER)
    tokens = logged_in(authority, file, provider=provider)
    seen = {tokens.access_token(), tokens.access_token()}
    assert (len(seen), authority.renewals) == (1, {})
    for seconds in (3400, -86400):  # nearly expired; the clock put back
        age(file, seconds)
        seen.add(tokens.access_token())
    assert (len(seen), authority.renewals) == (3, {USER: 2})
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_processes_and_threads_renew_once_between_them(authority, file):
    tokens = logged_in(authority, file)
    age(file)
    script = (
        "import pathlib, sys; from pbem.mail.oauth import OAuth, Tokens;"
        "tokens = Tokens(OAuth.model_validate_json(sys.argv[1]), pathlib.Path(sys.argv[2]));"
        "print(flush=True); input(); print(tokens.access_token())"
    )
    line = [sys.executable, "-c", script, json.dumps(authority.table()), file]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    others = [subprocess.Popen(line, **pipes) for _ in range(2)]
    for other in others:
        other.stdout.readline()
    with ThreadPoolExecutor(5) as pool:
        theirs = pool.map(lambda other: other.communicate("\n", 60)[0].strip(), others)
        ours = pool.map(lambda _: tokens.access_token(), range(3))
        assert len({*theirs, *ours}) == 1
    assert authority.renewals == {USER: 1}


def test_a_revoked_token_asks_for_a_new_login_which_then_counts_at_once(authority, file):
    tokens = logged_in(authority, file)
    authority.revoke(USER)
    age(file)
    for _ in range(3):
        with pytest.raises(LoginRefused, match=r"revoked.*Run `pbem login` again") as caught:
            tokens.access_token()
    assert str(caught.value).isprintable()
    assert authority.renewals == {USER: 1}
    logged_in(authority, file)
    assert tokens.access_token()


@pytest.mark.parametrize(
    "outage", [(503, "Busy"), (200, "<html>"), (200, {}), (429, {"error": "slow_down"})]
)
def test_an_outage_of_the_token_server_loses_nothing(authority, file, outage):
    tokens = logged_in(authority, file)
    age(file)
    authority.outages[USER] = outage
    with pytest.raises(MailError, match=r"token server 127\.0\.0\.1"):
        tokens.access_token()
    authority.outages.clear()
    assert tokens.access_token()


@pytest.mark.parametrize("content", [None, "", '{"access_token": 1}'])
def test_a_missing_or_damaged_file_asks_for_a_login(authority, file, content):
    if content is not None:
        file.write_text(content)
    with pytest.raises(MailError, match="Run `pbem login`"):
        Tokens(OAuth(**authority.table()), file).access_token()


def test_only_the_answer_to_this_login_is_taken(authority, file):
    tokens = Tokens(OAuth(**authority.table()), file)
    page, finish = tokens.consent(USER)
    earlier = authority.sign_in(tokens.consent(USER)[0], USER)
    right = authority.sign_in(page, USER)
    for pasted in ("", page, earlier, right[:-3], right[:200]):
        with pytest.raises(WrongAddress):
            finish(pasted)
    with pytest.raises(MailError, match="access_denied"):
        finish("http://localhost:48025/?error=access_denied")
    assert not file.exists()
    finish(f" {right[:80]} {right[80:]}#")
    assert tokens.access_token()


def test_a_wrong_app_is_named(authority, file):
    tokens = Tokens(OAuth(**authority.table() | {"client_id": "other"}), file)
    page, finish = tokens.consent(USER)
    with pytest.raises(MailError, match=r"Check oauth\.client_id"):
        finish(authority.sign_in(page, USER))


def test_tokens_travel_encrypted_or_stay_on_this_machine():
    with pytest.raises(ValueError, match="no HTTPS address"):
        OAuth(provider="google", client_id="app", token_url="http://example.org/token")


def accounts(rig, file, security="tls"):
    user = rig.address()
    keys = {"password": logged_in(rig.authority, file, user).access_token, "oauth": True}
    return [replace(make(user, security), **keys) for make in (rig.imap_account, rig.smtp_account)]


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_a_token_sends_watches_and_reads(rig, file, security):
    imap, smtp = accounts(rig, file, security)
    age(file)
    woken = Event()
    watcher = Watcher(imap, "INBOX", woken.set)
    watcher.start()
    try:
        assert woken.wait(30)
        woken.clear()
        with closing(SmtpSender(smtp, "example.org")) as outgoing:
            outgoing.send(smtp.user, smtp.user, mail("eins"))
        assert woken.wait(30)
    finally:
        watcher.stop()
    with closing(Inbox(imap)) as inbox:
        assert inbox.end("INBOX").uid == 1


def test_a_token_that_the_servers_refuse_asks_for_a_login(rig, file):
    imap, smtp = accounts(rig, file)
    rig.authority.revoke(imap.user)
    attempts = [Inbox(imap).folders, SmtpSender(smtp, "example.org").certificate_expiry]
    for attempt in attempts:
        with pytest.raises(LoginRefused, match="Run `pbem login` again") as caught:
            attempt()
        assert imap.password()[:20] not in str(caught.value)


def test_a_server_without_xoauth2_is_named(servers):
    with pytest.raises(MailError, match=r"Check imap\.auth"):
        Inbox(replace(local(servers.imap_port), oauth=True)).folders()
    with pytest.raises(MailError, match=r"Check smtp\.auth"):
        SmtpSender(
            replace(local(servers.smtp_port), oauth=True), "example.org"
        ).certificate_expiry()
