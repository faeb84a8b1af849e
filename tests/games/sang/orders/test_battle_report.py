import pytest

from tests.games.sang.field import WON, Field, reasons
from tests.games.sang.orders.mails import LOSSES, report


def test_both_players_telling_the_same_battle_give_one_report():
    assert report(WON) == report(
        "Défaite\nMes pertes : 42 EE, 30 éléments\nAnne : 24 EE, 20 éléments", "Bob Martin"
    )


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
        (f"{WON}, 2 ships with 3 baggage", "by its cargo"),
        (f"{WON}, 2 ships 2 baggage", "by its cargo"),
        (f"{WON}, 31 bases", "two different figures"),
        (f"{WON}\nFlank march: 11 bases", "7 EE and 11 bases"),
        ("RESULT: I won\nPPI: 100\nPPR: 30", "not in percent"),
        (f"{WON}, 1 BUA", "who holds"),
        (f"{WON}, about 3 baggage", "not clear"),
        (f"{WON}, -3 baggage", "not clear"),
        (f"{WON}, 1000 baggage", "not clear"),
        (f"{WON}, 2\t1/2 baggage", "not clear"),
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
