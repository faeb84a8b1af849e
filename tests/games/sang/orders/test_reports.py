import textwrap
from random import Random

import pytest

from pbem.games.sang.battle import Losses, March
from pbem.games.sang.letters import manual
from pbem.games.sang.settings import Terms
from pbem.lines import Line, Origin
from pbem.text import LANGUAGES
from pbem.translation import Translator
from tests.games.sang.field import WON, Field, reasons

LOSSES = "\nMy losses: 24 EE\nHis losses: 30 EE"


def report(text, player="Anne"):
    [finding] = Field.duel().read(player, text)
    assert finding.orders, reasons(finding)
    return finding.orders["report"].report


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


@pytest.mark.parametrize(
    "text",
    [
        "RESULT: I won. I lost 24 EE and 18 elements, Bob lost 42 EE, 30 elements, 2 subs and 2 "
        "ships with baggage, and I hold 1 BUA.",
        "Nous avons joué samedi dernier au club. J'ai battu Bob. Mes pertes : 24 EE, 18 éléments "
        "et 2 bagages. Ses pertes : 42 EE, 30 éléments et son général en chef.",
        "ERGEBNIS: Ich habe gegen Bob gewonnen und 24,5 EE und 9 Elemente verloren. Bob hat 42 EE, "
        "30 Elemente, 2 Tross und einen Untergeneral verloren.",
    ],
)
def test_a_report_is_the_same_wherever_the_mail_program_wraps_it(text):
    wrapped = {textwrap.fill(text, width) for width in range(60, 81)}
    assert set(map(report, wrapped)) == {report(text)}


@pytest.mark.parametrize("below", ["bob 42 EE", "pertes de Bob : 42 EE", "42 EE for Bob"])
def test_a_line_that_happens_to_be_full_does_not_run_on(below):
    full = "me: 24 EE, 18 elements, 2 baggage, 1 sub-general, 1 allied general"
    battle = report(f"RESULT: draw\n{full}\n{below}").battle
    assert battle.a.lost == Losses(elements=18, baggage=2, subs=1, allies=1)
    assert (battle.b.ee_lost, battle.b.lost) == (42, Losses())


def test_asides_and_shorthand():
    his = report(
        "RESULT: I won\nMe: 9 EE\nHis losses: 42 EE (broken), 2x sub, he holds 1 BUA\nShips: n/a"
    ).battle.b
    assert (his.ee_lost, his.lost, his.buas) == (42, Losses(subs=2), 1)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Einspruch! Es war ein Remis", "Es war ein Remis"),
        ("Je conteste ce rapport.", ""),
        ("I challenge this report: he miscounted", "he miscounted"),
        ("CHALLENGE\nHe miscounted\nmy elephants.\n\nCheers", "He miscounted my elephants."),
        ("CHALLENGE: no\nKid 77: 8 5 4 8 10 3 5 7 6 4 6", "no"),
    ],
)
def test_a_challenge_and_its_reason(text, reason):
    field = Field.duel()
    field.send("Bob Martin", WON)
    [finding] = field.read("Anne", text)
    assert finding.orders["challenge"].reason == reason


def test_agreeing_may_be_polite_but_has_no_reservations():
    field = Field.duel()
    field.send("Bob Martin", WON)
    assert field.read("Anne", "D'accord, merci !")[0].orders
    assert field.read("Anne", "Agreed, but only just") == []


def test_more_elements_than_their_ee_explain_are_pointed_out_to_both():
    field = Field.duel()
    order = field.send("Anne", WON.replace("24 EE", "2 EE"))[0].orders["report"]
    [copy] = field.game.notices(field.round, "Anne", order)
    for blocks in (field.game.describe(field.round, "Anne", order), copy.body):
        said = [Translator()(block.text) for block in blocks if block.kind == "paragraph"]
        assert "Please check: Anne lost very many elements for so few EE." in said


