"""Uses IMAP's IDLE to hear of new mail. It can miss some, so the caller must also poll."""

import logging
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from imapclient import IMAPClient

from pbem.errors import PbemError
from pbem.mail.connection import Account
from pbem.mail.imap import FAILURES, connect, drop, examine

log = logging.getLogger(__name__)

# In seconds. Servers allow an IDLE 29 minutes, but routers forget a silent connection sooner.
RENEW_AFTER = 540.0
SHORTEST_PAUSE = 1.0
LONGEST_PAUSE = 300.0


class Watcher(threading.Thread):
    """Calls `on_mail` from its own thread, after the first connection and after each change."""

    def __init__(self, account: Account, folder: str, on_mail: Callable[[], None]) -> None:
        super().__init__(name="pbem-idle", daemon=True)
        self._account = account
        self._folder = folder
        self._on_mail = on_mail
        self._seen: object = None
        self._socket: socket.socket | None = None
        self._stopped = threading.Event()

    def stop(self) -> None:
        self._stopped.set()
        if (connection := self._socket) is not None:
            with suppress(OSError):
                # Ends a blocked read. SSLSocket.shutdown would drop the TLS state that it uses.
                socket.socket.shutdown(connection, socket.SHUT_RDWR)
        if self.is_alive():
            # A thread that is still connecting cannot be interrupted. It ends by itself, silently.
            self.join(0.5)

    def run(self) -> None:
        pause = SHORTEST_PAUSE
        while not self._stopped.is_set():
            began = time.monotonic()
            try:
                client = connect(self._account)
                try:
                    self._socket = client.socket()
                    if not client.has_capability("IDLE"):
                        return
                    self._watch(client)
                finally:
                    self._socket = None
                    drop(client)
            except (PbemError, *FAILURES) as error:
                log.debug("IDLE ended: %s", error)  # if it matters, the next poll reports it
                if time.monotonic() - began > LONGEST_PAUSE:
                    pause = SHORTEST_PAUSE
                self._stopped.wait(pause)
                pause = min(2 * pause, LONGEST_PAUSE)

    def _watch(self, client: IMAPClient) -> None:
        """Returns when stopped, or when a long silence calls for a new connection."""
        woken = False
        while not self._stopped.is_set():
            # Comparing states also finds what came between two IDLEs or connections.
            state = examine(client, self._account, self._folder)
            seen = [state.get(key) for key in (b"UIDVALIDITY", b"UIDNEXT", b"EXISTS")]
            if seen != self._seen and not self._stopped.is_set():
                self._seen = seen
                self._on_mail()
            elif woken:  # but nothing changed; a talkative server must not cause a busy loop
                self._stopped.wait(SHORTEST_PAUSE / 2)
            client.idle()
            client.socket().settimeout(RENEW_AFTER)
            try:
                # select() and idle_check() overlook a line that was buffered with "+ idling".
                client._imap._get_response()
            except TimeoutError:
                return
            client.socket().settimeout(self._account.timeout)
            client.idle_done()
            woken = True
