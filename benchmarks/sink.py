"""Postfix's `smtp-sink`, which accepts mail, counts it and throws it away."""

import re
import socket
import subprocess
import threading
from contextlib import suppress
from typing import Self

from tests.rig import eventually
from tests.web.desk import free_port

HOST = "127.0.0.1"
TIMEOUT = 900  # seconds


def listens(port: int) -> bool:
    with suppress(OSError), socket.create_connection((HOST, port)):
        return True
    return False


class Sink:
    def __enter__(self) -> Self:
        self.port, self.count = free_port(), 0
        self._counted = threading.Condition()
        command = ["/usr/sbin/smtp-sink", "-c", "-u", "nobody", f"{HOST}:{self.port}", "100"]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        threading.Thread(target=self._listen, daemon=True).start()
        eventually(lambda: listens(self.port), "smtp-sink")
        return self

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        self._process.wait()

    def wait_for(self, count: int) -> None:
        with self._counted:
            if not self._counted.wait_for(lambda: self.count >= count, TIMEOUT):
                raise TimeoutError(f"smtp-sink has {self.count} mails of {count}")

    def _listen(self) -> None:
        assert self._process.stdout
        while chunk := self._process.stdout.buffer.read1():
            if counts := re.findall(rb"mesg=(\d+)\r", chunk):
                with self._counted:
                    self.count = int(counts[-1])
                    self._counted.notify_all()
