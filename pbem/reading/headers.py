"""The values of a mail's headers. Nothing here raises, however broken they are."""

import re
from datetime import UTC, datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from email.utils import parsedate_to_datetime
from functools import cached_property

from pbem.reading.charsets import clean, decode

_LONGEST_VALUE = 4000  # the library takes quadratic time over parameters and encoded words
_WORD = r"=\?[^?\s]++\?[bq]\?[^?]*+\?="
_ENCODED_WORDS = re.compile(rf"{_WORD}(?:\s*+{_WORD})*", re.IGNORECASE)
_TOKEN = re.compile(r'\\.?|[()"]|[^\\()"]+', re.DOTALL)
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")
ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}")


class _Policy(Compat32):
    """Gives each header as one line of text. The default policy raises on some real mail."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        value = _one_line(value[:_LONGEST_VALUE])
        # The library knows a transfer encoding only if nothing else stands in its header.
        return _keyword(value) if name.lower() == "content-transfer-encoding" else value


POLICY = _Policy()


class Headers:
    """The headers of a mail or a part that was parsed with POLICY. Give names in lower case."""

    def __init__(self, message: Message) -> None:
        self._message = message

    def __contains__(self, name: str) -> bool:
        return name in self._message

    def all(self, name: str) -> list[str]:
        """Every header of this name from the top down, each in full and on one line."""
        return [_one_line(text) for key, text in self._message.raw_items() if key.lower() == name]

    def first(self, name: str) -> str:
        return self._message.get(name, "")

    def keyword(self, name: str) -> str:
        """The value in lower case, without parameters and comments."""
        return _keyword(self.first(name))

    def parameter(self, name: str, key: str) -> str:
        try:
            value = self._message.get_param(key, "", name)
        except (TypeError, ValueError):  # the pieces of a long value are numbered wrongly
            return ""
        if isinstance(value, str):
            return value
        charset, _language, text = value
        return decode(text.encode("raw-unicode-escape"), charset or "")

    @cached_property
    def source(self) -> str:
        """All headers, undecoded."""
        return "\n".join(f"{key}: {text}" for key, text in self._message.raw_items())

    @cached_property
    def subject(self) -> str:
        return decode_words(self.first("subject"))

    @cached_property
    def sender(self) -> str:
        """The address in From, or an empty string if there are several."""
        values = self.all("from")
        if not values or any(len(value) > _LONGEST_VALUE for value in values):
            return ""
        addresses = {address for value in values for address in _addresses(value)}
        address = addresses.pop() if len(addresses) == 1 else ""
        return address if ADDRESS.fullmatch(address) else ""

    @property
    def sender_name(self) -> str:
        value = self.first("from")
        name = value.rpartition("<")[0] or value.partition("(")[2].rpartition(")")[0]
        return decode_words(re.sub(r'\\(.)|"', r"\1", name))

    @property
    def message_id(self) -> str | None:
        value = self.first("message-id")
        found = _MESSAGE_ID.search(value) or _MESSAGE_ID.fullmatch(f"<{value}>")
        return found[0] if found and "=?" not in found[0] else None

    @property
    def date(self) -> datetime | None:
        try:
            date = parsedate_to_datetime(self.first("date")[:100])
            date = date if date.tzinfo else date.replace(tzinfo=UTC)
            date.astimezone(UTC)  # overflows at the ends of the calendar
        except (ValueError, OverflowError, IndexError, TypeError):
            return None
        return date


def decode_words(value: str) -> str:
    """A header's text on one line, with its encoded words (RFC 2047) decoded."""
    return " ".join(clean(_ENCODED_WORDS.sub(_decode_run, value)).split())


def _decode_run(run: re.Match[str]) -> str:
    try:
        pieces = decode_header(run[0])
    except HeaderParseError:
        return run[0]
    return "".join(
        data if isinstance(data, str) else decode(data, (charset or "").partition("*")[0])
        for data, charset in pieces
    )


def _one_line(value: str) -> str:
    text = value if value.isascii() else decode(value.encode("ascii", "surrogateescape"))
    return " ".join(text.split())


def _keyword(value: str) -> str:
    return re.split(r'[;\s"]', without_comments(value).lower().strip(' "'))[0]


def without_comments(value: str) -> str:
    """Removes what stands in brackets outside quotes. Comments may nest, or be left open."""
    kept, depth, quoted = [], 0, False
    for token in _TOKEN.findall(value):
        if token == "(" and not quoted:
            depth += 1
        elif depth:
            depth -= token == ")"
            kept.append("" if depth else " ")
        else:
            quoted ^= token == '"'
            kept.append(token)
    return "".join(kept)


def _addresses(value: str) -> list[str]:
    """`email.utils.getaddresses` loses the address after a name with a smiley or an address."""
    uncommented = without_comments(value)  # a smiley in the name opens a comment without end
    bare = re.sub(r'"(?:\\.|[^"\\])*+"', '""', uncommented if "@" in uncommented else value)
    found: list[str] = []
    for mailbox in re.split(r"[,;]", bare.lower()):
        found += re.findall(r"<([^<>]*+)>", mailbox) or [w for w in mailbox.split() if "@" in w]
    return [address.strip(" <>") for address in found]
