"""Mail servers that misbehave on cue, and one interface to the embedded and the real ones."""

import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from imapclient import IMAPClient

from pbem.mail.connection import Account

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


def mail(subject, body="Hallo"):
    return f"From: uwe@example.net\r\nSubject: {subject}\r\n\r\n{body}\r\n".encode()


def local(port, user="spiel@example.org", password="demo"):
    return Account("127.0.0.1", port, "none", user, lambda: password)


class Mailbox:
    """A fresh mailbox, on Dovecot or on pymap, without a junk folder."""

    def __init__(self, imap, smtp):
        self.imap, self.smtp, self.address = imap, smtp, imap.user
        self.owner = IMAPClient(imap.host, imap.port, ssl=False, timeout=30)
        self.owner.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.owner.plain_login(imap.user, imap.password())
        if self.owner.folder_exists("Junk"):
            self.owner.delete_folder("Junk")

    def put(self, raw, when=None, folder="INBOX"):
        self.owner.append(folder, raw, msg_time=when)

    def uids(self, folder="INBOX"):
        self.owner.select_folder(folder, readonly=True)
        return self.owner.search()

    def remove(self, uid):
        self.owner.select_folder("INBOX")
        self.owner.delete_messages([uid])
        self.owner.expunge()


@contextmanager
def listening(serve):
    """Gives the port on which `serve(socket)` answers each connection."""

    def handle(connection, *_):
        with suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            serve(connection)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handle) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


class Tap:
    """Stands before a plain server, notes what the client says, and can change lines either way."""

    def __init__(self, port):
        self.target = port
        self.said = []
        self.clients = []
        self.to_server = self.to_client = lambda line: line

    def __call__(self, client):
        self.clients.append(client)
        with socket.create_connection(("127.0.0.1", self.target)) as server:
            server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self._answer, args=[server, client], daemon=True).start()
            with client.makefile("rb") as lines:
                for line in lines:
                    self.said.append(line)
                    server.sendall(self.to_server(line))
            server.shutdown(socket.SHUT_RDWR)

    def _answer(self, server, client):
        with suppress(OSError), server.makefile("rb") as lines:
            for line in lines:
                client.sendall(self.to_client(line))
            client.shutdown(socket.SHUT_RDWR)

    def count(self, words):
        return sum(words in line for line in self.said)

    def cut(self):
        for client in self.clients:
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)


@contextmanager
def tapped(account):
    """Gives a tap, and the account that leads through it."""
    tap = Tap(account.port)
    with listening(tap) as port:
        yield tap, local(port, account.user, account.password())
