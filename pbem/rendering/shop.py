"""Everything that printing needs in one language."""

import re
from functools import cached_property
from typing import Any

from pbem.issue import Issue
from pbem.marks import CODE
from pbem.rendering import markup, pdf, phrases
from pbem.rendering.plain import PlainText
from pbem.rendering.proof import Proof, Prover
from pbem.rendering.templates import Renderer, Templates
from pbem.rendering.text.layout import WIDTH
from pbem.rendering.voice import Voice
from pbem.settings.model import ZineSettings
from pbem.text import Day, Language, _

_DOMAIN = re.compile(r"@(?<=\w@)[\w-]+(?:\.[\w-]+)+")
_BRACKET_DEPTH = 3  # on a phone


def public(stored: bytes) -> str:
    """A stored issue without the addresses and codes that somebody has typed into it."""
    return CODE.sub("PB-…", _DOMAIN.sub("@…", stored.decode()))


class Shop:
    def __init__(
        self,
        zine: ZineSettings,
        templates: Templates,
        language: Language,
        typesetter: type[pdf.Typesetter] = pdf.Typesetter,
    ) -> None:
        self.zine = zine
        self.templates = templates
        self.voice = Voice(language, zine.timezone)
        self.title = self.voice.line(zine.title)
        self.plain = PlainText(self.voice)
        self.prover = Prover(self.voice, _BRACKET_DEPTH)
        self._typesetter = typesetter(templates)

    @cached_property
    def text(self) -> Renderer:
        names = ("wrapped", "framed", "heading", "marked", "quoted", "blocks")
        filters = {name: getattr(self.plain, name) for name in names}
        facts = {"_": _, "title": self.title, "width": WIDTH}
        return self.templates.environment(html=False, filters=filters, names=facts)

    @cached_property
    def mail_html(self) -> Renderer:
        return self._html(mail=True)

    @cached_property
    def site_html(self) -> Renderer:
        return self._html(mail=False)

    @cached_property
    def inliner(self) -> markup.Inliner:
        return markup.Inliner(self.css)

    @cached_property
    def css(self) -> str:
        return self.templates.style_sheet("issue.css")

    def day(self, issue: Issue) -> Day:
        return Day(day=issue.date.astimezone(self.zine.timezone).date())

    def proof(self, issue: Issue) -> Proof:
        return self.prover.issue(issue, self.title, self.day(issue))

    def issue_text(self, issue: Issue) -> str:
        return self.text("issue.txt.j2", issue=issue, words=phrases.fixed(issue, self.day(issue)))

    def issue_pdf(self, issue: Issue) -> bytes:
        proof = Prover(self.voice, pdf.BRACKET_DEPTH).issue(issue, self.title, self.day(issue))
        return self._typesetter.pdf(proof, issue.date)

    def _html(self, *, mail: bool) -> Renderer:
        def said(message: str, /, **places: Any) -> str:
            return self.voice.line(_(message, **places))

        names = {
            "_": said,
            "title": self.title,
            "language": self.voice.language,
            "mail": mail,
            **markup.signs(mail=mail),
        }
        filters = markup.filters(self.zine.archive_url, mail=mail)
        return self.templates.environment(html=True, filters=filters, names=names)
