import pytest

from pbem.lines import Origin
from tests.reading.mails import CODE, EARLIER, ORDER, ZINE, html, read, texts

FOOTER = f"¦ [pbem] {CODE}"


@pytest.mark.parametrize(
    "above",
    [
        "Am Montag schrieb ich Unsinn, richtig ist:",
        "Am 08.01.27 um 14:11 schrieb ich Unsinn, richtig ist:",
        "On 8 Jan 2027 at 14:11 I wrote nonsense, so:",
        "Le 8 janvier j'ai écrit une bêtise, voici :",
        "Wie ich schon schrieb:",
        "As I wrote:",
        "Du schriebst am Montag, es fehle noch mein Zug:",
        "Aufstellung zum 8.1.2027 von Uwe <uwe@example.net>:",
        "Aufstellung für den 08.01.2027 20:00 Uhr:",
        "Jürgen Jab, Turnier vom 08.01.2027:",
        "Zug von uwe@example.net:",
        "--- Aufstellung ---",
        "________________",
        "From: 1 May\nTo: 15 May\nDate: today",
        "Name: Uwe\nE-Mail: uwe@example.net\nStall: Faust\nBoxer: Jürgen Jab",
        "Von meinem Boxer erwarte ich viel",
        "=> so:",
        "ZAT 8.1.2027 20:00 Uhr",
        "Am 8.1.2027 um 14:11 schrieb Otto, dass er aufhört",
        "Wir sehen uns am 8.1.2027 um 19:30 im Goldenen Hirsch",
        "Freitag, 8. Januar 2027, 14:11 Uhr",
        "Stand: 8.1.2027 14:11\nBoxer: Jürgen Jab",
        "An: Otto\nBetreff: Revanche",
        "----- Nachricht an alle -----",
    ],
)
def test_a_persons_own_words_open_no_old_text(above):
    assert texts(read(f"{above}\n{ORDER}")) == [*above.split("\n"), ORDER]


@pytest.mark.parametrize(
    "opening",
    [
        "Spielblättchen wrote:",
        f"{ZINE} schrieb am Fr., 8. Jan. 2027, 14:11:",
        f"2027-01-08 14:11 GMT+01:00 {ZINE}:",
        f"On Fri, Jan 8, 2027 at 2:11 PM {ZINE}\nwrote:",
        f"Am Freitag, 8. Januar 2027, 14:11:05 MEZ hat {ZINE}\nFolgendes geschrieben:",
        "Ar 08/01/2027 14:11, scríobh Spielblättchen:",
        f"pe 8. tammik. 2027 klo 14.11 {ZINE} kirjoitti:",
        f"2027年1月8日(金) 14:11 {ZINE}:",
        "8. Jan. 2027, 14:11 von spiel@example.org:",
        "---- Spielblättchen schrieb ----",
        "Anfang der weitergeleiteten Nachricht:",
        "-------- Message d'origine --------",
        f"*Von:* {ZINE}\n*Gesendet:* Freitag\n*An:* Uwe",
        f"From: {ZINE}\n\nSent: Friday\n\nTo: Uwe\n\nSubject: Issue",
        f"Kimden: {ZINE}\nGönderildi: 8 Ocak 2027 Cuma 14:11\nKime: Uwe\nKonu: Ausgabe",
        f"发件人：{ZINE}\n发送时间：2027年1月8日 14:11\n收件人：Uwe\n主题：Ausgabe",
        "差出人: Spiel\n送信日時: 2027年1月8日 14:11\n宛先: Uwe\n件名: Ausgabe",
        "Feladó: Spiel\nElküldve: péntek\nCímzett: Uwe\nTárgy: Ausgabe",
        f"Pada 8 Jan 2027 14.11, {ZINE} menulis:",
        "Du schriebst am 8. Januar:",
        "Vous avez écrit :",
        '08.01.2027, 14.11, "Du Ma" <i.ma@example.net>:',
        "Am 08.01.2027 um 14.11 schrieb Ingo I. Meier:",
        "2027-01-08 14:11 GMT+01:00 Uwe Ulmer",
        "Am 08.01.2027 um 14:11 schrieb Spielblättchen",
        "Fri, 8 Jan 2027 14:11:05 +0100 spiel@example.org",
        "пт, 8 янв. 2027 г. в 14:11, Spiel <spiel@example.org>",
        "Le 8 janv. 2027 à 14:11, Spiel <\nspiel@example.org\n> a écrit :",
        "On 8 Jan 2027 at 14:11 Spiel\n\n<\nmailto:spiel@example.org\n> wrote:",
        "Gesendet: Freitag, 8. Januar 2027 14:11\nBetreff: Ausgabe 12",
        "Von: spiel@example.org\nBetreff: Ausgabe 12",
        "Sūtītājs: spiel@example.org\nNosūtīts: 2027. gada 8. janvāris 14:11",
        f"Nosūtīja: {ZINE}Kam: UweLaiks: 8.1.2027 14:11Tēma: Ausgabe",
        f"--- Sūtījums --- No: {ZINE}Kam: UweLaiks: 8.1.2027 14:11Tēma: Ausgabe",
        "*-----Ursprüngliche Nachricht-----*",
        "----- *Message d'origine* -----",
        "----- Mesaj redirecționat -----",
        "-------- 原始邮件 --------",
        "===8<==============Original message text===============",
    ],
)
def test_an_opening_makes_unmarked_text_old_and_belongs_to_a_marked_quote(opening):
    unmarked = read(f"Jürgen Jab: {ORDER}\n{opening}\n{EARLIER}")
    assert texts(unmarked) == [f"Jürgen Jab: {ORDER}"]
    assert texts(unmarked, Origin.OLD)[-1] == EARLIER
    marked = read(f"OK\n{opening}\n> {EARLIER}\n{ORDER}")
    assert (texts(marked), texts(marked, Origin.OLD)) == (["OK", ORDER], [])


