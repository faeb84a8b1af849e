"""Reads one report in a small tournament."""

from tests.games.sang.field import Field, reasons

LOSSES = "\nMy losses: 24 EE\nHis losses: 30 EE"


def report(text, player="Anne"):
    [finding] = Field.duel().read(player, text)
    assert finding.orders, reasons(finding)
    return finding.orders["report"].report
