"""Turns the lines that a manager wrote into orders, refusals and questions.

`claims` is the entry. `tokens` cuts the lines up, `notation` finds the rows of numbers and
`changes` the keywords, `context` says whose they are, `attempt` how firm, and `lineups`
judges them.
"""
