"""Runs `pbem` as a GM does: in a process of its own, in a pipe or at a terminal."""

import os
import pty
import select
import subprocess
import sys
import termios
import time
from contextlib import contextmanager

from tests.harness import toml
from tests.process import completed
from tests.rig import eventually


def command(home, *arguments):
    return [sys.executable, "-m", "pbem", "--home", str(home), *map(str, arguments)]


def pbem(home, *arguments, typed=""):
    return completed(["--home", home, *arguments], typed)


def write_settings(home, tables):
    path = home / "pbem.toml"
    path.write_text(toml(tables), "utf-8")
    path.chmod(0o600)


class Terminal:
    def __init__(self, process, handle):
        self.process, self._handle = process, handle
        self._shown, self._answered = b"", 0

    @property
    def screen(self):
        return self._shown.decode(errors="replace").replace("\r\n", "\n")

    def wait_for(self, words):
        limit = time.monotonic() + 60
        while words.encode() not in self._shown[self._answered :]:
            assert time.monotonic() < limit, self.screen
            assert self._read(), self.screen

    def answer(self, question, text, *, hidden=False):
        self.wait_for(question)
        if hidden:
            eventually(lambda: not termios.tcgetattr(self._handle)[3] & termios.ECHO, "no echo")
        self._answered = len(self._shown)
        os.write(self._handle, text.encode() + b"\n")

    def finish(self):
        limit = time.monotonic() + 60
        while self._read():
            assert time.monotonic() < limit, self.screen
        return self.process.wait()

    def _read(self):
        try:
            if select.select([self._handle], [], [], 1)[0]:
                self._shown += (more := os.read(self._handle, 65536))
                return bool(more)
        except OSError:
            return False
        return True


@contextmanager
def terminal(home, *arguments):
    ours, its = pty.openpty()
    env = {"TERM": "xterm", "COLUMNS": "80", "PYTHONUTF8": "1"}
    streams = {"stdin": its, "stdout": its, "stderr": its}
    line = command(home, *arguments)
    with subprocess.Popen(line, **streams, env=env, start_new_session=True) as process:
        os.close(its)
        try:
            yield Terminal(process, ours)
        finally:
            process.kill()
            os.close(ours)
