import pytest

from pbem.games.sang.battle import Losses, March
from tests.games.sang.orders.mails import LOSSES, report

MARCH = (March(ee=7, bases=11),)


@pytest.mark.parametrize(
    "text",
    [
        "RESULT: I won\nMy losses: 24.5 EE, 9 elements\nHis losses: 42 EE, 1 sub-general",
        "Hi,\n\nwhat a game that was!\nI won. I lost 24½ EE and 9 elements, Bob lost 42 EE and a "
        "sub general.\n\nCheers, Anne",
        "Salut,\nRésultat : victoire contre Bob\nPertes subies : 24,5 EE, 9 éléments\n"
        "Pertes infligées : 42 EE, un sous-général\nA+",
        "resultat\nvainqueur = Anne\nanne: 24,5 ee; 9 elements\nmartin: 42 ee; 1 sous general",
        "J'ai battu Bob. J'ai perdu 24,5 EE et 9 éléments, il a perdu 42 EE et 1 sous-général.",
        "ERGEBNIS Runde 1\nSieg gegen Bob\nEigene Verluste: 24,5 von 80 EE, 9 Elemente\n"
        "Bobs Verluste: 42/80, 1 Untergeneral",
        "Ich habe gewonnen und 24,5 EE und 9 Elemente verloren. Bob hat 42 EE und einen "
        "Untergeneral verloren.",
        "RESULT Anne - Bob\nWinner: Anne\nEE lost: 24.5 - 42\nElements: 9 / 0\nSubs: 0 / 1",
        "RESULT\nBob gave up\n\tBob\tAnne\nEE\t42\t24,5\nElements\t0\t9\nSub-generals\t1\t0",
        "Result: Anne beat Carthage\nEE lost: Anne 24.5, Bob 42\nElements lost: Anne 9, Bob 0\n"
        "Subs: Anne 0 Bob 1",
        "RESULT\n- Winer: me\n- My losses\n  - EE: 24 1/2\n  - Elemnts: 9\n  - Baggage: -\n"
        "- Losses of Bob Matrin\n  - EE: 42\n  - Generals: 1 sub\n  - Commander: no",
        "RESULT: won\nEE lost\nAnne: 24.5\nBob: 42\nElements\nAnne: 9\nBob: 1 sub",
        "RESULT: victory\nI destroyed 42 EE and 1 sub-general and lost 24.5 EE, 9 elements",
        "RESULT\nMy losses: 24.5 EE (31%), 9 elements\nHis losses: 42 EE, sub\nResult: victory",
        "Ergebnis vom 3.1.2027: gewonnen\nich: 24,5 EE, 9 Elemente\nGegner: 42EE, 1 Sub",
        "RESULT: Bob lost to me\nAnne EE: 24.5 Elements: 9\nBob EE: 42 Subs: 1\nTel: 0123456789",
    ],
)
def test_a_report_is_read_however_it_is_put(text):
    battle = report(text).battle
    assert (battle.winner, battle.a.ee_lost, battle.b.ee_lost) == ("a", 24.5, 42)
    assert (battle.a.lost, battle.b.lost) == (Losses(elements=9), Losses(subs=1))


@pytest.mark.parametrize(
    ("line", "winner"),
    [
        ("I lost", "b"),
        ("Adversaire : Bob\nRésultat : victoire", "a"),
        ("défaite contre Bob", "b"),
        ("lost to Bob", "b"),
        ("Bob m'a battu", "b"),
        ("Victoire de Bob", "b"),
        ("Sieg für Bob", "b"),
        ("Bob hat mich geschlagen", "b"),
        ("Ich habe aufgegeben", "b"),
        ("Winner: opponent", "b"),
        ("Loser: Anne", "b"),
        ("I give up", "b"),
        ("Voici le résultat de ma partie contre Bob : victoire", "a"),
        ("draw (time ran out)", None),
        ("match nul au temps", None),
        ("Victoire sur Bob", "a"),
        ("Sieg über Carthage", "a"),
        ("Bob a perdu", "a"),
        ("Vainqueur : match nul", None),
        ("Anne - Bob: unentschieden", None),
        ("it was a draw", None),
    ],
)
def test_outcomes(line, winner):
    assert report(f"RESULT\n{line}{LOSSES}").battle.winner == winner


