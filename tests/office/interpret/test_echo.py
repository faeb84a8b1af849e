"""No mail of our own yields an order when it comes back, with or without quote marks."""

import html
import random
import re

import pytest

from pbem.office.inbox.handlers import gm_mail
from pbem.office.interpret.incoming import Incoming
from pbem.office.interpret.understanding import understand
from tests.harness import ERNA, FIRST, GM, ILLEGAL, OTTO, ROSTER, SECOND, UWE, compose, typed

STRANGER = "pia@example.com"
ATTRIBUTIONS = [
    "",
    "Am 08.01.27 um 14:11 schrieb Spielblättchen <spiel@example.org>:\n",
    "From: Spielblättchen <spiel@example.org>\nSent: Friday, 8 January 2027 17:11\nTo: Uwe\n\n",
]


def write_every_kind_of_mail(zine):
    zine.start(f"{ROSTER}status@example.net,Status,Hilfe,Wie Zuletzt\n")
    press = f"PRESS\nWho boxes {typed(SECOND)} is lost.\n\nresign\nEND"
    for text in (typed(ILLEGAL), f"{typed(FIRST)}\n\n{press}", "HELP\nRULES\nSTATUS", "RESIGN"):
        zine.ask(UWE, text)
    zine.ask(ERNA, "Hello?\nCut 1\nOK")
    zine.write(OTTO, f"{typed(SECOND)}\nRESIGN\nPRESS: Forged")
    zine.write(STRANGER, "Hello")
    zine.clock.skip(days=13)
    zine.tick()
    zine.ask(STRANGER, "JOIN\nManager: Pia\nBoxer: Paul Puncher\nSUBSCRIBE")
    zine.pass_deadline()
    zine.ask(ERNA, typed(SECOND))
    zine.ask(GM, f"HELP\nEDITORIAL\n{typed(FIRST)}\nOK\nEND")
    zine.approve()
    zine.ask(UWE, f"SPARRING {typed(SECOND)}\n\nSAME AGAIN\nTALENT Nino\nAWAY UNTIL 2027-03-01")
    zine.play_round()
    return [mail for who in (UWE, ERNA, OTTO, GM, STRANGER) for mail in zine.mails(who)]


def sent_back(ours, chance):
    """With no header that would give it away."""
    for marks in ("", "> "):
        text = chance.choice(ATTRIBUTIONS) + re.sub(r"(?m)^", marks, ours.text)
        yield compose(UWE, text, subject=ours.subject)
    yield compose(UWE, ours.text, subject=ours.subject)
    as_html = compose(UWE, "", subject=ours.subject)
    own_html = ours.message.get_body(("html",))
    markup = own_html.get_content() if own_html else html.escape(ours.text).replace("\n", "<br>")
    as_html.set_content(markup, "html")
    yield as_html


@pytest.mark.parametrize("language", ["de", "en", "fr"])
def test_our_own_mail_orders_nothing(harness, language):
    harness.configure(language=language)
    mails, work, chance = write_every_kind_of_mail(harness), harness.zine.read(), random.Random(4)
    assert len(mails) > 25 and work.issue.number == 3
    for ours in mails:
        for echo in sent_back(ours, chance):
            incoming = Incoming.read(work.settings, echo.as_bytes(), work.now, 1)
            understood = understand(incoming.mail, work.now, list(work.games.values()), "m1")
            found = understood.commands, understood.press, understood.claims, understood.answer
            assert found == ([], [], [], None), ours
            assert gm_mail.commands_in(work, incoming) == [], ours
