import textwrap

import pytest

from pbem.lines import Line
from pbem.parsing.unwrapping import adjacent, is_long, may_be_wrapped, unwrapped

PROSE = "Jürgen Jab has trained all winter, and he says that nobody will stop him now. " * 3
FULL = "x" * 60


@pytest.mark.parametrize("width", [72, 76, 80])
def test_wrapped_prose_is_joined_again(width):
    assert unwrapped(textwrap.fill(PROSE, width)) == PROSE.strip()


@pytest.mark.parametrize("text", ["Roses are red,\nviolets", f"{FULL}\n- item", f"{FULL}\n\nnext"])
def test_verses_lists_and_paragraphs_keep_their_breaks(text):
    assert unwrapped(text) == text


def test_lines_are_adjacent_only_within_one_part():
    assert adjacent(Line(1, "a"), Line(2, "b"))
    assert not adjacent(Line(1, "a"), Line(3, "b"))
    assert not adjacent(Line(1, "a"), Line(2, "b", part=2))


def test_a_subject_is_never_taken_for_wrapped():
    assert is_long(Line(1, FULL))
    assert not is_long(Line(1, FULL[1:]))
    assert not is_long(Line(0, FULL, part=0))


@pytest.mark.parametrize(
    ("below", "wrapped"),
    [("generals fell", True), ("a general", False), ("- generals", False), ("  generals", False)],
)
def test_a_line_may_be_wrapped_if_the_next_word_had_no_room(below, wrapped):
    assert may_be_wrapped(Line(1, "x" * 50), Line(2, below)) == wrapped
