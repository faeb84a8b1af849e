"""Moves the style sheet into the tags, because many mail programs drop a `<style>` element."""

import re
from functools import lru_cache

_TEXT = re.compile(r"(?<=>)([^<]+)")
_SLOT = "<!--t-->"


class Inliner:
    """Rules that cannot be moved, such as those for dark mode, stay in a page's style sheet."""

    def __init__(self, css: str) -> None:
        import css_inline  # imported late, because a daemon that only sends receipts never needs it

        self._css = css
        self._inliner = css_inline.CSSInliner(minify_css=True, load_remote_stylesheets=False)
        self.page = css_inline.CSSInliner(
            keep_at_rules=True, minify_css=True, load_remote_stylesheets=False
        ).inline
        self._tags = lru_cache(maxsize=64)(lambda bare: self.fragment(bare).split(_SLOT))

    def fragment(self, html: str) -> str:
        inlined = self._inliner.inline_fragment(f"<div>{html}</div>", self._css)
        return inlined.replace("&nbsp;", "\u00a0")

    def similar_fragment(self, html: str) -> str:
        """Like `fragment`, but quick if an earlier one had the same tags around other text."""
        parts = _TEXT.split(html)
        tags = self._tags(_SLOT.join(parts[::2]))
        if len(tags) != len(parts[::2]):
            return self.fragment(html)
        parts[::2] = tags
        return "".join(parts)
