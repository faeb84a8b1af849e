"""Renders letters and issues. This is all of rendering that the office needs to know."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from pbem.document import Block
from pbem.errors import PbemError
from pbem.issue import Issue
from pbem.letter import Letter
from pbem.rendering import envelope, samples
from pbem.rendering.edition import Edition
from pbem.rendering.formats import TextFormat
from pbem.rendering.pdf import Typesetter
from pbem.rendering.shop import Shop, public
from pbem.rendering.site import Site
from pbem.rendering.templates import Templates, stamp
from pbem.rendering.text.layout import printable
from pbem.settings.model import ZineSettings
from pbem.text import LANGUAGES, Language, _

OVERRIDES = "templates"


class Printer:
    """For one thread at a time."""

    def __init__(
        self,
        zine: ZineSettings,
        stored: Callable[[str], bytes],
        home: Path | None = None,
        unsubscribe_url: str | None = None,
        typesetter: type[Typesetter] = Typesetter,
    ) -> None:
        """`stored` gives the file of an issue, a draft or a record, which never changes.

        Without `home`, no override is used. A reader's code is appended to `unsubscribe_url`.
        """
        self._zine, self._stored, self._home = zine, stored, home
        self._typesetter = typesetter
        self._folder = home / OVERRIDES if home else None
        title = " ".join(printable(zine.title).split())
        self._envelopes = envelope.Envelopes(zine, title, unsubscribe_url)
        self._templates = Templates(None, frozenset())
        self._shops: dict[Language, tuple[Shop, TextFormat]] = {}
        self._issue: tuple[str, Issue] | None = None
        self._editions: dict[Language, Edition] = {}
        self._attachments: dict[tuple[Language, str | None], tuple[bool, list[bytes]]] = {}

    def mail(self, letter: Letter) -> bytes:
        """The same bytes for the same letter, or a TemplateFault if it needs a faulty override."""
        to = letter.to
        shop, text = self._shop(to.language)
        if letter.issue:
            edition = self._edition(letter.issue, shop)
            kind = to.language, letter.record
            if to.attachments and kind not in self._attachments:
                record = self._stored(letter.record) if letter.record else b""
                self._attachments[kind] = edition.attachments(record)
            attached, parts = self._attachments[kind] if to.attachments else (False, [])
            plain, html = edition.alternatives(letter, attached=attached)
            body = envelope.rich(plain, html, parts)
        else:
            body = envelope.plain(text.whole(to, text.personal(letter.body), b""))
        subject = _("{zine}: {subject}", zine=shop.title, subject=letter.subject)
        say = shop.voice.line
        return self._envelopes.mail(letter, say(to.name), say(subject), body)

    def issue_text(self, file: str, language: Language) -> str:
        shop, _text = self._shop(language)
        return shop.issue_text(self._edition(file, shop).issue)

    def issue_pdf(self, file: str, language: Language) -> bytes:
        return self._edition(file, self._shop(language)[0]).pdf

    def blocks_text(self, blocks: Sequence[Block], language: Language) -> str:
        return self._shop(language)[0].plain.blocks(blocks)

    def site(self) -> Site:
        """The archive's pages, in the zine's language."""
        return Site(self._shop(self._zine.language)[0], self._stored)

    def close(self) -> None:
        """Lets go of the issue last printed, which can be large. The printer can still be used."""
        self._issue = None
        self._editions.clear()
        self._attachments.clear()

    def check(self) -> list[str]:
        """Prints sample content in every format and language, and returns what failed."""
        trial = Printer(self._zine, samples.stored, self._home)
        faults = []
        for attempt in trial._attempts():
            try:
                attempt()
            except PbemError as error:
                faults.append(str(error))
        return list(dict.fromkeys(faults))

    def misnamed(self) -> list[str]:
        return Templates(self._folder, stamp(self._folder)).misnamed()

    def _attempts(self) -> Iterator[Callable[[], object]]:
        for language in LANGUAGES:
            for letter in samples.letters(language):
                yield partial(self.mail, letter)
        yield lambda: self.issue_pdf(samples.ISSUE, self._zine.language)
        yield lambda: list(self.site().files([samples.ISSUE], {1}))

    def _shop(self, language: Language) -> tuple[Shop, TextFormat]:
        if (now := stamp(self._folder)) != self._templates.stamp:
            self._templates = Templates(self._folder, now)
            self._shops.clear()
            self.close()
        if language not in self._shops:
            shop = Shop(self._zine, self._templates, language, self._typesetter)
            self._shops[language] = shop, TextFormat(shop)
        return self._shops[language]

    def _edition(self, file: str, shop: Shop) -> Edition:
        if self._issue is None or self._issue[0] != file:
            self.close()
            self._issue = file, Issue.model_validate_json(public(self._stored(file)))
        language = shop.voice.language
        if language not in self._editions:
            self._editions[language] = Edition(shop, self._issue[1])
        return self._editions[language]
