"""Turns the lines that a manager wrote into orders, refusals and questions.

`claims` is the entry. `tokens` cuts the lines up, `notation` finds the rows of numbers, `context`
says whose they are and whether they are meant as an order, and `lineups` judges them.
"""
