import pytest

from pbem.marks import OWN_HEADER
from pbem.reading import read_mail
from pbem.reading.mail import Kind
from tests.reading.mails import CODE, FIXTURES, ORDER, ZINE, html, multipart, part, read, texts

BOUNCE = (FIXTURES / "automatic/bounce.eml").read_bytes()


@pytest.mark.parametrize(
    "header",
    [
        f"{OWN_HEADER}: 1",
        "Auto-Submitted: Auto-Replied (vacation)",
        "X-Autoreply: yes",
        "Precedence: bulk",
        "List-Id: <angebote.example.com>",
        "Return-Path: <>",
    ],
)
def test_a_header_shows_automatic_mail(header):
    mail = read(ORDER, header)
    assert mail.kind is Kind.AUTOMATIC
    assert mail.reason


@pytest.mark.parametrize(
    ("subject", "kind"),
    [
        ("Out of Office AutoReply: Ausgabe 12", Kind.AUTOMATIC),
        ("Réponse automatique : Ausgabe 12", Kind.AUTOMATIC),
        ("[Auto-Reply] Ausgabe 12", Kind.AUTOMATIC),
        ("Abwesenheitsnotiz", Kind.AUTOMATIC),
        ("Gelesen: Ausgabe 12", Kind.AUTOMATIC),
        ("Unzustellbar: Ausgabe 12", Kind.BOUNCE),
        ("Zug wegen Abwesenheit", Kind.PERSONAL),
        ("Abwesenheit: Zug vorab", Kind.PERSONAL),
        ("Out of office next week, so here is my order", Kind.PERSONAL),
        ("AW: Automatische Antwort: Ausgabe 12", Kind.PERSONAL),
        ("Re: Delivery failed: your mail", Kind.PERSONAL),
        ("Ready to rumble", Kind.PERSONAL),
    ],
)
def test_only_a_programs_own_phrase_in_the_subject_counts(subject, kind):
    assert read(ORDER, subject=subject).kind is kind


@pytest.mark.parametrize(
    "header",
    [
        "Auto-Submitted: No (a person)",
        "X-Auto-Response-Suppress: All",
        "Precedence: normal",
        "Disposition-Notification-To: uwe@example.net",
        "List-Unsubscribe: <mailto:stop@example.net>",
    ],
)
def test_headers_that_peoples_mail_has_too_prove_nothing(header):
    assert read(ORDER, header).kind is Kind.PERSONAL


def test_a_postmaster_may_play_but_his_servers_notice_is_a_bounce():
    sender = "postmaster@example.net"
    assert read(ORDER, sender=sender, subject="Zug").kind is Kind.PERSONAL
    assert read("550 5.1.1 unknown", sender=sender, subject="Hinweis").kind is Kind.BOUNCE


def test_a_postmasters_reply_is_a_bounce_only_if_it_shows_the_envelope():
    answers = "In-Reply-To: <1@example.org>"
    notice, own = "No such user\n RCPT TO: uwe@example.net", f"{ORDER}\nI got a 550 5.1.1 before."
    assert read(notice, answers, sender="postmaster@example.net").kind is Kind.BOUNCE
    assert read(own, answers, sender="postmaster@example.net").kind is Kind.PERSONAL


def test_a_person_may_attach_a_bounce():
    mail = read(multipart("mixed", part(ORDER), part(BOUNCE, "message/rfc822")), subject="Zug")
    assert (mail.kind, mail.failed_recipients) == (Kind.PERSONAL, ())


def test_a_report_names_the_failed_address_and_our_code():
    mail = read_mail(BOUNCE)
    assert (mail.failed_recipients, mail.codes) == (("otto@example.com",), (CODE,))


def test_a_delay_is_no_failure():
    mail = read_mail(BOUNCE.replace(b"Action: failed", b"Action: delayed"))
    assert (mail.kind, mail.failed_recipients) == (Kind.BOUNCE, ())


def test_a_bounce_in_prose_names_them_too():
    body = (
        "Hi. This is the qmail-send program at example.com.\n\n<Otto@example.com>:\nNo mailbox.\n\n"
        f"--- Below this line is a copy of the message.\n\n{CODE[:9]}=\n{CODE[9:]}"
    )
    mail = read(body, sender="MAILER-DAEMON@example.com")
    assert (mail.failed_recipients, mail.codes) == (("otto@example.com",), (CODE,))


def test_a_bounce_with_an_odd_sender_is_read_and_logs_nothing(caplog):
    body = "Hi. This is the qmail-send program at example.com.\n\n<otto@example.com>:\nNo mailbox."
    mail = read(body, sender="Zustellprüfung <>", subject="failure notice")
    assert (mail.failed_recipients, caplog.records) == (("otto@example.com",), [])


OUTLOOKS_REST = f"\n________________\nFrom: {ZINE}\nSent: Friday\nTo: Uwe\n\n{ORDER}"
LIKE = '<img src="https://example.com/assets/reaction/like.png">'


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (part("👍", "text/plain; charset=utf-8", "Content-Disposition: Reaction"), Kind.AUTOMATIC),
        (f"[heart]   Uwe reagoi viestiisi:{OUTLOOKS_REST}", Kind.AUTOMATIC),
        (html(f"<p>{LIKE} Uwe reagoi:</p><hr><div id=x_divRplyFwdMsg>a</div>"), Kind.AUTOMATIC),
        (f"👍{OUTLOOKS_REST}", Kind.PERSONAL),
        (f"{ORDER}\n[like] Otto reacted to your message:{OUTLOOKS_REST}", Kind.PERSONAL),
        (
            multipart(
                "mixed", part(ORDER), part("👍", "text/plain", "Content-Disposition: reaction")
            ),
            Kind.PERSONAL,
        ),
    ],
    ids=range(6),
)
def test_a_reaction_is_automatic_unless_the_sender_wrote_more(body, kind):
    assert read(body).kind is kind


@pytest.mark.parametrize(
    ("headers", "via_list"),
    [
        (["List-Id: <boxen.example.com>", "Precedence: bulk"], True),
        (["Precedence: list"], True),
        (["Precedence: bulk"], False),
        (["List-Id: <boxen.example.com>", "Auto-Submitted: auto-replied"], False),
        (["List-Id: <boxen.example.com>", "Return-Path: <>"], False),
        (["List-Id: <boxen.example.com>", "Subject: Automatic reply: Ausgabe 12"], False),
        (["List-Id: <boxen.example.com>", f"{OWN_HEADER}: 1"], False),
    ],
)
def test_mail_came_via_a_list_if_nothing_else_makes_it_automatic(headers, via_list):
    mail = read(f"{ORDER}\n> {CODE}", *headers)
    assert (mail.kind, mail.via_list) == (Kind.AUTOMATIC, via_list)
    assert (texts(mail)[-1], mail.codes) == (ORDER, (CODE,))
