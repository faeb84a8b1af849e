import pytest

from tests.games.boxing.orders.mails import JAB, KID, A, B, findings, game, orders, read, typed


def rows(pattern):
    pairs = enumerate(zip(A, B, strict=True), 1)
    return "\n".join(pattern.format(n=n, a=a, b=b) for n, (a, b) in pairs)


@pytest.mark.parametrize(
    "text",
    [
        "Jab: {A}\nKid: {B}",
        "jurgen {A}\nkid77 {B}",
        "JUERGEN JAB\n{A}\nKid 77\n{B}",
        "Jab, Jürgen: {A}\nKidd 77: {B}",
        "Jürgne: {A}, Kid 77: {B}",
        "1. Jab (70): {A}\n2. Kid 77 (70): {B}",
        "Boxer 1: Jab\nStärke: 70\nAufstellung: {A}\n\nBoxer 2: Kid 77\nAufstellung: {B}",
        "{A} (Jab)\n{B} (Kid 77)",
        "{A} - Jab\n{B} - Kid 77",
        "{A}\nJürgen Jab\n\n{B}\nKid 77",
        "{A}\nJürgen Jab\n{B}\nKid 77",
        "{A} für Jab, {B} für Kid",
        "Ich nehme {A} für Jab und {B} für Kid 77.",
        "Für Jab nehme ich {A} und für Kid 77 {B}.",
        "Jab boxt {A}. Kid soll es mit {B} versuchen.",
        "Hier die Zahlen für Jab.\n\n{A}\n\nUnd Kid macht diesmal das:\n{B}",
        "Jab\nDiesmal ganz offensiv.\n{A}\n\nKid 77\nEher ruhig.\n{B}",
        "Jab: {A} (damit schlägt er Kid)\nKid: {B}",
        "Jab gegen Otto Ohnmacht: {A}\nKid 77: {B}",
        "Jab:\n8 5 4 8 10 3\n5 7 6 4 6 4\nKid 77:\n3 3 9 7 7 8\n3 6 9 1 5 9",
        "Runde\tJürgen Jab\tKid 77\n" + rows("{n}\t{a}\t{b}") + "\nSumme\t70\t70",
        "Runde;Kid 77;Jab\nStärke;70;70\n" + rows("Runde {n};{b};{a}"),
        "| Jab | Kid 77 |\n|---|---|\n" + rows("| {a} | {b} |") + "\n| 70 | 70 |",
        rows("Runde {n}: Jab {a}, Kid 77 {b}"),
        f"Boxer\t{typed(range(1, 13), chr(9))}\nJab\t{typed(A, chr(9))}\nKid 77\t{{B}}",
        "Jab\n" + rows("{n}. {a}") + "\nKid 77\n" + rows("{n}. {b}"),
        "Jab:\n1-6: 8 5 4 8 10 3\n7-12: 5 7 6 4 6 4\nKid:\n1-6: 3 3 9 7 7 8\n7-12: 3 6 9 1 5 9",
        "Jab (Meister):\n" + rows("Runde {n}: {a}") + "\nKid (Debüt):\n" + rows("Runde {n}: {b}"),
        rows("Jürgen Jab;{n};{a}") + "\n" + rows("Kid 77;{n};{b}"),
        "Jetzt greife ich an.\nJürgen Jab\n{A}\nKid 77\n{B}",
        "Jab - der Held aus Köln\n{A}\n\nKid verteidigt\n{B}",
    ],
)
def test_each_line_up_finds_its_boxer(text):
    assert read(text, JAB, KID) == ({JAB: A, KID: B}, False)


