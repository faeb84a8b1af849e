"""The HTML part of a mail, and the Jinja environment that it shares with the archive."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from pbem.document import Block
from pbem.issue import Issue
from pbem.letter import Recipient
from pbem.rendering import boilerplate
from pbem.rendering.abridging import LIMITS, MOST_PERSONAL, limited
from pbem.rendering.html.filters import filters, mark_restyled, signs
from pbem.rendering.html.inliner import Inliner
from pbem.rendering.mime import encoded
from pbem.rendering.templates import Environment, TemplateFault, Templates
from pbem.rendering.view_model import ViewModel
from pbem.text import Words, _

_SLOTS = {"personal": "<!--personal-->", "content": "<!--content-->"}
_SIGNET_STYLE = "margin:0;padding:0 12px 24px;text-align:center;font:12px monospace;color:#857b6d"


def html_environment(templates: Templates, view: ViewModel, *, mail: bool) -> Environment:
    """Only a mail can come back as an order, so the archive's pages get no gutter signs."""

    def translated(message: str, /, **places: Words) -> str:
        return view.say(_(message, **places))

    names = {"_": translated, "title": view.title, "language": view.language, "mail": mail}
    return Environment(
        templates,
        html=True,
        filters=filters(view.zine.archive_url, mail=mail),
        names=names | signs(mail=mail),
        mark=mark_restyled if mail else None,
    )


class HtmlFormat:
    def __init__(self, templates: Templates, view: ViewModel) -> None:
        self._templates, self._view = templates, view
        self._render = html_environment(templates, view, mail=True).render
        self._css = templates.style_sheet("issue.css")
        self._inliner = Inliner(self._css)
        self._frames: dict[tuple[bool, bool], list[bytes]] = {}

    def issue(self, issue: Issue) -> bytes:
        html = self._render("issue.html.j2", issue=self._view.issue(issue), links={})
        return encoded(self._inliner.fragment(html))

    def personal(self, blocks: Sequence[Block]) -> bytes:
        """Cuts an overlong letter, such as a huge checklist. The plain text has all of it."""
        for limit in (None, *LIMITS):
            body = self._view.blocks(limited(blocks, limit) if limit else blocks)
            html = encoded(
                self._inliner.similar_fragment(self._render("letter.html.j2", body=body))
            )
            if len(html) <= MOST_PERSONAL:
                break
        return html

    def whole(self, to: Recipient, personal: bytes, issue: bytes) -> list[bytes]:
        kind = bool(to.codes), to.subscriber
        if kind not in self._frames:
            self._frames[kind] = self._frame(*kind)
        top, between, foot, end = self._frames[kind]
        signet = encoded(f'<p style="{_SIGNET_STYLE}">{boilerplate.signet(to)}</p>')
        return [top, personal, between, issue, foot, signet, end]

    def _frame(self, has_code: bool, subscriber: bool) -> list[bytes]:
        """The page around the letter, the issue and the signet, in four pieces."""
        name = "mail.html.j2"
        footer = boilerplate.footer(self._view.title, has_code=has_code, subscriber=subscriber)
        html = self._render(
            name,
            css=Markup(self._css),
            footer=[*map(self._view.say, footer)],
            **{key: Markup(slot) for key, slot in _SLOTS.items()},
        )
        slots = "(.*)".join(_SLOTS.values())
        found = re.fullmatch(rf"(?s)(.*){slots}(.*)(</body>.*)", self._inliner.page(html))
        if not found:
            reason = "it must print {{ personal }} and then {{ content }} in its body"
            raise TemplateFault(self._templates.path(name), None, reason)
        return [*map(encoded, found.groups())]
