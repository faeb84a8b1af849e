import pytest

from pbem.document import Bullets, Paragraph, Specimen
from pbem.translation import Translator
from tests.games.boxing.orders.mails import JAB, findings, read


def test_an_illegal_line_up_is_told_every_fault_and_a_legal_one():
    (finding,) = findings("11 6 6 6 6 0 9 9 9 8 8 4.5")
    listed, _, specimen = finding.details
    assert len(listed.items) == 5  # the half, eleven, nought, four sixes and the sum
    assert read(specimen.lines[0])[0].keys() == {JAB}


@pytest.mark.parametrize("language", ["de", "en", "fr"])
@pytest.mark.parametrize(
    "text", ["0 " * 12, "6 " * 13, "{A}\n{B}", "Otto {A}", "URLAUB BIS 1.1.", "WIE ZULETZT"]
)
def test_our_prose_cannot_come_back_as_an_order(text, language):
    (finding,) = findings(text)
    prose = [finding.problem]
    for block in finding.details:
        assert isinstance(block, Paragraph | Bullets | Specimen)
        prose += [block.text] if isinstance(block, Paragraph) else getattr(block, "items", [])
    assert not any(f.orders for f in findings("\n".join(map(Translator(language), prose))))
