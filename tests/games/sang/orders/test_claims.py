from random import Random

import pytest

from pbem.games.sang.battle import Losses, March
from pbem.games.sang.letters import manual
from pbem.games.sang.orders import claims, tokens
from pbem.games.sang.settings import Terms
from pbem.text import LANGUAGES
from pbem.translation import Translator
from tests.games.sang.field import WON, Field
from tests.games.sang.orders.mails import report


def test_more_elements_than_their_ee_explain_are_pointed_out_to_both():
    field = Field.duel()
    order = field.send("Anne", WON.replace("24 EE", "2 EE"))[0].orders["report"]
    [copy] = field.game.notices(field.round, "Anne", order)
    for blocks in (field.game.describe(field.round, "Anne", order), copy.body):
        said = [Translator()(block.text) for block in blocks if block.kind == "paragraph"]
        assert "Please check: Anne lost very many elements for so few EE." in said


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


def test_a_flood_of_talk_is_not_cut_into_tokens(monkeypatch):
    """This is what keeps a very long mail cheap."""
    cut, each_token = [], tokens.each_token

    def counting(line, cast):
        cut.append(line)
        return each_token(line, cast)

    for module in (tokens, claims):
        monkeypatch.setattr(module, "each_token", counting)
    field, flood = Field.duel(), [f"HALLO WELT {number}" for number in range(30_000)]
    assert not any(map(field.game.looks_like_order, flood))
    assert not cut
    assert field.read("Anne", "\n".join([WON, *flood]))[0].orders
    assert 0 < len(cut) < 3000
