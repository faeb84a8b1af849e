import pytest

from pbem.games.boxing.orders.claims import looks_like_order
from pbem.lines import Origin
from tests.games.boxing.orders.mails import (
    JAB,
    KID,
    A,
    B,
    findings,
    game,
    orders,
    read,
    typed,
    veterans,
)

VERBS = ["tombe", "gagne", "recule", "frappe", "chancelle", "attaque", "abandonne"]


@pytest.mark.parametrize(
    "text", ["{}", "Jürgen Jab: {} = 70", "Kid 77 {}", "Meine Aufstellung: {} (70 Punkte)", "- {}"]
)
def test_a_bare_line_up_is_no_press(text):
    assert looks_like_order(text.format(typed(A)))


@pytest.mark.parametrize(
    "text", ["Wer {} boxt, hat verloren!", "Er verlor schon wieder mit {}", "Zittert!", ""]
)
def test_a_sentence_with_a_line_up_is_press(text):
    assert not looks_like_order(text.format(typed(A)))


@pytest.mark.parametrize("row", ["{A}\n", "Otto: {A}\n", "1 ", "URLAUB BIS nie\n", "wie zuletzt\n"])
def test_a_flood_gets_a_handful_of_problems(row):
    for copies in (20, 2000):
        found = findings(row * copies, game(JAB, KID))
        assert 1 <= sum(bool(finding.problem) for finding in found) <= 5


def test_old_text_is_asked_about_only_if_nothing_is_new():
    assert read("Danke!", old="{B}") == ({}, True)
    assert read("{A}", old="{B}") == ({JAB: A}, False)


def test_a_finding_knows_its_lines_and_whether_they_name_his_boxer():
    (named,) = findings("Hallo,\nJab\n{A}\nGruß")
    (unnamed,) = findings("{A}")
    assert (named.lines, named.named, unnamed.named) == ({1, 2}, True, False)


@pytest.mark.parametrize("left", ["expelled", "resigned"])
@pytest.mark.parametrize("text", ["{A}", "WIE ZULETZT", "URLAUB BIS 1.2.", "TALENT Max"])
def test_one_who_has_left_is_told_so(left, text):
    state = game()
    state.managers["uwe"].left = left
    (finding,) = findings(text, state)
    assert not finding.orders
    assert ("expelled" if left == "expelled" else "left") in finding.problem.id


def test_a_signature_is_asked_about_but_a_marked_quote_is_not():
    assert read("Danke!", old="Uwe\n{B}", below=Origin.SIGNATURE) == ({}, True)
    assert read("Danke!", old="Tel. 0211 55 50 10", below=Origin.SIGNATURE) == ({}, False)
    assert read("Danke!", old="{B}", below=Origin.QUOTED) == ({}, False)
    assert len(findings(typed(A[1:]), old="{B}")) == 1


@pytest.mark.parametrize("filler", ["In Runde 3 war er müde, 1998 auch. " * 20 + "\n", "JA\n" * 50])
def test_orders_are_found_in_a_long_mail(filler):
    text = f"{filler * 200}\nJab:\n{{A}}\n\n{filler * 200}\nKid: TAUSCHE 1 3\n{filler * 200}"
    found = findings(text, veterans(JAB, KID)[0])
    assert [order.lineup for order in orders(found)] == [A, (9, 3, 3, *B[3:])]


def test_numbers_scattered_over_prose_are_no_try():
    prose = "Kid 77 : place 4 sur 8, +19 au classement. Il est numéro 1 mondial.\n" + " ".join(
        f"GM-Boxer {n} {verb} au round {n + 2}." for n, verb in enumerate(VERBS, 1)
    )
    assert findings(prose) == []
