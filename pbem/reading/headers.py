"""The values of a mail's headers. Nothing here raises, however broken they are."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email import policy
from email.message import Message
from email.utils import collapse_rfc2231_value, parsedate_to_datetime
from functools import cached_property

from pbem.reading.charsets import clean, decode

_LONGEST_VALUE = 4000  # the library takes quadratic time over parameters and encoded words
_TOKEN = re.compile(r'\\.?|[()"]|[^\\()"]+', re.DOTALL)
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")
ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}")


class _Policy(policy.Compat32):
    """Gives each header as one line of text. The default policy raises on some real mail."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        value = value[:_LONGEST_VALUE]
        text = value if value.isascii() else decode(value.encode("ascii", "surrogateescape"))
        return " ".join(text.split())


POLICY = _Policy()


class Headers(Message):
    """The headers of a mail or a part. Give their names in lower case."""

    def all(self, name: str) -> list[str]:
        """Every header of this name from the top down, each in full and undecoded."""
        return [text for key, text in self.raw_items() if key.lower() == name]

    def first(self, name: str) -> str:
        return self.get(name, "")

    def keyword(self, name: str) -> str:
        """The value in lower case, without parameters and comments."""
        return re.split(r'[;\s"(]', self.first(name).lower().lstrip('"'))[0]

    def parameter(self, key: str, name: str = "content-type") -> str:
        with suppress(TypeError, ValueError):  # the value is encoded wrongly
            value = self.get_param(key, "", name)
            return value if isinstance(value, str) else collapse_rfc2231_value(value)
        return ""

    @cached_property
    def source(self) -> str:
        """All headers, undecoded."""
        return "\n".join(f"{key}: {text}" for key, text in self.raw_items())

    @cached_property
    def subject(self) -> str:
        return decode_words(self.first("subject"))

    @cached_property
    def sender(self) -> str:
        """The address in From, or an empty string if there are several."""
        values = self.all("from")
        if sum(map(len, values)) > _LONGEST_VALUE:
            return ""
        addresses = {found for value in self.get_all("from", []) for found in _addresses(value)}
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
        with suppress(ValueError, OverflowError, IndexError, TypeError):
            date = parsedate_to_datetime(self.first("date")[:100])
            date = date if date.tzinfo else date.replace(tzinfo=UTC)
            date.astimezone(UTC)  # overflows at the ends of the calendar
            return date
        return None


def decode_words(value: str) -> str:
    """A header's text on one line, with its encoded words (RFC 2047) decoded."""
    with suppress(ValueError):  # a word that is no text stays as it is
        value = str(policy.default.header_factory("subject", value))
    return " ".join(clean(value).split())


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
    bare = re.sub(r"(?<=\S) ++(?=@)|(?<=@) ++", "", bare)  # where a comment stood
    found: list[str] = []
    for mailbox in re.split(r"[,;]", bare.lower()):
        found += re.findall(r"<([^<>]*+)>", mailbox) or [w for w in mailbox.split() if "@" in w]
    return [address.strip(" <>") for address in found]
