import base64

import pytest

from pbem.lines import Origin
from pbem.reading import read_mail
from pbem.reading.mail import Obstacle
from tests.reading.mails import ORDER, html, multipart, part, raw, read, texts


@pytest.mark.parametrize("line", ["no header", "X-Spaced : 1", "X-Return: a\rb", "X-Umlaut-ü: 1"])
def test_a_malformed_header_hides_none_of_those_below_it(line):
    mail = read(ORDER, "Received: by mx.example.org", line)
    assert (mail.sender, texts(mail)) == ("uwe@example.net", [ORDER])


@pytest.mark.parametrize("end", [b"\r\n", b"\r", b"\r\r\n"])
def test_any_line_ends_give_the_same_parts(end):
    mail = raw(multipart("mixed", part(ORDER, transfer="base64")))
    assert texts(read_mail(mail.replace(b"\n", end))) == [ORDER]


@pytest.mark.parametrize("name", ["base64", "BASE64 ", '"base64"', "base64 (by a gateway)"])
def test_base64_is_read_to_its_end_even_if_every_line_is_padded(name):
    lines = base64.encodebytes(b"8 5 4 8") + base64.encodebytes(b" 10 3")
    assert texts(read(f"Content-Transfer-Encoding: {name}\n\n".encode() + lines)) == [
        "8 5 4 8 10 3"
    ]


def test_an_attached_mail_is_opened_even_in_base64():
    mail = read(multipart("mixed", part(raw(ORDER), "message/rfc822", transfer="base64")))
    assert texts(mail, Origin.OLD) == [ORDER]


@pytest.mark.parametrize(
    ("name", "obstacles"),
    [
        ("name*0*=utf-8''Z%C3%BCge; name*1=.pdf", (Obstacle.DOCUMENT,)),
        ("name*=idna''Z%FCge.pdf", ()),
        ('name="=?utf-8?q?Z=C3=BCge=2Epdf?="', (Obstacle.DOCUMENT,)),
        ("name*=a; name*0=b", ()),
        ('name="=?utf-8?b?a?="', ()),
    ],
)
def test_an_encoded_file_name_is_read_and_a_broken_one_is_ignored(name, obstacles):
    assert read(part("x", f"application/octet-stream; {name}")).obstacles == obstacles


@pytest.mark.parametrize(
    ("body", "obstacle"),
    [
        (b"Content-Type: message/rfc822\n\n" * 2000, Obstacle.TOO_DEEP),
        (part(b"\n" * 600_001, "image/png"), Obstacle.TOO_MUCH_TEXT),
        (part("a\n" * 250_001), Obstacle.TOO_MUCH_TEXT),
        (html("<a " + "x " * 5001 + ">"), Obstacle.TOO_MUCH_TEXT),
    ],
    ids=["attached mails", "lines", "lines of text", "attributes"],
)
def test_what_would_exhaust_a_parser_is_refused(body, obstacle):
    mail = read(body)
    assert (mail.sender, mail.obstacles) == ("uwe@example.net", (obstacle,))