def test_a_forwarded_reply_stays_old_below_its_own_quote():
    head = f"---- Forwarded message ----\nFrom: {ZINE}\nDate: today\nSubject: Zug"
    assert texts(read(f"{head}\n\n> Und?\n{EARLIER}")) == []


def test_an_order_run_together_with_a_divider_is_new():
    assert texts(read(f"{ORDER}-------- Original message --------From: x {EARLIER}")) == [ORDER]


def test_an_order_typed_into_an_attribution_is_asked_about():
    mail = read(f"{ORDER} Am 08.01.27 um 14:11 schrieb {ZINE}:\n> {EARLIER}")
    assert texts(mail, Origin.OLD)[0].startswith(ORDER)


@pytest.mark.parametrize(
    ("above", "origin"),
    [
        ("-- \nUwe", Origin.SIGNATURE),
        ("--", Origin.OLD),
        ("-- \nUwe\n\nPS:", Origin.OLD),
        ("Sent from my iPhone", Origin.NEW),
        ("-- \nEnvoyé de mon appareil Android", Origin.OLD),
        ("-- \nUwe\n> Und?", Origin.NEW),
    ],
)
def test_what_text_below_a_signature_is(above, origin):
    assert texts(read(f"Hallo\n{above}\n{ORDER}"), origin)[-1] == ORDER


def test_a_phones_advert_is_a_signature_unless_it_holds_an_order():
    mail = read(f"Sent from my iPhone\nSent from my iPhone {ORDER}")
    assert texts(mail) == [f"Sent from my iPhone {ORDER}"]


def test_text_in_a_signature_element_is_asked_about_if_there_is_no_other():
    signature = f'<div class="gmail_signature">{ORDER}</div>'
    assert texts(read(html(signature)), Origin.OLD) == [ORDER]
    assert texts(read(html(f"Hallo Gerd,{signature}")), Origin.OLD) == [ORDER]
    assert texts(read(html(f"Kommt morgen{signature}")), Origin.SIGNATURE) == [ORDER]


def test_our_print_is_never_new_and_an_order_beside_it_is():
    mail = read(f"Kid 77   ¦  {EARLIER}\n\n{FOOTER}\n{ORDER}")
    assert (texts(mail), len(texts(mail, Origin.PRINTED))) == ([ORDER], 2)


def test_numbers_typed_right_below_our_print_are_not_taken_for_its_wrapped_end():
    assert texts(read(f"¦ Kid: {EARLIER}\n{ORDER}\n\n{FOOTER}"), Origin.OLD) == [ORDER]


def test_the_search_for_earlier_mail_has_an_end_and_what_lies_beyond_is_old():
    mail = read("a:\n" * 20_001 + ORDER)
    assert texts(mail, Origin.OLD) == ["a:", ORDER]


