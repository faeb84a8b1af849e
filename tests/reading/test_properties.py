import contextlib
import random
import textwrap
import unicodedata
from html import escape

import pytest

from pbem.errors import PbemError
from pbem.reading import read_mail
from pbem.reading.files import read_table
from tests.reading.mails import CODE, FIXTURES, ZINE, multipart, part, raw, texts

OPENINGS = [
    "Am 08.01.27 um 14:11 schrieb Spielblättchen:",
    f"Le ven. 8 janv. 2027 à 14:11, {ZINE} a écrit\xa0:",
    "On Fri, Jan 8, 2027 at 2:11 PM Spielblättchen <\nspiel@example.org> wrote:",
    f"Dne 8.1.2027 v 14:11 {ZINE} napsal(a):",
    f"Von: {ZINE}\nGesendet: Freitag, 8. Januar 2027 14:11\nAn: Uwe\nBetreff: Ausgabe 12",
    f"-----Original Message-----\nFrom: {ZINE}\nSent: Friday\nSubject: Issue 12",
    f"Saatja: {ZINE}\nSaadetud: 8. jaanuar 2027 14:11\nAdressaat: Uwe\nTeema: Ausgabe 12",
]
SPLINTERS = [
    *(b"\n", b"\r", b"\n\n", b"\0", b"\xff\xfe", b"--", b"<", b">", b'"', b"(", b"=?", b"?=", b";"),
    *(b"=?utf-7?q?+2AA-?=", b"&#xD800;", b"<td>", b"</div>", b"<ol start=\xd9\xa3><li>", b"\\"),
    b"\nContent-Type: message/rfc822\n\n",
    b"\nContent-Type: application/pkcs7-mime\n",
    b"\nContent-Transfer-Encoding: base64\n",
    b"\nX-Failed-Recipients:\n",
    b"\nAuthentication-Results: mx.example.org; dmarc=",
]


def lineup(dice):
    return " ".join(str(dice.randint(1, 10)) for _ in range(12))


def encoded(dice, text, subtype):
    charset = dice.choice(["utf-8", "utf-8-sig", "cp1252", "utf-16"])
    if charset != "cp1252" and dice.random() < 0.3:
        text = unicodedata.normalize("NFD", text)
    data = text.replace("\n", dice.choice(["\n", "\r\n"])).encode(charset)
    transfers = ["base64"] if charset == "utf-16" else ["8bit", "base64", "quoted-printable"]
    claim = dice.choice([charset, "us-ascii", "iso-8859-1", "utf8", "unknown"])
    return part(data, f"text/{subtype}; charset={claim}", transfer=dice.choice(transfers))


def as_html(dice, text):
    form = dice.choice(["{}<br>", "<div>{}</div>", "<p class=MsoNormal>{}</p>", "<p>{}</p>"])
    return "".join(form.format(escape(line) or "&nbsp;") for line in text.split("\n"))


def reply(dice, above, earlier, below, *, marked):
    """A reply in a random program's style and encoding."""
    quote = textwrap.indent(earlier, dice.choice(["> ", ">", ">> ", " > "])) if marked else earlier
    plain = encoded(dice, f"{above}\n{quote}\n{below}", "plain")
    inner = as_html(dice, earlier)
    inner = f'<blockquote type="cite">{inner}</blockquote>' if marked else inner
    above = as_html(dice, above.replace("<\n", "<"))
    rich = encoded(dice, above + inner + as_html(dice, below), "html")
    return raw(dice.choice([plain, rich, multipart("alternative", plain, rich)]))


def test_new_text_is_read_back_and_earlier_text_never_is():
    dice = random.Random(1)
    for _ in range(600):
        order, earlier = f"Jürgen Jab: {lineup(dice)}", f"Bisher:\nJürgen Jab: {lineup(dice)}"
        opening, marked = dice.choice(OPENINGS) + dice.choice(["", "\n"]), dice.random() < 0.5
        if marked and dice.random() < 0.5:
            mail = reply(dice, opening, earlier, order, marked=True)
        else:
            mail = reply(dice, f"{order}\n{opening}", earlier, "", marked=marked)
        assert texts(read_mail(mail)) == [order]


@pytest.mark.parametrize("width", [30, 40, 50, 60, 72])
def test_our_print_sent_back_has_no_new_numbers_however_it_is_wrapped(width):
    dice = random.Random(width)
    for _ in range(100):
        name = " ".join(dice.choices(["Jürgen", "Jab", "der", "Dampfhammer"], k=dice.randint(1, 3)))
        ours = [
            "Danke, dein Zug ist angekommen. Bis zum ZAT gilt diese Aufstellung:",
            f"¦ {name}: {lineup(dice)}",
            f"Rocky   ¦  {lineup(dice).replace(' ', '  ')}",
            "",
            f"¦ [pbem] {CODE}",
        ]
        wrapped = "\n".join(textwrap.fill(line, width) for line in ours)
        rich = encoded(dice, dice.choice([f"<pre>{wrapped}</pre>", as_html(dice, wrapped)]), "html")
        mail = read_mail(raw(dice.choice([encoded(dice, wrapped, "plain"), rich])))
        assert not [text for text in texts(mail) if any(sign.isdigit() for sign in text)]
        assert mail.codes == (CODE,)


def mutated(dice, data):
    data = bytearray(data)
    for _ in range(dice.randint(1, 8)):
        at = dice.randrange(len(data) + 1)
        splinter = dice.choice([*SPLINTERS, dice.randbytes(4), b""]) * dice.choice([1, 1, 1, 40])
        data[at : at + dice.choice([0, 0, 1, 20])] = splinter
    return bytes(data)


def test_any_bytes_give_clean_lines():
    dice = random.Random(2)
    samples = [b"", *(path.read_bytes() for path in sorted(FIXTURES.rglob("*.eml")))]
    for sample in samples * 6:
        mail = read_mail(mutated(dice, sample), auth_server="mx.example.org")
        numbers = [line.number for line in mail.lines]
        assert numbers == sorted(set(numbers))
        for text in (mail.subject, mail.sender_name, *(line.text for line in mail.lines)):
            assert unicodedata.is_normalized("NFC", text)
            assert not {unicodedata.category(sign) for sign in text if sign != "\t"} & {"Cc", "Cs"}


def test_any_bytes_give_a_tables_rows_or_a_message():
    dice = random.Random(3)
    sample = 'sep=;\nemail;name\nuwe@example.net;"Müller; Uwe"\notto@example.com;Otto\n'.encode()
    rows = []
    for _ in range(1000):
        with contextlib.suppress(PbemError):
            rows += read_table(mutated(dice, sample), {"email": [], "name": []}, ["email"])
    assert rows
    assert all(value == value.strip() != "" for row in rows for value in row.values.values())
