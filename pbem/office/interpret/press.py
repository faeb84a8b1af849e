"""Finds the press in a mail: the text that a player wants to have printed in the issue."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from pbem.lines import Line, Origin
from pbem.parsing.greetings import above_sign_off
from pbem.parsing.keywords import Keywords, bare, is_end, passage, prose
from pbem.parsing.names import fold
from pbem.parsing.tokens import has_digit, words_in
from pbem.parsing.unwrapping import unwrapped

MAX_PRESS = 1000

_DASHES = ("- ", "– ")
_UNDERLINE = re.compile(r"\s*[-=~*_]{3,}")
_KEYWORDS = Keywords(
    {
        "press": (
            "presse, pressemitteilung, pressemeldung, presseerklärung, pressetext, meine presse, "
            "für die presse",
            "press, press release, my press, for the press",
            "presse, ma presse, communiqué, communiqué de presse, pour la presse",
        )
    }
)

# A longer mark is a word for press, with small words before it and names behind it. Any other
# word may turn it round, as in "Nicht für die Presse:", and then nothing is printed.
_LONGEST_MARK = 80
_PRESS_WORD = re.compile(
    r"\b(presse?(?:[ -]?(?:mitteilung|meldung|erkl(?:ä|ae)rung|text|ecke|beitr[aä]g|notiz|teil"
    r"|spalte|seite|stimme|bericht|info|release|statement|item|corner|section|page)(?:e?n|e|s)?)?"
    r"|communiqu[eé]s?|zum (?:ab)?druck(?:en)?|zur ver(?:ö|oe)ffentlichung|for publication"
    r"|pour publication|[aà] publier)\b",
    re.IGNORECASE,
)
_LINKS = "von vom an fur fuer des aus from to for by of de du pour par a au aux"
_SMALL = (
    f"{_LINKS} p s ps und noch auch nun jetzt hier dazu ausserdem so ach ja zum schluss bitte anbei"
    " was etwas bisschen ein eine einen mein meine unser unsere die der den das kleine kleiner"
    " kurze neue zweite weitere ist kommt beitrag text meldung spruch alle anonym"
    " and also now here is some something more bit little one my our the this finally please"
    " all everyone anonymous"
    " et aussi encore enfin voici un une peu petit petite mot quelque chose ma mon notre la le"
    " rubrique coin texte tous anonyme"
)
_LINK_WORDS, _SMALL_WORDS = set(_LINKS.split()), set(_SMALL.split())
_POSSESSIVE = re.compile(r"\w+['’]s\s*$")


@dataclass(frozen=True)
class Passage:
    """Free text behind a keyword."""

    text: str
    lines: list[int]
    strays: list[int]  # these lines look like orders, so they are asked about and left out


def find_press(
    lines: Sequence[Line], is_order: Callable[[str], bool], is_sender: Callable[[str], bool]
) -> Iterator[Passage]:
    firsts = {index: _opening(line) for index, line in enumerate(lines)}
    openings = {index: first for index, first in firsts.items() if first is not None}
    for index, first in openings.items():
        if lines[index].in_subject and not first and len(openings) > 1:
            continue  # the subject only announces the press that the body marks again
        taken = reach(lines, index, first, openings)
        if not is_end(taken[-1]):
            taken = above_sign_off(taken, is_sender)
        found = without_orders(taken, is_order)
        yield replace(found, text=unwrapped(found.text))


def _opening(line: Line) -> str | None:
    """If the line opens press, the text that begins on it, which may be empty."""
    if line.origin != Origin.NEW:
        return None
    if keyword := _KEYWORDS.find(line.text):
        if keyword.colon:
            return keyword.rest
        if keyword.typed.isupper() and keyword.rest[:2] in _DASHES:
            return keyword.rest[2:]
        if not bare(keyword.rest):
            return ""
    for colon in re.finditer(r":[*_]*(?=\s|$)|:", line.text[:_LONGEST_MARK]):
        if _is_mark(line.text[: colon.start()]):  # the first colon may be that of "PS:"
            return line.text[colon.end() :].strip()
    return None


def _is_mark(head: str) -> bool:
    word = _PRESS_WORD.search(head)
    if word is None or "?" in head or head.lstrip().startswith(("/", "</", "[/")):
        return False
    before, after = _POSSESSIVE.sub("", head[: word.start()]), head[word.end() :]
    behind = words_in(after)
    is_linked = not behind or fold(behind[0]) in _LINK_WORDS or after.lstrip()[0] in "([–,"
    return (
        is_linked
        and not has_digit(before)
        and _SMALL_WORDS.issuperset(words_in(fold(before)))
        and all(word[0].isupper() or fold(word) in _SMALL_WORDS for word in behind)
    )


def reach(lines: Sequence[Line], index: int, first: str, others: Container[int]) -> list[Line]:
    """The lines of the keyword in `lines[index]`, up to the next index that is among `others`."""
    below = enumerate(passage(lines, index, to_paragraph_end=bool(first)), index + 1)
    own = takewhile(lambda found: found[0] not in others, below)
    return [replace(lines[index], text=first), *(line for _index, line in own)]


def without_orders(taken: Sequence[Line], is_order: Callable[[str], bool]) -> Passage:
    body = [taken[0], *(line for line in taken[1:] if not is_end(line))]
    if not body[0].text and body[1:] and _UNDERLINE.fullmatch(body[1].text):
        del body[1]
    strays = {line.number for line in body if is_order(line.text)}
    # An order may also run over several lines.
    for numeric, group in groupby(body, lambda line: has_digit(line.text)):
        run = list(group)
        if numeric and len(run) > 1 and is_order(" ".join(line.text for line in run)):
            strays.update(line.number for line in run)
    text = prose([line.text for line in body if line.number not in strays])
    return Passage(text, [line.number for line in taken], sorted(strays))