def test_a_correction_in_the_quote_is_noticed_but_not_his_own_quoted_report():
    def quoted(ee):
        form = f"RESULT against Bob\nWinner: me\nMY ARMY\nEE lost: {ee}\nHIS ARMY\nEE lost: 42"
        return form, [Line(n, text, Origin.QUOTED) for n, text in enumerate(form.split("\n"))]

    field = Field.duel()
    field.send("Anne", quoted(24)[0])
    assert not field.game.misplaced(field.round, "Anne", quoted(24)[1])
    assert field.game.misplaced(field.round, "Anne", quoted(20)[1])


def test_both_players_telling_the_same_battle_give_one_report():
    assert report(WON) == report(
        "Défaite\nMes pertes : 42 EE, 30 éléments\nAnne : 24 EE, 20 éléments", "Bob Martin"
    )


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
    ("text", "reason"),
    [
        ("RESULT: I won\nMy losses: 10 EE\nHis losses: 81 EE", "cannot have lost 81 EE out of 80"),
        ("RESULT: I won\nMy losses: 40 EE\nHis losses: 41 EE", "an army breaks at half"),
        (f"{WON}, 5 sub-generals", "cannot have lost 5"),
        (f"{WON}, cinc\nShips: cinc", "Commander-in-chief"),
        (f"RESULT: I beat Carl{LOSSES}", "not paired"),
        (f"RESULT round 2: I won{LOSSES}", "not paired"),
        (f"RESULT against Zorro: I won{LOSSES}", "not clear"),
        (f"RESULT: I nearly won{LOSSES}", "not clear"),
        (f"RESULT: je n'ai pas gagné{LOSSES}", "not clear"),
        (f"RESULT: battu par Bob{LOSSES}", "not clear"),
        (f"RESULT: I won?{LOSSES}", "not clear"),
        ("RESULT against Bob: absent", "not clear"),
        ("RESULT\nAnne: 24 EE\nBob: 30 EE\nVictory", "not clear"),
        (f"{WON}\nOops, actually it was a draw", "not clear"),
        (f"{WON}\nI also burnt his baggage", "not clear"),
        (f"{WON}\nElephants: 2", "not clear"),
        (f"{WON}, 1 general", "by rank"),
        (f"{WON}, five generals", "two to four generals"),
        (f"{WON}, 2 ships", "by its cargo"),
        (f"{WON}, 1 BUA", "who holds"),
        (f"{WON}, about 3 baggage", "not clear"),
        (f"{WON}, -3 baggage", "not clear"),
        (f"{WON}, 2.5 baggage", "whole numbers"),
        ("RESULT: I won\nMy losses: 30%\nHis losses: 50%", "not in percent"),
        ("RESULT: I won\nEE lost: 24 / 42", "whose army"),
        (f"{WON}\nThe Punic horde:\n2 baggage", "whose army"),
        (f"RESULT: I won{LOSSES}\nBob: 9 elements destroyed", "whose army"),
        ("RESULT: draw\nBob lost 30 EE. Anne lost 24 EE and her cinc", "whose army"),
        (f"RESULT{LOSSES}", "who won"),
        (f"RESULT: I won, Bob won{LOSSES}", "more than one outcome"),
        ("RESULT: I won\nMy losses: 24 EE", "how many EE Bob Martin lost"),
        (f"{WON}\nMy losses: 25 EE", "two different figures"),
        ("RESULT: I won\nMy losses: 24 of 72 EE\nHis losses: 42 EE", "entered with 80 EE"),
        (f"{WON}\n\nRESULT: draw{LOSSES}", "two different reports"),
        ("Bob did not turn up", "use the form"),
    ],
)
def test_what_is_impossible_or_doubtful_is_refused_with_the_reason(text, reason):
    [finding] = Field.duel().read("Anne", text)
    assert not finding.orders
    assert finding.tried
    assert reason in reasons(finding)


@pytest.mark.parametrize(
    "text",
    [
        "I won!",
        "Results like that make me weep.",
        "We play on 3 March at 7, I hope to win.",
        "Challenge accepted, Bob!",
        "Mon général est en pleine forme.",
        "Kid 77: 8 5 4 8 10 3 5 7 6 4 6 4",
        "Army: Huns\nSize in EE: 80\nGenerals in all: 3\nAllied generals: 1",
        "Agreed",
    ],
)
def test_chat_is_neither_order_nor_error(text):
    assert Field.duel().read("Anne", text) == []


