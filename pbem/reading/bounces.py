"""Finds the addresses to which a bounce says that delivery has failed for good."""

import logging
import re
from email import message_from_bytes

from pbem.reading.headers import ADDRESS
from pbem.reading.mime import Part, read_head

# flufl.bounce is slow on long mail. The address comes early, before the returned mail.
_REPORT_BYTES = 20_000
_LONG_LINE = re.compile(rb"(?m)^(.{500}).+")


def failed_recipients(mail: Part) -> tuple[str, ...]:
    """The result is empty if the mail reports only a delay or a success."""
    reports = [part for part in mail.children if part.type.endswith("delivery-status")]
    blocks = [
        read_head(block)
        for report in reports
        for block in re.split(rb"\n\r?\n", report.content[:_REPORT_BYTES])
    ]
    if actions := [block for block in blocks if "action" in block]:
        named = [
            block.first("original-recipient") or block.first("final-recipient")
            for block in actions
            if block.keyword("action").startswith("fail")
        ]
    else:
        named = mail.first("x-failed-recipients").split(",")
        named = named if any(named) else _from_prose(mail)
    found = (ADDRESS.search(text.rpartition(";")[2]) for text in named)
    return tuple(dict.fromkeys(address[0].lower() for address in found if address))


def _from_prose(mail: Part) -> list[str]:
    from flufl.bounce import scan_message  # slow to import

    logging.getLogger("flufl.bounce").disabled = True  # it logs a traceback for each odd mail
    head = mail.source[:_REPORT_BYTES].encode("ascii", "surrogateescape")
    start = head + b"\n\n" + mail.start
    try:
        message = message_from_bytes(_LONG_LINE.sub(rb"\1", start.replace(b"\r", b"")))
        del message["from"]  # its detectors stumble over an empty or 8-bit sender
        message["From"] = mail.sender or "mailer-daemon"
        found = scan_message(message)
    except Exception:  # its detectors raise all sorts of errors on mail that they don't expect
        return []
    return sorted(a.decode("utf-8", "replace") if isinstance(a, bytes) else a for a in found)
