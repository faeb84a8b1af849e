"""One issue in one language. What all its mails share is rendered and encoded only once."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

from pbem.document import Block, Heading, Paragraph
from pbem.issue import Issue
from pbem.letter import Letter
from pbem.parsing.names import fold
from pbem.rendering import envelope, phrases
from pbem.rendering.abridging import Abridged, card_ids
from pbem.rendering.formats import MOST_PERSONAL, Format, HtmlFormat, TextFormat
from pbem.rendering.shop import Shop

MOST = 100_000  # bytes of each of the text and the HTML, as sent; Gmail clips at about 102 KB


@dataclass(frozen=True)
class _Version:
    content: bytes
    cards: frozenset[int]


class _Fitter:
    """Finds the longest version of the issue that fits beside a letter."""

    def __init__(self, format_: Format, abridged: Abridged, archive: str | None) -> None:
        self._format, self._abridged, self._archive = format_, abridged, archive
        self._versions: dict[int, _Version | None] = {}
        self._impersonal: dict[tuple[bool, bool], bytes] = {}
        steps = range(abridged.steps - 1)
        self._first = 0 if self._version(0) else bisect_left(steps, True, key=self._fits)

    def _fits(self, step: int) -> bool:
        return self._version(step) is not None

    def _version(self, step: int) -> _Version | None:
        """None if it is too long even alone."""
        if step not in self._versions:
            issue, last = self._abridged.at(step), step == self._abridged.steps - 1
            cards = card_ids(issue)
            hopeless = len(cards) > MOST // 100  # and slow to render
            content = b"" if hopeless else self._format.issue(issue)
            fits = last or (not hopeless and len(content) < MOST)
            self._versions[step] = _Version(content, cards) if fits else None
        return self._versions[step]

    def part(self, letter: Letter, *, attached: bool) -> list[bytes]:
        shown: tuple[bool, list[Block]] | None = None
        personal, pieces = b"", []
        for step in range(self._first, self._abridged.steps):
            if version := self._version(step):
                cards: list[Block] = [*self._abridged.lost_cards(letter.to.player, version.cards)]
                if shown != (step > 0, cards):
                    shown = step > 0, cards
                    personal = self._personal(letter.body, cards, step > 0, attached)
                pieces = self._format.whole(letter.to, personal, version.content)
                # What is personal cannot be made to fit by cutting the issue to nothing.
                if sum(map(len, pieces)) - max(len(personal) - MOST_PERSONAL, 0) < MOST:
                    break
        return pieces

    def _personal(
        self, body: list[Block], cards: list[Block], shortened: bool, attached: bool
    ) -> bytes:
        kind = shortened, attached
        if not (body or cards) and kind in self._impersonal:
            return self._impersonal[kind]
        blocks = [*body]
        if shortened:
            note = phrases.shortened(attached=attached, archive=self._archive)
            blocks.append(Paragraph(text=note))
        if cards:
            blocks += [Heading(text=phrases.own_cards(), level=3), *cards]
        personal = self._format.personal(blocks)
        if not (body or cards):
            self._impersonal[kind] = personal
        return personal


class Edition:
    def __init__(self, shop: Shop, issue: Issue) -> None:
        self._shop, self.issue = shop, issue
        stem = "-".join(re.findall(r"[a-z0-9]+", fold(shop.title)))[:40] or "zine"
        self._name = f"{stem}-{issue.number:04}"

    @cached_property
    def pdf(self) -> bytes:
        return self._shop.issue_pdf(self.issue)

    def attachments(self, record: bytes) -> tuple[bool, list[bytes]]:
        """Whether the PDF is among them, and as many as the limit allows. The PDF goes first."""
        room, parts = self._shop.zine.max_attachment_kb * 1000, []
        if attached := room > 0 and len(self.pdf) <= room:
            parts.append(envelope.attachment(f"{self._name}.pdf", "application/pdf", self.pdf))
            room -= len(self.pdf)
        if 0 < len(record) <= room:
            parts.append(envelope.attachment(f"{self._name}.json", "application/json", record))
        return attached, parts

    @cached_property
    def _fitters(self) -> list[_Fitter]:
        abridged, archive = Abridged(self.issue), self._shop.zine.archive_url
        formats = TextFormat(self._shop), HtmlFormat(self._shop)
        return [_Fitter(format_, abridged, archive) for format_ in formats]

    def alternatives(self, letter: Letter, *, attached: bool) -> list[list[bytes]]:
        """The text and the HTML, each as encoded pieces."""
        return [fitter.part(letter, attached=attached) for fitter in self._fitters]
