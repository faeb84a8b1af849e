"""Connecting and logging in, for both protocols."""

import socket
from contextlib import closing
from dataclasses import replace

import pytest
import trustme

from pbem.mail.connection import MailError
from pbem.mail.imap import Inbox
from pbem.mail.smtp import SmtpSender
from tests.mail.fake_servers import listening, local, mail, tapped

pytestmark = pytest.mark.parametrize("table", ["imap", "smtp"])


def use(table, account):
    if table == "imap":
        with closing(Inbox(account)) as inbox:
            return inbox.folders()
    with closing(SmtpSender(account, "example.org")) as outgoing:
        return outgoing.send("spiel@example.org", "uwe@example.net", mail("eins"))


def complaint(table, account):
    with pytest.raises(MailError) as caught:
        use(table, account)
    message = str(caught.value)
    assert message.isprintable()
    assert account.password() not in message
    return message


def real(rig, table, security="tls", **changes):
    return replace(getattr(rig, f"{table}_account")(rig.address(), security), **changes)


def embedded(servers, table, **changes):
    return local(getattr(servers, f"{table}_port"), **changes)


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_a_certificate_of_another_authority_is_refused(rig, table, security, tmp_path):
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    account = real(rig, table, security, ca_file=tmp_path / "other.pem")
    assert f"{table}.ca_file" in complaint(table, account)


def test_a_private_authority_is_not_trusted_unless_named(rig, table):
    assert f"{table}.ca_file" in complaint(table, real(rig, table, ca_file=None))


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_a_certificate_for_another_host_is_refused(rig, table, security):
    # Short for 127.0.0.1, and not a name in the certificate.
    message = complaint(table, real(rig, table, security, host="127.1"))
    assert "certificate" in message
    assert f"{table}.host" in message


@pytest.mark.parametrize("content", [None, "no certificate"])
def test_an_unusable_ca_file_is_named(servers, table, tmp_path, content):
    path = tmp_path / "ca.pem"
    if content:
        path.write_text(content)
    message = complaint(table, replace(embedded(servers, table), security="tls", ca_file=path))
    assert str(path) in message
    assert f"{table}.ca_file" in message


@pytest.mark.parametrize("password", ["falsch", 'fälsch "\\'])
def test_a_wrong_password_is_named(rig, servers, table, password):
    accounts = real(rig, table, password=lambda: password), embedded(servers, table)
    for account in accounts:
        message = complaint(table, replace(account, password=lambda: password))
        assert "refused the login" in message
        assert f"{table}.password" in message


def test_a_password_that_the_server_repeats_is_hidden(servers, table):
    with tapped(embedded(servers, table, password="geheim")) as (tap, account):
        tap.to_client = lambda line: (
            line.rstrip() + b" geheim\r\n" if b" NO " in line or line[:3] == b"535" else line
        )
        assert "***" in complaint(table, account)


def test_tls_on_a_plain_port_names_the_setting(rig, table):
    account = replace(real(rig, table, "starttls"), security="tls")
    assert f"{table}.security" in complaint(table, account)


def test_starttls_on_a_tls_port_names_the_setting(rig, table):
    message = complaint(table, replace(real(rig, table), security="starttls", timeout=0.2))
    assert "did not answer" in message
    assert f"{table}.security" in message


def test_without_starttls_no_password_is_sent(servers, table):
    with tapped(embedded(servers, table)) as (tap, account):
        assert "offers no STARTTLS" in complaint(table, replace(account, security="starttls"))
    assert tap.count(b"LOGIN") == tap.count(b"AUTH") == 0


def test_a_closed_port_is_named(table):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert f"{table}.port" in complaint(table, local(deaf.getsockname()[1]))


def test_the_other_protocols_port_is_named(servers, table):
    other = embedded(servers, "smtp" if table == "imap" else "imap")
    assert f"{table}.port" in complaint(table, other)


@pytest.mark.parametrize("greeting", [b"", b"\xff\x1b[2J\r\n", b"* BYE busy\r\n", b"554 busy\r\n"])
def test_a_strange_greeting_gives_one_line(table, greeting):
    with listening(lambda connection: connection.sendall(greeting)) as port:
        assert f"{table}.host" in complaint(table, local(port))


def test_a_malformed_host_is_named(table):
    assert f"{table}.host" in complaint(table, replace(local(1), host="..example.org"))
