"""A boxer's name with "ditto": that may mean another boxer's numbers, or last time's."""

import re
from collections.abc import Sequence
from itertools import islice

from pbem.games.boxing.orders import lineups, words
from pbem.games.boxing.orders.boxer_names import Corner, question
from pbem.games.boxing.orders.model import Order
from pbem.games.boxing.orders.phrases import phrase_of
from pbem.games.contract import Finding
from pbem.lines import Line
from pbem.parsing.names import fold
from pbem.text import _

_POINTERS = words.DITTO | words.BACKWARDS
_DITTO = re.compile(rf"\b(?:{'|'.join(sorted(_POINTERS))})\b|\s-?\"-?$")
_BESIDE = _POINTERS | words.PLAIN | words.ABOUT_SAME
_LONGEST_LINE = 80
_MOST_LINES = 50


def asked(
    corner: Corner, lines: Sequence[Line], findings: Sequence[Finding[Order]]
) -> list[Finding[Order]]:
    taken = {number for finding in findings for number in finding.lines}
    served = {order.boxer for finding in findings for order in finding.orders.values()}
    short = (x for x in lines if len(x.text) <= _LONGEST_LINE and x.number not in taken)
    questions = []
    for line in islice((x for x in short if _DITTO.search(fold(x.text))), _MOST_LINES):
        phrase = phrase_of(line.text, corner.roster)
        wanting = [b for name in phrase.found for b in name.own if b.id not in served]
        if wanting and _BESIDE.issuperset(phrase.rest):
            served.add(wanting[0].id)
            problem = _(
                "I cannot tell which numbers you mean for {boxer}. Please write them out.",
                boxer=wanting[0].name,
            )
            questions.append(question([line.number], lineups.LABEL, problem, named=True))
    return questions
