from contextlib import closing
from dataclasses import replace

import pytest

from pbem.mail import connection as module
from pbem.mail.connection import LoginRefused, MailError
from pbem.mail.imap import Inbox
from pbem.mail.smtp import SmtpSender
from tests.mail.fake_servers import local, tapped

pytestmark = pytest.mark.parametrize("table", ["imap", "smtp"])


def log_in(table, account):
    with closing(Inbox(account) if table == "imap" else SmtpSender(account, "example.org")) as link:
        link.certificate_expiry()


def test_a_refused_password_rests_but_a_new_one_is_tried(servers, table, monkeypatch):
    passwords = ["falsch"]
    with tapped(local(getattr(servers, f"{table}_port"))) as (tap, account):
        account = replace(account, password=lambda: passwords[-1])
        for _ in range(5):
            with pytest.raises(LoginRefused, match=rf"{table}\.password"):
                log_in(table, account)
        assert len(tap.clients) == 1
        with monkeypatch.context() as later, pytest.raises(LoginRefused):
            later.setattr(module, "LOGIN_PAUSE", 0)
            log_in(table, account)
        assert len(tap.clients) == 2
        passwords.append("demo")
        log_in(table, account)


def test_a_passing_refusal_is_tried_again(servers, table):
    with tapped(local(getattr(servers, f"{table}_port"), password="falsch")) as (tap, account):
        tap.to_client = lambda line: line.replace(b"535 ", b"454 ").replace(
            b" NO ", b" NO [UNAVAILABLE] "
        )
        for _ in range(2):
            with pytest.raises(MailError, match="refused the login"):
                log_in(table, account)
        assert len(tap.clients) == 2
