"""The GM as editor."""

from pbem.errors import Refused
from pbem.office.gm.action import Action
from pbem.office.zine.state import Book, Press
from pbem.office.zine.transaction import Transaction
from pbem.parsing.unwrapping import unwrapped
from pbem.text import Words, _

MAX_EDITORIAL = 20_000


def _editorial(tx: Transaction, text: str) -> Words:
    if len(text) > MAX_EDITORIAL:
        raise Refused(_("An editorial has at most {most} characters.", most=MAX_EDITORIAL))
    tx.round.editorial = "" if text == "-" else unwrapped(text)
    return _("The editorial of issue {issue} is saved.", issue=tx.round.issue)


def _find_press(tx: Transaction, number: str) -> tuple[Book, Press]:
    for book in (tx.round.book, tx.round.late):
        for press in book.press:
            if str(press.number) == number:
                return book, press
    raise Refused(_("There is no press item number “{number}”.", number=number[:20]))


def _cut(tx: Transaction, number: str) -> Words:
    book, press = _find_press(tx, number)
    book.press.remove(press)
    return _("Press item {number} is cut.", number=number)


def _edit(tx: Transaction, number: str, text: str) -> Words:
    _find_press(tx, number)[1].text = text
    return _("Press item {number} has its new text.", number=number)


ACTIONS = [
    Action(
        "editorial",
        ("editorial, vorwort", "editorial", "éditorial, édito"),
        _("Sets the editorial. A single dash removes it."),
        ("text",),
        _editorial,
        redrafts=True,
        for_round=True,
    ),
    Action(
        "cut",
        ("streichen", "cut", "couper"),
        _("Cuts a press item."),
        ("number",),
        _cut,
        redrafts=True,
        for_round=True,
    ),
    Action(
        "edit",
        ("ändern, aendern", "edit", "modifier"),
        _("Replaces the text of a press item."),
        ("number", "text"),
        _edit,
        redrafts=True,
        for_round=True,
    ),
]