def test_a_pasted_line_of_ours_is_old_even_above_our_quoted_mail():
    mail = read(f"¦ {EARLIER}\n{ORDER}\n\n> {FOOTER}")
    assert (texts(mail), texts(mail, Origin.OLD)) == ([ORDER], [f"¦ {EARLIER}"])


def test_our_print_in_old_text_raises_no_question():
    assert texts(read(f"Zine wrote:\n¦ {EARLIER}"), Origin.PRINTED) == [f"¦ {EARLIER}"]


def test_our_print_is_not_new_when_a_poor_charset_has_replaced_the_gutter():
    assert texts(read(f"{ORDER}\n\n? Kid 77: {EARLIER}\n\n? [pbem] {CODE}")) == [ORDER]


@pytest.mark.parametrize(
    "prefix",
    ["Re:", "AW:", "RE :", "Re[2]:", "Re^2:", "Fwd:", "TR :", "Odp:", "回复：", "[EXT] WG:"],
)
@pytest.mark.parametrize("tag", ["", "***SPAM*** ", "[EXTERN] ", "EXTERNAL: "])
def test_an_inherited_subject_is_quoted(tag, prefix):
    (line,) = read(subject=f"{tag}{prefix} {ORDER}").lines
    assert (line.part, line.origin) == (0, Origin.QUOTED)


@pytest.mark.parametrize("subject", [ORDER, f"Rex: {ORDER}", "R1: 8 R2: 5", f"[Boxen] {ORDER}"])
def test_a_subject_of_ones_own_is_new(subject):
    assert texts(read(subject=subject)) == [subject]


@pytest.mark.parametrize(
    "tagged",
    [
        "[EXTERN] {}",
        "***SPAM*** {}",
        "[SPAM?] [External Sender]: {}",
        "EXT: {}",
        "⚠️ [Externe E-Mail] {}",
        "*** SPAM(5.2) *** {}",
        "{{Spam?}} {}",
        "{} [EXTERNAL]",
    ],
)
def test_a_gateways_tag_is_no_part_of_the_subject(tagged):
    mail = read(subject=tagged.format("STATUS"))
    assert (mail.subject, texts(mail)) == ("STATUS", ["STATUS"])
    assert texts(read(subject=tagged.format("AW: STATUS"))) == []


def test_no_tag_at_all_hides_the_subject_that_unsubscribes():
    assert read(subject=f"[Ulkoinen] UNSUBSCRIBE {CODE}").subject == f"UNSUBSCRIBE {CODE}"


@pytest.mark.parametrize(
    ("markup", "origin"),
    [
        ("<blockquote class=webkit-indent-blockquote>{}</blockquote>", Origin.NEW),
        ("<div style='margin-left:40px'>{}</div>", Origin.NEW),
        ("<div style='border-left:4px solid red'>Ulkoinen viesti</div>{}", Origin.NEW),
        ("Mein Zug:<blockquote>{}</blockquote>", Origin.OLD),
        ("<blockquote>{}</blockquote>Zine wrote:<blockquote type=cite>a</blockquote>", Origin.OLD),
        ("<blockquote type=cite style='border-left-style: none'>{}</blockquote>", Origin.OLD),
        ("<div style='border-left:1px solid'>{}</div>", Origin.OLD),
        ("<blockquote type=cite>{}</blockquote>", Origin.QUOTED),
        ("<blockquote class=gmail_quote><blockquote>{}</blockquote></blockquote>", Origin.QUOTED),
        ("Zine wrote:<blockquote>a</blockquote>b<blockquote>{}</blockquote>", Origin.QUOTED),
        ("<blockquote>Zine wrote:<br>{}</blockquote>", Origin.QUOTED),
        (f"<blockquote>{{}}<br>{FOOTER}</blockquote>", Origin.QUOTED),
    ],
)
def test_an_indent_is_a_quote_only_if_something_says_so(markup, origin):
    assert ORDER in texts(read(html(markup.format(ORDER))), origin)


def test_a_quote_in_a_mail_that_answers_none_is_asked_about():
    assert texts(read(f"> {ORDER}", subject="Zug"), Origin.OLD) == [ORDER]
    assert texts(read(f"> {ORDER}", "In-Reply-To: <a@b>", subject="Zug"), Origin.OLD) == []
