"""The order grammar: from the lines that a manager wrote to orders and questions.

`tokens` → `notation` (`tables`, `labels`, `plain`) finds the numbers, `context` says whose they
are and whether they are meant as an order, and `lineups` judges them.
"""
