"""Turns bytes into clean text, even if they are not in the charset that they claim."""

import codecs
import math
import re
import unicodedata
from contextlib import suppress

from charset_normalizer import from_bytes

# Offered cp1252 as well, the library misreads some short UTF-8 texts, such as emoji or passwords.
_UNICODE = ["utf_8", "utf_16", "utf_32"]
# Python also has codecs that are no charsets, such as "punycode" and "unicode_escape".
_CHARSETS = re.compile(r"iso8859|iso2022|cp\d|mac-|koi8|gb|big5|euc|shift_jis|tis|utf-[78]")
_WINDOWS = {n: bytes([n]).decode("cp1252", "ignore") or chr(n) for n in range(0x80, 0x100)}
_STRAY_BYTES = {0xDC00 + n: letter for n, letter in _WINDOWS.items()}

_BREAK = re.compile(r"\r\r?\n?|[\v\f\u2028\u2029]")
_C1 = re.compile(r"[\x80-\x9f]")
_SPACE = re.compile(r"[\xa0\u1680\u2000-\u200a\u202f\u205f\u2800\u3000]")
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b\u200c\u200e\u200f\u202a-\u202e"
    r"\u2060-\u206f\ud800-\udfff\ufeff\ufff9-\ufffc]"
    r"|\u200d(?![\u2600-\u2bff\U0001f000-\U0001faff])"  # the joiner holds emoji together
)
_RUN_OF_SIGNS = re.compile(r"[^\w\s\x00-\x7f]{30,}")


def decode(data: bytes, charset: str = "") -> str:
    """Reads the bytes as Unicode if they are that, and otherwise as `charset` or as cp1252."""
    codec = _codec(data, charset)
    if not (data.isascii() or codec.startswith("utf-16")):
        # The threshold is off because the library takes text with many signs for noise.
        match = from_bytes(data, cp_isolation=_UNICODE, threshold=math.inf).best()
        if match is not None:
            return str(match)
    # Bytes that do not fit the charset were mostly added by a program on Windows.
    with suppress(UnicodeError, RuntimeError):
        return data.decode(codec, "surrogateescape").translate(_STRAY_BYTES).removeprefix("\ufeff")
    return data.decode("latin-1").translate(_WINDOWS)


def is_text(data: bytes) -> bool:
    """Whether the bytes begin like text, with hardly any control characters."""
    start = decode(data[:2000])
    controls = len(re.findall(r"[\x00-\x08\x0e-\x19\x1c-\x1f]", start.rstrip("\0")))
    return controls <= len(start) // 100


def clean(text: str) -> str:
    """The text in NFC, with plain spaces and no control characters but tabs and line feeds."""
    text = _C1.sub(lambda found: _WINDOWS[ord(found[0])], _BREAK.sub("\n", text))
    text = _INVISIBLE.sub("", _SPACE.sub(" ", text))
    # Normalising takes quadratic time over a long run of combining accents.
    text = _RUN_OF_SIGNS.sub(lambda found: _without_accents(found[0]), text)
    return unicodedata.normalize("NFC", text)


def _without_accents(signs: str) -> str:
    return "".join(sign for sign in signs if unicodedata.category(sign)[0] != "M")


def _codec(data: bytes, charset: str) -> str:
    """Python's name for the declared charset, unless the first bytes contradict it."""
    # The library confuses short UTF-16 that has no byte-order mark with other charsets.
    if found := re.match(rb"(\0[^\0]){2}|([^\0]\0){2}", data):
        return "utf-16-be" if found[1] else "utf-16-le"
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8"
    name = re.sub(r"[^a-z0-9]+", "-", charset[:40].lower()).strip("-").removeprefix("x-")
    name = re.sub(r"^(?:win(?:dows)?|cp|ansi)-?(?=\d)", "cp", name)
    try:
        codec = codecs.lookup(re.sub(r"^iso-?8859-?", "iso8859-", name)).name
    except LookupError:
        return "cp1252"
    return codec if _CHARSETS.match(codec) and codec != "iso8859-1" else "cp1252"
