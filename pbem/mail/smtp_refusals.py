"""Decides whether an SMTP refusal concerns one mail or the whole account.

The status code seldom tells, so the wording is matched. Both mistakes are costly: an account's
fault taken for a recipient's fails a whole mailing, and the reverse lets one address block it.
"""

import re
from enum import Enum
from typing import Literal

Stage = Literal["MAIL", "RCPT", "DATA"]


class Fault(Enum):
    """What stops all sending, and what the GM can do about it."""

    LOGIN = ("will not send for this login", "Check smtp.user, smtp.password and smtp.security")
    SENDER = ("refuses the sender", "Check that smtp.user may send as zine.address")
    LIMIT = ("limits how much we may send", "If this lasts, check the sending limits of smtp.user")
    SERVER = ("takes no mail at present", "If this lasts, check smtp.host")


_TOO_LARGE = re.compile(
    r"\b5\.(3\.4|2\.3)\b|message (size|length)|size limit|too (big|large)|MaxMessageSize", re.I
)

# The first match decides. None means that only this recipient or this message is refused.
_WORDINGS = [
    (None, r"InvalidRecipients|user unknown|unknown user|no such user|too many hops"),
    (Fault.LIMIT, r"\b(send(ing)?|relay|submission) ?(limit|quota|rate)|\b5\.4\.5\b"),
    # Exchange reports on the sender's own mailbox in this way, even with "mailbox full".
    (Fault.SENDER, r"STOREDRV\.Submission|SendAsDenied|\b[45]\.1\.[78]\b"),
    (Fault.SENDER, r"sender (address|verif|rejected|refused|denied|(is )?not)"),
    (Fault.SENDER, r"from (address|header)|not owned by|(allowed|permitted) to send (as|fr)"),
    (None, r"\b[45]\.2\.[12]\b|\b5\.1\.([1236]|10)\b|gr[ae]y.?list|receiving mail"),
    (None, r"\b5\.6\.\d+\b|line (length|too long)"),
    (None, r"(mailbox|inbox)\b.{0,30}\b(full|quota|size)|over ?quota|^552 (?![45]\.7).*quota"),
    (Fault.LOGIN, r"^(454|53[0458]) |authenticat|\bauth\b|\blog ?in (first|required)"),
    (Fault.LOGIN, r"\brelay(ing)?\b|rcpthosts|STARTTLS|client host (rejected|.*blocked)"),
    (Fault.LIMIT, r"quota|limit|too (many|much|fast)|throttl|\brate\b|\b4\.5\.3\b"),
    (Fault.LIMIT, r"\bper (\d+ )?(minute|hour|day|connection|session)|unusual sending"),
    (Fault.SENDER, r"account\b.{0,30}\b(blocked|locked|suspended)"),
    (Fault.SERVER, r"\b4\.3\.[125]\b|insufficient system|queue file|^503 "),
]


def account_fault(stage: Stage, answer: str, *, logged_in: bool) -> Fault | None:
    """What an answer such as "550 5.7.1 …" says of the account; None if it concerns one mail."""
    # Addresses and links are removed first, as they might contain any of the words above.
    answer = re.sub(r"\S+@\S+|https?://\S+", "", answer)
    if answer.startswith("5") and _TOO_LARGE.search(answer):
        return None
    fault = next((fault for fault, words in _WORDINGS if re.search(words, answer, re.I)), None)
    if answer.startswith("421"):
        return fault or Fault.SERVER
    if stage == "MAIL":
        return fault or (Fault.SENDER if answer.startswith("5") else Fault.SERVER)
    if not logged_in and re.search(r"5\.7\.1 .*access denied", answer, re.I):
        return Fault.LOGIN  # Postfix's submission port says no more than this
    return fault
