import pytest

from pbem.lines import Line
from pbem.parsing.greetings import greetings, is_greeting, is_sign_off, name_at_end, sign_offs


def lines(text):
    return [Line(number, line) for number, line in enumerate(text.split("|"))]


@pytest.mark.parametrize(
    "text",
    [
        "Hallo Gerd,",
        "hallo gerd",
        "Moin moin!",
        "Hallo zusammen",
        "Liebe Spielleitung,",
        "Guten Tag Herr Meier",
        "Hallo lieber Gerd",
        "Dear Gerd,",
        "Hi there :-)",
        "Bonjour à tous,",
        "Chère Anne-Marie,",
    ],
)
def test_a_greeting(text):
    assert is_greeting(text)


@pytest.mark.parametrize(
    "text",
    [
        "Viele Grüße",
        "Mit freundlichen Grüßen",
        "GRUSS WILLI",
        "Danke und Gruß, Klaus-Peter",
        "LG Uschi",
        "Sonnige Grüße von Karin und Jochen",
        "Deine Doris",
        "Gruß, dein Uwe",
        "Mach’s gut!",
        "Best regards,",
        "Cheers, Ian Smith",
        "Thanks!",
        "Bien à toi,",
        "Amitiés, Odile",
        "À bientôt",
    ],
)
def test_a_sign_off(text):
    assert is_sign_off(text)


@pytest.mark.parametrize(
    "text",
    [
        "Hallo, ich bin krank",
        "Hallo, krank",
        "Hallo?",
        "Lieber nicht",
        "LIEBER NICHT",
        "Lieber",
        "Gruß an Ilse",
        "Danke, nein",
        "Danke für nichts",
        "Best not",
        "GRUSS BITTE ANRUFEN",
        "Gruß 7",
        "Dein Fehler war das",
        "Merci de corriger",
        "Hallöle Welt",
        "Uwe",
        "",
    ],
)
def test_a_line_that_holds_more_is_neither(text):
    assert not is_greeting(text)
    assert not is_sign_off(text)


def test_only_the_first_line_greets():
    assert greetings(lines("|Gerd,|Text|Lieber Erwin")) == {1}
    assert greetings(lines("Text|Hallo Gerd")) == set()


def test_one_name_belongs_to_a_sign_off():
    assert sign_offs(lines("Text|Gruß||Uwe Meier|Irrtum")) == {1, 3}
    assert sign_offs(lines("Gruß Uwe|Irrtum")) == {0}
    assert sign_offs(lines("Gruß|Irrtum!")) == {0}


def test_a_phone_number_belongs_to_a_sign_off_above_it():
    assert sign_offs(lines("Tel. 0211 555010|Gruß Uwe|Tel. 0211 555010")) == {1, 2}


def test_a_last_line_may_look_like_a_name():
    ends = ("Anne de Vries|", "Irrtum!", "STORNO", "Doch nicht")
    assert [name_at_end(lines(f"Text|{end}")) for end in ends] == ["Anne de Vries", "", "", ""]


def test_a_name_alone_must_be_the_senders():
    assert sign_offs(lines("Scherz|uwe|gruss uwe"), "uwe".__eq__) == {1, 2}
