"""Finds the keyword that a line begins with, and the passage of text that belongs to it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pbem.lines import Line, Origin
from pbem.marks import CODE
from pbem.parsing.names import fold
from pbem.text import LANGUAGES, Language

_WORD = re.compile(r"[^\W\d_]+")
_DECORATION = " \t\"'„“”‚‘’«»*_.!"
_FRAME = re.compile(r"\s*+(?:[-=#~+]{2,}+|\[)([^-=#~+\[\]]{1,60}+)(?:[-=#~+]{2,}+|\])\s*+")
_END = re.compile(
    r"/presse?|(?:presse?[ -]?)?(?:ende|end|fin)(?: (?:der |of |de (?:la )?)?presse?)?"
)
_COLON = re.compile(r"^:(?:[*_]+(?!\S))?")  # bold type may end after it
_MOST_WORDS = 3


def bare(text: str) -> str:
    """Without codes, and without the quotes, stars and full stops around a command."""
    return _unframed(CODE.sub("", text)).strip(_DECORATION)


def _unframed(text: str) -> str:
    """As in "--- PRESS ---"."""
    framed = _FRAME.fullmatch(text)
    return framed[1] if framed else text


def _spelling(words: str) -> str:
    return "".join(_WORD.findall(fold(words))).replace("ue", "u").replace("oe", "o")


@dataclass(frozen=True)
class Keyword:
    name: str
    language: Language | None  # None if several languages share the word
    typed: str
    rest: str  # of the line, after any colon
    colon: bool

    @property
    def emphatic(self) -> bool:
        """Meant as a command, whatever follows: no sentence begins like this."""
        return self.colon or self.typed.isupper()


class Keywords:
    def __init__(self, table: Mapping[str, Sequence[str]]) -> None:
        """For each name, its German, English and French spellings, each separated by commas."""
        self._known: dict[str, tuple[str, Language | None]] = {}
        for name, by_language in table.items():
            for language, spellings in zip(LANGUAGES, by_language, strict=True):
                for spelling in map(_spelling, filter(None, spellings.split(","))):
                    shared = self._known.get(spelling, (name, language))[1] != language
                    self._known[spelling] = (name, None if shared else language)

    def find(self, line: str) -> Keyword | None:
        """The longest one."""
        text, found, end = _unframed(line).lstrip(_DECORATION), None, 0
        for _, word in zip(range(_MOST_WORDS), _WORD.finditer(text[:100]), strict=False):
            if text[end : word.start()].strip(" \t-'’") or (not end and word.start()):
                break
            end = word.end()
            if known := self._known.get(_spelling(text[:end])):
                found = (*known, end)
        if found is None:
            return None
        name, language, end = found
        if text[end:].startswith(("-", "@")) and text[end + 1 :][:1].isalpha():
            return None
        rest = text[end:].lstrip(" \t*_")
        after = _COLON.sub("", rest).strip()
        return Keyword(name, language, text[:end], after, rest[:1] == ":")


def is_end(line: Line) -> bool:
    return bool(_END.fullmatch(fold(bare(line.text))))


def passage(lines: Sequence[Line], start: int, *, to_paragraph_end: bool) -> Iterator[Line]:
    """The new lines after `start` that belong to its keyword, with a closing `END`."""
    part = lines[start].part
    if part == 0 and not to_paragraph_end:
        part = 1
    for index in range(start + 1, len(lines)):
        line = lines[index]
        if line.origin != Origin.NEW or line.part != part:
            return
        if to_paragraph_end and not line.text.strip():
            return
        yield line
        if is_end(line):
            return


def prose(lines: Sequence[str]) -> str:
    """Lines as one text, without codes, edge spaces or runs of empty lines."""
    text = "\n".join(" ".join(CODE.sub("", line).split()) for line in lines)
    return re.sub(r"\n{3,}", "\n\n", text).strip()
