"""Turns the lines that a manager wrote into orders, refusals and questions.

`claims` is the entry. `tokens` cuts the lines up, `notation` finds the rows of numbers, `changes`
finds the keywords, `context` says whose they are and how firm, and `lineups` judges them.
"""
