"""Finds the press in a mail: the text that a player wants to have printed in the issue."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from pbem.lines import Line, Origin
from pbem.parsing.keywords import Keyword, Keywords, bare, is_end, passage, prose
from pbem.parsing.tokens import has_digit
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


@dataclass(frozen=True)
class PressPassage:
    text: str
    lines: list[int]
    strays: list[int]  # these lines look like orders, so they are asked about and not printed


def _opening(line: Line) -> Keyword | None:
    """The keyword opens press if it stands alone or before a colon, or as in "PRESS - text"."""
    keyword = _KEYWORDS.find(line.text) if line.origin == Origin.NEW else None
    if keyword and keyword.typed.isupper() and not keyword.colon and keyword.rest[:2] in _DASHES:
        return replace(keyword, rest=keyword.rest[2:], colon=True)
    return keyword if keyword and (keyword.colon or not bare(keyword.rest)) else None


def find_press(lines: Sequence[Line], is_order: Callable[[str], bool]) -> Iterator[PressPassage]:
    openings = {index: found for index, line in enumerate(lines) if (found := _opening(line))}
    for index, keyword in openings.items():
        first = keyword.rest if keyword.colon else ""
        if lines[index].in_subject and not first and len(openings) > 1:
            continue  # the subject only announces the press that the body marks again
        taken = [replace(lines[index], text=first)]
        for after, line in enumerate(
            passage(lines, index, to_paragraph_end=bool(first)), index + 1
        ):
            if after in openings:
                break
            taken.append(line)
        body = [line for line in taken if line is taken[0] or not is_end(line)]
        if not first and body[1:] and _UNDERLINE.fullmatch(body[1].text):
            del body[1]
        strays = _strays(body, is_order)
        text = unwrapped(prose([line.text for line in body if line.number not in strays]))
        yield PressPassage(text, [line.number for line in taken], sorted(strays))


def _strays(lines: Sequence[Line], is_order: Callable[[str], bool]) -> set[int]:
    strays = {line.number for line in lines if is_order(line.text)}
    # An order may also run over several lines.
    for numeric, group in groupby(lines, lambda line: has_digit(line.text)):
        run = list(group)
        if numeric and len(run) > 1 and is_order(" ".join(line.text for line in run)):
            strays.update(line.number for line in run)
    return strays
