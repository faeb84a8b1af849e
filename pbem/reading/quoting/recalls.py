"""Outlook's notice that the sender wants a mail back. It repeats the subject of that mail."""

import re
from itertools import takewhile

from pbem.lines import Origin
from pbem.reading.headers import Headers
from pbem.reading.mail import RawLine
from pbem.reading.quoting.origins import make_old
from pbem.reading.quoting.subjects import is_inherited, without_tags

_QUOTE_SIGN = "[\"'„“”«»‘’‚「」]"
_LONGEST = 1000  # characters in the notice's one sentence


def mark_recall(mail: Headers, lines: list[RawLine]) -> bool:
    """Whether the mail is such a notice. Only its sentence stays new, so that the GM gets it.

    Exchange gives it a header. Without that, the subject is "Recall: X" in some language, and
    the text is a sentence with X in quotes.
    """
    marked = mail.first("x-callingtelephonenumber").upper().startswith("IPM.")
    recalled = "".join(re.split("[:：]", without_tags(mail.subject), maxsplit=1)[1:]).strip()
    start = next((n for n, x in enumerate(lines) if x.origin is Origin.NEW and not x.is_blank), 0)
    paragraph = list(takewhile(lambda line: not line.is_blank, lines[start : start + 10]))
    sentence = " ".join(" ".join(line.text for line in paragraph)[:_LONGEST].split())
    found = re.fullmatch(rf"(.*?){_QUOTE_SIGN} ?{re.escape(recalled)} ?{_QUOTE_SIGN}(.*)", sentence)
    if found and recalled and (marked or _is_bare(mail.subject, found[1], found[2])):
        before, after = RawLine(found[1]), RawLine(found[2].strip(" ."))
        lines[start : start + len(paragraph)] = [before, RawLine(recalled, Origin.QUOTED), after]
        return True
    if marked:
        make_old(lines)
    return marked


def _is_bare(subject: str, before: str, after: str) -> bool:
    """A notice is no reply, begins with a name, has no numbers of its own and announces nothing."""
    return len(before.split()) > 1 and not (
        is_inherited(subject) or re.search(r"\d|:$", before + after.strip())
    )