def blank_form(language, opponent="Bob Martin"):
    return list(map(Translator(language), manual.form_lines(opponent, Terms(flank_marches=True))))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_blank_form_orders_nothing(language):
    assert Field.duel().read("Anne", "\n".join(blank_form(language))) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_examples_in_our_help_are_understood(language):
    field = Field.duel()
    examples = [block.lines for block in manual.commands() if block.kind == "specimen"]
    field.send("Bob Martin", WON)
    slots = [
        slot
        for lines in examples
        for finding in field.read("Anne", "\n".join(map(Translator(language), lines)))
        for slot in finding.orders
    ]
    assert slots == ["report", "report", "challenge", "report"]


WORDS = {
    "en": "me opponent draw cinc sub ally empty baggage none",
    "de": "ich Gegner Remis Feldherr Untergeneral Verbündeter leer Tross keine",
    "fr": "moi adversaire nul chef sous-général allié vide bagage aucun",
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_any_battle_is_read_back_from_the_filled_form(language):
    chance = Random(6)
    *winners, cinc, sub, ally, empty, baggage, none = WORDS[language].split()
    for _ in range(60):
        ending = chance.randrange(3)
        values, expected = ["", winners[ending]], []
        for _side in "ab":
            ee, (elements, bags, buas) = chance.randrange(80) / 2, chance.choices(range(4), k=3)
            dead = [rank for rank in (cinc, sub, sub, ally) if chance.random() < 0.3]
            ships = chance.choices([baggage, empty], k=chance.randrange(3))
            marches = chance.choice([(), (March(ee=7.5, bases=11),)])
            answers = [elements, ", ".join(dead), bags, ", ".join(ships), buas]
            answers.append("7,5, 11" if marches else 0)
            values += ["", f"{ee:g}".replace(".", chance.choice(".,"))]
            values += [answer or chance.choice(["", "0", "-", none]) for answer in answers]
            sunk = ("baggage",) * ships.count(baggage) + ("empty",) * ships.count(empty)
            generals = {"commander": cinc in dead, "subs": dead.count(sub), "allies": ally in dead}
            lost = Losses(elements=elements, baggage=bags, sunk=sunk, **generals)
            expected.append((ee, lost, buas, marches))
        text = "\n".join(f"{a} {b}" for a, b in zip(blank_form(language), values, strict=True))
        battle = report(text).battle
        assert battle.winner == ("a", "b", None)[ending]
        read = [(s.ee_lost, s.lost, s.buas, s.absent_marches) for s in (battle.a, battle.b)]
        assert read == expected, text


@pytest.mark.parametrize("name", ["Player 2", "J. R. O'Neill", "Victoire", "Le Général", "李雷"])
def test_odd_names_do_not_spoil_the_form(name):
    field = Field("Anne", name)
    lines = blank_form("en", name)
    lines[1] += f" {name}"
    text = "\n".join(line + " 20" * line.startswith("EE") for line in lines)
    [finding] = field.read("Anne", text)
    seat = field.state.pairing_of(name).seat_of(name)
    assert finding.orders["report"].report.battle.winner == seat


def test_no_jumble_of_its_own_words_crashes_the_grammar():
    chance, field = Random(7), Field.duel()
    vocabulary = """RESULT Winner I he my his Bob Anne Carl won lost beat draw absent against of to
        a destroyed inflicted losses EE elements cinc subs ships empty BUA mdf bases round no 0 1
        24 7,5 999 ½ ٣ ² : : , / - . ( ) CHALLENGE"""
    words = vocabulary.split() + ["\n"] * 6
    for _ in range(1500):
        text = (
            chance.choice(["", WON])
            + " "
            + " ".join(chance.choices(words, k=chance.randint(1, 12)))
        )
        for finding in field.read("Anne", text):
            assert bool(finding.orders) != bool(finding.problem), text
