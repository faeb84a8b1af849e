"""Reads the IMAP server's clock.

IMAP has no command for that. So we append a small mail, the probe, and read its arrival time.
"""

import re
import secrets
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from imapclient import DELETED, SEEN, IMAPClient
from imapclient.exceptions import IMAPClientError

FOLDER = "pbem-clock"
SUBJECT = "pbem-clock-probe"


def read_clock(client: IMAPClient) -> datetime:
    personal = client.namespace().personal if client.has_capability("NAMESPACE") else None
    folder = personal[0][0] + FOLDER if personal else FOLDER
    if not client.folder_exists(folder):
        with suppress(IMAPClientError):  # another process may have just created it
            client.create_folder(folder)
    subject = f"{SUBJECT} {secrets.token_hex(8)}"
    receipt = client.append(folder, f"Subject: {subject}\r\n\r\nSafe to delete.\r\n", [SEEN])
    client.select_folder(folder)
    named = re.search(rb"APPENDUID \d+ (\d+)", receipt)
    uids = [int(named[1])] if named else client.search(["SUBJECT", subject])
    found = client.fetch(uids, ["INTERNALDATE"]).values()
    now: datetime | None = next((item.get(b"INTERNALDATE") for item in found), None)
    if now is None:
        raise IMAPClientError("the probe was not kept")
    # Also delete old probes that a crash left behind. Another process may need a recent one.
    left = client.search(["SUBJECT", SUBJECT, "BEFORE", now.date() - timedelta(days=2)])
    client.add_flags([*uids, *left], [DELETED], silent=True)
    client.expunge()
    return now.astimezone(UTC)