@pytest.mark.parametrize(
    "text",
    [
        "{A}",
        "{A}\n{B}",
        "Jab war letztes Mal müde.\n\n{A}",
        "Hallo Jürgen,\n{A}",
        "Jab bleibt so, der andere boxt {A}",
        "Jab oder Kid: {A}",
        "Jab pausiert\n{A}",
        "Jab\nKid 77\n{A}\n{B}",
        "Jab und Kid:\n{A}\n{B}",
        "Jab: {A} (Kid)",
        "Jab: {A}\noder doch lieber\n{B}",
        "Jab 8 5 4 8 10 3, Kid 5 7 6 4 6 4",
        rows("{n}\t{a}\t{b}"),
        "Jab\n" + rows("{n}\t{a}\t{b}"),
    ],
)
def test_an_unclear_owner_is_asked_for(text):
    assert read(text, JAB, KID) == ({}, True)


@pytest.mark.parametrize(
    "text",
    ["Jab: {A}\nKid: umgekehrt", "Jab: {A}\n{B}", "Jab: {A}\nKid: 3 3 9 7", "Jab {A}\nOtto {B}"],
)
def test_what_is_clear_counts_beside_a_question(text):
    assert read(text, JAB, KID) == ({JAB: A}, True)


@pytest.mark.parametrize("text", ["Für beide: {A}", "Jab und Kid 77: {A}"])
def test_one_line_up_may_serve_several(text):
    assert read(text, JAB, KID) == ({JAB: A, KID: A}, False)


@pytest.mark.parametrize(
    "text",
    [
        "Otto Ohnmacht: {A}",
        "Ohnmacht\n{A}",
        "{A} (Otto Ohnmacht)",
        "Für Otto Ohnmacht nehme ich {A}",
        "Otto Ohnmacht boxt {A}",
        "Otto Ohnmacht soll {A} nehmen",
        "Jürgen Ohnmacht: {A}",
        "Rocky Balboa: {A}",
    ],
)
def test_another_boxers_name_gets_a_question(text):
    assert read(text) == ({}, True)


@pytest.mark.parametrize(
    "text",
    [
        "Otto Ohnmacht kann sich warm anziehen!\n{A}",
        "Damit schlage ich Otto Ohnmacht: {A}",
        "Gegen Otto Ohnmacht: {A}",
        "vs Otto Ohnmacht: {A}",
        "{A} - damit hat Otto keine Chance",
        "Hallo Otto,\n{A}\nGruß Otto",
        "Die Ausgabe war der Hammer\n{A}",
        "Glückwunsch an Otto Ohnmacht zur guten Taktik.\n\n{A}",
    ],
)
def test_a_rival_in_chat_blocks_nothing(text):
    assert read(text) == ({JAB: A}, False)


def test_a_first_name_that_fits_two_is_asked_about():
    assert read("Jürgen: {A}", JAB, "Jürgen Haken") == ({}, True)
    assert read("Haken, Jürgen: {A}", JAB, "Jürgen Haken") == ({"Jürgen Haken": A}, False)


def test_a_small_number_in_a_name_is_no_round():
    boxers = ("Rocky 1", "Rocky 2", "4 Fäuste")
    assert read("Rocky 2 {A}\n4 Fäuste {B}", *boxers) == ({"Rocky 2": A, "4 Fäuste": B}, False)
    assert read("Rocky 2 " + typed(A[1:]), *boxers) == ({}, True)


def test_the_subject_may_hold_the_name_or_the_numbers():
    assert read("Hallo,\n\n{A}", JAB, KID, subject="Aufstellung Kid 77") == ({KID: A}, False)
    assert read("Gruß, Uwe", JAB, KID, subject="Jab {A}") == ({JAB: A}, False)
    assert read("{B}", subject="{A}") == ({}, True)


def test_a_resting_professional_needs_his_name():
    state = game(JAB, KID)
    jab, kid = state.managers["uwe"].boxers
    kid.career = "pro"
    assert [order.boxer for order in orders(findings("{A}\nKid: {B}", state))] == [jab.id, kid.id]
    kid.career = "retired"
    assert [bool(finding.problem) for finding in findings("Kid: {B}", state)] == [True]
