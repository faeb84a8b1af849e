"""Turns the lines that a player wrote into a battle report, a challenge or a question.

`claims` is the entry. `tokens` looks the words up, `passages` finds a report's lines, `accounts`
collects what their `clauses` say, and `battle_report` checks that and makes the report.
"""
