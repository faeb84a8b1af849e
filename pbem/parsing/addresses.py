"""Mail addresses that the zine can write to."""

import re

import idna

_ATOM = r"[a-z0-9!#$%&'*+/=?^_`{|}~-]+"
_ADDRESS = re.compile(rf"{_ATOM}(\.{_ATOM})*@[a-z0-9-]+(\.[a-z0-9-]+)+")


def parse_address(text: str) -> str:
    """The address in lower case, also from `Name <address>`. Raises ValueError."""
    bare = text.strip()
    if bare.endswith(">"):
        bare = bare.rpartition("<")[2][:-1]
    local, _at, domain = bare.lower().removeprefix("mailto:").rpartition("@")
    try:
        # Python's own codec follows the old standard, which turns straße into strasse.
        encoded = domain if domain.isascii() else idna.encode(domain, uts46=True).decode()
        address = f"{local}@{encoded}"
    except UnicodeError:
        address = ""
    if len(address) > 254 or not _ADDRESS.fullmatch(address):
        raise ValueError(f"{text!r} is no mail address")
    return address


def is_address(text: str) -> bool:
    try:
        parse_address(text)
    except ValueError:
        return False
    return True
