import pytest

from tests.reading.mails import ORDER, part, read, texts


@pytest.mark.parametrize(
    ("encoding", "declared"),
    [
        ("utf-8", "iso-8859-1"),
        ("utf-8-sig", "us-ascii"),
        ("cp1252", "utf-8"),
        ("cp1252", "latin1"),
        ("cp1252", "punycode"),
        ("iso-8859-15", "ISO8859_15"),
        ("cp1250", "windows-1250"),
        ("utf-16-be", "utf-16be"),
    ],
)
def test_text_is_read_whatever_its_charset_claims(encoding, declared):
    body = part("Jürgen 5 €".encode(encoding), f"text/plain; charset={declared}", transfer="base64")
    assert texts(read(body)) == ["Jürgen 5 €"]


def test_text_is_composed_and_loses_invisible_signs():
    assert texts(read("Ju\u0308rgen\u00a01\u200b0\u202f5\x1b\u202e\x85")) == ["Jürgen 10 5…"]


@pytest.mark.parametrize("text", ["ü€§", "£€¥", "½ × ½ °§", "!!!??? ***ü*** $$$"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_short_text_full_of_signs_needs_no_declared_charset(text, encoding):
    assert texts(read(part(text.encode(encoding), "text/plain", transfer="base64"))) == [text]


@pytest.mark.parametrize("encoding", ["iso-2022-jp", "utf-8"])
def test_a_seven_bit_charset_is_believed_only_for_seven_bit_text(encoding):
    text = f"送信 {ORDER} " * 20 + "."
    assert texts(read(part(text.encode(encoding), "text/plain; charset=iso-2022-jp"))) == [text]


def test_a_footer_in_another_charset_spoils_no_number():
    assert texts(read(part(f"Jürgen\n{ORDER}\n".encode() + b"Gr\xfc\xdfe \x81")))[1] == ORDER