def test_asides_and_shorthand():
    his = report(
        "RESULT: I won\nMe: 9 EE\nHis losses: 42 EE (broken), 2x sub, he holds 1 BUA\nShips: n/a"
    ).battle.b
    assert (his.ee_lost, his.lost, his.buas) == (42, Losses(subs=2), 1)


@pytest.mark.parametrize(
    "text",
    [
        "RESULT: Bob did not turn up",
        "RÉSULTAT : mon adversaire n'est pas venu",
        "ERGEBNIS\nBob ist nicht erschienen.",
        "Winner: me, Bob absent",
    ],
)
def test_no_shows(text):
    assert report(text).absent == "b"


def test_ships_generals_areas_and_marches():
    battle = report(
        "RESULT: draw\nMe: 20 EE, 2 empty ships, 1 BUA, 1 flank march of 7 EE and 11 bases\n"
        "Bob: 30 EE, cinc, 2 baggage\nShips sunk: ally, 2 elements\nFlank marches: 9.5/12, 6/10"
    ).battle
    assert (battle.a.lost.sunk, battle.a.buas) == (("empty", "empty"), 1)
    assert battle.b.lost == Losses(commander=True, baggage=2, sunk=("element", "element", "ally"))
    assert battle.a.absent_marches == (March(ee=7, bases=11),)
    assert battle.b.absent_marches == (March(ee=6, bases=10), March(ee=9.5, bases=12))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (", 30 plaquettes", {"lost": Losses(elements=30)}),
        (", une plaquette", {"lost": Losses(elements=1)}),
        ("\nPlaquettes : 30", {"lost": Losses(elements=30)}),
        ("\nPlaquettes perdues : 30", {"lost": Losses(elements=30)}),
        (", 30 bases", {"lost": Losses(elements=30)}),
        (", 30 Basen", {"lost": Losses(elements=30)}),
        (", 30 elts", {"lost": Losses(elements=30)}),
        (", 30 éléments quelconques", {"lost": Losses(elements=30)}),
        (", 30 ordinary elements", {"lost": Losses(elements=30)}),
        (", 2 Bg", {"lost": Losses(baggage=2)}),
        ("\nBagages détruits au combat : 2", {"lost": Losses(baggage=2)}),
        (", 1 général allié tué au combat", {"lost": Losses(allies=1)}),
        (", 1 sous-général tué au combat, cinc", {"lost": Losses(subs=1, commander=True)}),
        (", 1 élément naval vide", {"lost": Losses(sunk=("empty",))}),
        (", un élément naval détruit avec un bagage", {"lost": Losses(sunk=("baggage",))}),
        (", 1 élément naval avec 1 elt transporté", {"lost": Losses(sunk=("element",))}),
        (", 2 éléments navals avec 2 Bg non débarqués", {"lost": Losses(sunk=("baggage",) * 2)}),
        (", 1 ship sunk with its baggage aboard", {"lost": Losses(sunk=("baggage",))}),
        ("\n1 BUA controlée en fin de partie", {"buas": 1}),
        ("\n1 built-up area (BUA) controlled at the end", {"buas": 1}),
        ("\n1 Mdf qui n'est pas rentrée : 7 EE, 11 plaquettes", {"absent_marches": MARCH}),
        ("\nCorps en marche de flanc : 7 EE et 11 plaquettes", {"absent_marches": MARCH}),
        ("\nFlank marches that never arrived: 7 EE 11 bases", {"absent_marches": MARCH}),
        (
            ", 30 plaquettes, une Mdf de 7 EE et 11 plaquettes",
            {"lost": Losses(elements=30), "absent_marches": MARCH},
        ),
    ],
)
def test_the_rules_own_words_are_understood(text, expected):
    opening = "RÉSULTAT : bataille indécise\nMes pertes : 24 EE\nSes pertes : 32 EE"
    assert report(opening + text).battle.b == report(opening).battle.b.model_copy(update=expected)
