"""Wording in one language, as a line that is safe to print."""

from datetime import tzinfo
from functools import lru_cache

from pbem.rendering.text.layout import printable
from pbem.text import Day, Fixed, Language, Moment, Words
from pbem.translation import Translator


class Voice(Translator):
    def __init__(self, language: Language, zone: tzinfo) -> None:
        super().__init__(language, zone)
        # Babel is slow, and a mailing says the same dates and numbers again and again.
        self._figure = lru_cache(maxsize=1024)(super().__call__)

    def __call__(self, words: Words) -> str:
        if type(words) in (float, Fixed, Moment, Day):
            return self._figure(words)
        return super().__call__(words)

    def line(self, words: Words) -> str:
        return printable(self(words)).replace("\n", " ").replace("\t", " ")
