import pytest

from pbem.lines import Origin
from pbem.reading import read_mail
from pbem.reading.mail import (
    MAX_DEPTH,
    MAX_MAIL_BYTES,
    MAX_PARTS,
    MAX_TAGS,
    MAX_TEXT_BYTES,
    Obstacle,
)
from tests.reading.mails import CODE, ORDER, attachment, html, multipart, part, raw, read, texts

PICTURE = part(b"\x89PNG\r\n", "image/png", "Content-ID: <one@example.net>", transfer="base64")
IMG = '<img src="cid:one@example.net">'


def test_flowed_lines_join_within_one_quote_depth():
    body = part("8 1 \n0 5\n> 2  \n> 7 \n4\n-- \nUwe", "text/plain; format=Flowed; delsp=yes")
    mail = read(body)
    assert (texts(mail), texts(mail, Origin.QUOTED)[1:]) == (["8 10 5", "4"], ["2 7"])


def test_an_empty_html_part_gives_way_to_the_plain_one():
    assert texts(read(multipart("alternative", part(ORDER), html("<p>&nbsp;</p>")))) == [ORDER]


@pytest.mark.parametrize("name", ["zug.txt", "zug", "zug.CSV", "zug.dat"])
def test_a_text_attachment_is_a_part_of_its_own(name):
    mail = read(multipart("mixed", part("-- \nUwe"), attachment(ORDER, name)))
    assert (mail.lines[-1].part, texts(mail), mail.obstacles) == (2, [ORDER], ())


def test_the_attachments_of_a_forward_are_old():
    mail = read(multipart("mixed", part(""), attachment(ORDER, "zug.txt")), subject="WG: Zug")
    assert texts(mail, Origin.OLD) == [ORDER]


def test_missing_boundaries_lose_no_text():
    assert texts(read(part(ORDER, "multipart/mixed; boundary=x"))) == [ORDER]
    assert texts(read(part(f"--x\n\n{ORDER}", "multipart/mixed; boundary=x"))) == [ORDER]


@pytest.mark.parametrize(
    ("body", "obstacles"),
    [
        (attachment(b"PK\x03\x04", "zug.csv"), [Obstacle.DOCUMENT]),
        (attachment(bytes(range(256)), "zug"), [Obstacle.DOCUMENT]),
        (attachment(b"x", "WINMAIL.DAT"), [Obstacle.WINMAIL]),
        (part("Hallo\n-----BEGIN PGP MESSAGE-----\nhQEM"), [Obstacle.ENCRYPTED]),
        (multipart("encrypted", part("Version: 1"), part("hQEM")), [Obstacle.ENCRYPTED]),
        (multipart("related", html(f"Mein Zug:<br>{IMG}<br>Gruß"), PICTURE), [Obstacle.PICTURE]),
        (html(f'<img src="data:image/png;base64,{"A" * MAX_TEXT_BYTES}">'), [Obstacle.PICTURE]),
        (multipart("related", html(f"Viele Grüße<br>Uwe<br>{IMG}"), PICTURE), []),
        (multipart("related", html(f"Ja<blockquote>{IMG}</blockquote>"), PICTURE), []),
        (attachment(b"\x30\x82\x00", "smime.p7s"), []),
        (attachment("BEGIN:VCARD", "uwe.vcf", "text/x-vcard"), []),
    ],
    ids=range(11),
)
def test_what_cannot_be_read_is_named_but_decoration_is_not(body, obstacles):
    assert list(read(body).obstacles) == obstacles


def test_attachments_that_gave_no_lines_are_named_but_decoration_is_not():
    mail = read(
        multipart(
            "mixed",
            html(f"<img src='data:image/gif;base64,AAAA'><br>Gruß<br>{IMG}"),
            PICTURE,
            attachment(ORDER, "zug.txt"),
            attachment(b"%PDF-", "Züge.PDF"),
            attachment("\n", "leer.txt"),
            part(b"ID3", "audio/mpeg"),
            attachment(b"\x89PNG", "Foto.png"),
            attachment(b"\x89PNG", "logo.png"),
            attachment("x", "signature.asc"),
            attachment("x", "smime.p7s"),
            attachment("BEGIN:VCARD", "uwe.vcf"),
        )
    )
    assert mail.unread_files == ("Züge.PDF", "leer.txt", "audio/mpeg", "image/gif", "Foto.png")


def nested(levels):
    return multipart("mixed", nested(levels - 1)) if levels else part(ORDER)


def many(count):
    return multipart("mixed", *[part(ORDER)] * count)


def long(size):
    return multipart("mixed", part(ORDER), part("x" * (size - len(ORDER))))


def large(size):
    start = multipart("mixed", part(ORDER))
    return start + b" " * (size - len(raw(start, f"In-Reply-To: <{CODE}@example.org>")))


def tagged(count):
    return html(ORDER + "<br>" * count)


@pytest.mark.parametrize(
    ("build", "limit", "obstacle"),
    [
        (nested, MAX_DEPTH, Obstacle.TOO_DEEP),
        (many, MAX_PARTS, Obstacle.TOO_MANY_PARTS),
        (long, MAX_TEXT_BYTES, Obstacle.TOO_MUCH_TEXT),
        (tagged, MAX_TAGS, Obstacle.TOO_MUCH_TEXT),
        (large, MAX_MAIL_BYTES, Obstacle.TOO_LARGE),
    ],
)
def test_mail_is_read_up_to_each_limit_and_only_its_headers_beyond(build, limit, obstacle):
    at, over = (read(build(n), f"In-Reply-To: <{CODE}@example.org>") for n in (limit, limit + 1))
    assert (at.obstacles, texts(at)[0]) == ((), ORDER)
    assert (over.obstacles, texts(over)) == ((obstacle,), [])
    assert (over.sender, over.codes) == ("uwe@example.net", (CODE,))


def test_headers_alone_are_read():
    mail = read_mail(b"From: uwe@example.net\r\nSubject: STATUS\r\n")
    assert (mail.sender, texts(mail), mail.obstacles) == ("uwe@example.net", ["STATUS"], ())


def test_a_quote_that_only_the_plain_text_marks_is_one_in_the_html_too():
    plain = part(f"> Hello\n> {ORDER}\n\nHello\nThanks")
    page = html(f"<div class=unknown>Hello<br><b>{ORDER}</b></div>Hello<br>Thanks")
    mail = read(multipart("alternative", plain, page))
    assert (texts(mail), texts(mail, Origin.QUOTED)[1:]) == (["Hello", "Hello", "Thanks"], [ORDER])


def test_ordinary_html_is_read_almost_up_to_the_limit_on_text():
    chat = "We trained hard all week, and he looks better than he ever did."
    line = f'<div style="color:#222"><b>{chat}</b></div>'
    mail = read(html(ORDER + line * (900_000 // len(line))))
    assert (mail.obstacles, texts(mail)[0]) == ((), ORDER)
