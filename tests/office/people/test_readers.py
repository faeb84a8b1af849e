"""Subscriptions and bounces."""

import re

import pytest

from pbem.errors import PbemError
from pbem.letter import LetterKind
from tests.harness import ERNA, GM, OTTO, UWE, ZINE
from tests.messages import Message

LEA = "lea@example.com"

BOUNCE = """\
From: MAILER-DAEMON@example.com
To: {zine}
Subject: Undelivered Mail Returned to Sender
Message-ID: <{n}@example.com>
Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b
Content-Type: message/delivery-status

Reporting-MTA: dns; mx.example.com

Final-Recipient: rfc822; {address}
Action: failed
Status: 5.1.1

--b
Content-Type: text/rfc822-headers

Message-ID: {id}

--b--
"""


def bounce(zine, address, id_=None):
    facts = {"address": address, "id": id_ or zine.last(address).id}
    zine.deliver(BOUNCE.format(zine=ZINE, n=zine.clock().timestamp(), **facts).encode())
    zine.tick()


def issues(zine, address):
    return len(zine.issues(address))


@pytest.fixture
def zine(harness):
    return harness.start()


def test_a_reader_subscribes_only_by_answering(zine):
    zine.write(LEA, "", subject="Abonnement")
    zine.play_round(UWE)
    assert issues(zine, LEA) == 0
    zine.ask(LEA, "oui")
    zine.play_round(UWE)
    assert (zine.issues(LEA), zine.last(LEA).language) == ([2], "fr") and zine.last(LEA).message[
        "To"
    ] == LEA


def test_a_reader_chooses_language_and_attachments_asks_for_issues_and_leaves(zine):
    zine.add_readers(LEA)
    zine.play_round(UWE)
    assert list(zine.last(LEA).message.iter_attachments())
    zine.ask(LEA, "LANGUAGE fr\nAnhänge aus\nISSUE 1")
    assert zine.issue(LEA, 1).language == "fr"
    assert not list(zine.issue(LEA, 1).message.iter_attachments())
    zine.ask(LEA, "unsubscribe")
    zine.play_round(UWE)
    assert issues(zine, LEA) == 2


@pytest.mark.parametrize("tagged", ["{}", "[EXTERN] {}", "***SPAM*** Re: {} [checked]"])
def test_list_unsubscribe_works_from_an_old_issue_and_from_a_machine(zine, tagged):
    zine.add_readers(LEA)
    for _ in range(3):
        zine.play_round(UWE)
    header = str(zine.mails(LEA)[0].message["List-Unsubscribe"])
    subject = re.search(r"subject=([^>]+)", header)[1].replace("%20", " ")
    zine.write(LEA, "Sent for you.", subject=tagged.format(subject), Auto_Submitted="auto-replied")
    zine.tick()
    assert zine.status()["readers"] == 0 and len(zine.mails(LEA)) == 3


def test_a_forged_unsubscription_is_only_asked_about(zine):
    zine.add_readers(LEA)
    zine.write(LEA, "UNSUBSCRIBE")
    zine.tick()
    assert zine.status()["readers"] == 1 and zine.last(LEA).says(Message.HOW_TO_CONFIRM)


def test_someone_in_two_roles_gets_one_issue(zine):
    zine.add_readers(UWE, GM)
    zine.play_round(UWE)
    assert issues(zine, UWE) == issues(zine, GM) == 1


def test_a_list_with_one_bad_address_adds_nobody(zine):
    with pytest.raises(PbemError, match="line 3"):
        zine.add_readers(LEA, "nobody")
    assert zine.status()["readers"] == 0


def test_three_bounced_issues_suspend_a_reader_and_forged_bounces_do_not(zine):
    zine.add_readers(LEA, "max@example.com")
    for _ in range(4):
        zine.play_round(UWE, ERNA, OTTO)
        for _ in range(2):
            bounce(zine, LEA)
        bounce(zine, "max@example.com", "<guess.PB-DBBBBBBBBBBBBBBB@example.org>")
    assert (issues(zine, LEA), issues(zine, "max@example.com")) == (3, 4)
    assert [(m["to"], m["result"]) for m in zine.status()["undelivered"]] == [(LEA, "suspended")]
    assert len(zine.mails(GM, LetterKind.READER_SUSPENDED)) == 1


def test_a_managers_bounce_is_flagged_in_the_draft(zine):
    bounce(zine, OTTO)
    bounce(zine, ERNA, "<forged@example.org>")
    zine.pass_deadline()
    assert zine.last(GM).says(Message.BOUNCING, names=["Otto"])
