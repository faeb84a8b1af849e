"""What an HTML element does to the text inside it."""

import re
from dataclasses import dataclass

from pbem.lines import Origin
from pbem.reading.html.document import Tag

_QUOTES = {"quote", "quoted-content"}  # GMX and WEB.DE
# These classes and IDs begin an earlier mail. They look like no quote, so people may type in them.
_EARLIER_MAIL = {
    "divrplyfwdmsg",
    "gmail_attr",
    "mail-editor-reference-message-container",
    "moz-forward-container",
    "olk_src_body_section",
    "yahoo_quoted",
    "zmail_extra",
    "zwchr",
}
# Apple's signature element is left out, because iOS puts the whole text into it.
_SIGNATURES = {"_rc_sig", "gmail_signature", "moz-signature", "protonmail_signature_block"}

_UNSEEN = re.compile(
    r"(?:^|;)(?:display:none|visibility:hidden|mso-hide:all|color:transparent"
    r"|opacity:0(?![.\d]*[1-9]))"
)
_CLIPPED = re.compile(r"(?:^|;)(?:max-)?(?:height|width):0(?![.\d]*[1-9])")
_FONT_SIZE = re.compile(r"(?:^|;)font-size:(0(?![.\d]*[1-9])|1px)?")
_STRUCK = re.compile(r"text-decoration(?:-line)?:[^;]{0,60}line-through")
_BAR = re.compile(r"border-left:(?!0)[^;]{0,40}solid")  # a quote bar, or a banner's
_KEEPS_BREAKS = re.compile(r"white-space(?:-collapse)?:(?:pre|break-spaces)")
_SELECTOR = re.compile(r"[a-z]*[.#]([\w-]+)")
_RULE = re.compile(r"(?<![^{}])([^{}]*+)\{([^{}]*+)\}")
_AT_RULE = re.compile(r"@media[^{}@]*+\{(?:[^{}]*+\{[^{}]*+\})*+")  # for some screens only


@dataclass(frozen=True, slots=True)
class Look:
    """How the text in an element is shown. Inner elements inherit it."""

    origin: Origin = Origin.NEW
    indented: bool = False  # only a bare <blockquote> makes it a quote
    unseen: bool = False
    tiny: bool = False  # unlike the others, an inner element can undo this
    struck: bool = False
    signature: bool = False
    keeps_breaks: bool = False

    def inside(self, tag: Tag, sheet: dict[str, str]) -> "Look":
        names = _names(tag)
        style = "".join(sheet.get(name, "") for name in names)
        style += _squeezed(tag.attributes.get("style", ""))
        size = _FONT_SIZE.search(style)
        origin, indented = self.origin, self.indented
        if _is_quote(tag, style):
            origin, indented = Origin.QUOTED, False
        elif origin is not Origin.QUOTED and tag.name == "blockquote":
            if not _is_indent(tag, style):
                origin, indented = Origin.QUOTED, True
        elif origin is Origin.NEW and tag.name == "div" and _BAR.search(style):
            origin = Origin.OLD
        return Look(
            origin=origin,
            indented=indented,
            unseen=self.unseen or _is_unseen(tag, style),
            tiny=bool(size[1]) if size else self.tiny,
            struck=self.struck or tag.name in ("s", "strike", "del") or bool(_STRUCK.search(style)),
            signature=self.signature
            or bool(names & _SIGNATURES)
            or tag.attributes.get("id") == "Signature",
            keeps_breaks=self.keeps_breaks
            or tag.name in ("pre", "textarea")
            or bool(_KEEPS_BREAKS.search(style)),
        )


def hiding_rules(sheet: str) -> dict[str, str]:
    """The style of each class and ID that a style sheet hides or strikes out."""
    styles = {}
    for selectors, text in _RULE.findall(_AT_RULE.sub("", sheet.lower())):
        style = _squeezed(text)
        if found := _UNSEEN.search(style) or _STRUCK.search(style):
            for selector in selectors.rpartition("*/")[2].replace("<!--", "").split(","):
                if named := _SELECTOR.fullmatch(selector.strip()):
                    styles[named[1]] = found[0] + ";"
    return styles


def opens_earlier_mail(tag: Tag) -> bool:
    return bool(_names(tag) & _EARLIER_MAIL)


def _is_quote(tag: Tag, style: str) -> bool:
    """Whether the element says that it is a quote."""
    if tag.attributes.get("name") in _QUOTES:
        return True
    if tag.name == "blockquote" and any("quote" in name for name in _names(tag)):
        return not _is_indent(tag, style)
    # Apple's share sheet wraps the sender's text in a citation without a bar.
    return tag.attributes.get("type", "").lower() == "cite" and "left-style:none" not in style


def _is_indent(tag: Tag, style: str) -> bool:
    """Indent buttons make a blockquote that is named so, or has its border switched off."""
    borderless = "border:none" in style and "border-left" not in style and "40px" in style
    return borderless or any("indent" in name for name in _names(tag))


def _is_unseen(tag: Tag, style: str) -> bool:
    clipped = "overflow:hidden" in style and _CLIPPED.search(style)
    return bool("hidden" in tag.attributes or clipped or _UNSEEN.search(style))


def _names(tag: Tag) -> set[str]:
    names = f"{tag.attributes.get('class', '')} {tag.attributes.get('id', '')}".lower().split()
    return {*names, *(name.removeprefix("x_") for name in names)}  # Outlook adds this prefix


def _squeezed(style: str) -> str:
    return "".join(style.lower().split())
