import pytest

from pbem.errors import PbemError
from pbem.reading.files import Row, read_table, read_text

COLUMNS = {"email": ["E-Mail"], "boxer": ["boxeur"], "strength": ["Stärke", "force"]}
JURGEN = {"email": "uwe@example.net", "boxer": "Jürgen", "strength": "72,5"}
ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16"]


def table(text, encoding="utf-8"):
    return read_table(text.encode(encoding), COLUMNS, ["email", "boxer"])


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_notepads_text_is_read_unchanged_but_for_line_ends(encoding):
    assert read_text('a = "ä €\xa0"\r\nb = 1'.encode(encoding)) == 'a = "ä €\xa0"\nb = 1'


@pytest.mark.parametrize("encoding", [*ENCODINGS, "cp850", "mac-roman"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_spreadsheets_export_gives_the_same_rows(encoding, delimiter):
    text = 'Stall, 2027|||\r\n|||\r\n|E-MAIL|Boxeur|Stärke\r\n\r\n|uwe@example.net| Jürgen |"72,5"'
    assert table(text.replace("|", delimiter), encoding) == [Row(5, JURGEN)]


@pytest.mark.parametrize(
    "text",
    [
        "sep=|\nemail|boxer|staerke\nuwe@example.net|Ju\u0308rgen|72,5",
        'email, boxer, force\nuwe@example.net, "Jürgen" , "72,5"',
        "email;boxer;force;Ort\nuwe@example.net;Jürgen;72,5;Köln\nemail;boxer;force;Ort",
        'email;boxer;force;Notiz\nuwe@example.net;Jürgen;72,5;"zwei\nZeilen"',
        "email;boxer;force\nuwe@example.net;Jürgen;72,5;",
    ],
)
def test_other_habits_change_no_value(text):
    assert [row.values for row in table(text)] == [JURGEN]


def test_utf_16_needs_the_mark_that_notepad_and_excel_write():
    text = "email;boxer;force\nuwe@example.net;Jürgen;72,5"
    assert table("\ufeff" + text, "utf-16-be") == [Row(2, JURGEN)]
    with pytest.raises(PbemError, match="not a text file"):
        table(text, "utf-16-be")


def test_empty_values_and_columns_marked_as_the_gms_own_are_left_out():
    rows = table("email;boxer;# Ort;Bemerkung\nuwe@example.net;;Köln;zahlt bar")
    assert rows == [Row(2, {"email": "uwe@example.net"})]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("email;force\na;1", "Line 1: the header has no column 'boxer'"),
        ("uwe@example.net;Kid", "Line 1: the header has no column 'email', 'boxer'"),
        ("Stall\nemail;boxer;boxeur\na;b;c", "Line 2: there are two columns for 'boxer'"),
        ("email;boxer;strenght\na;b;1", "'strenght'. Did you mean 'strength'"),
        ("email;boxer;Kraft\na;b;1", "Line 1: unknown column 'Kraft'"),
        ("email,boxer,force\na,b,1\na,b,72,5", "Line 3: 4 cells, but the header has 3"),
        ("email,boxer,force\na,Jab, Jürgen,\na,b,", "Line 2: 4 cells"),
        ("email,boxer,force,\na,b,72,5", "Line 2: '5' is in column 4, which has no heading"),
        ('email,boxer\na,b\na,"b\nc,d', "Line 3: a quote"),
        ('email,boxer\na,"b\nc,d"', "Line 2: a quote"),
        ("PK\x03\x04", "spreadsheet"),
        ("\x00\x01\x02\x03\x04\x00", "not a text file"),
        ("\n \n", "empty"),
    ],
)
def test_a_faulty_table_is_refused_with_line_and_cause(text, message):
    with pytest.raises(PbemError, match=message):
        table(text)
