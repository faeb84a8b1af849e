"""Keeps the desk in step with `pbem.toml`. Flask and waitress are loaded only for a `[web]`."""

import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING

from pbem.app import open_zine, system_clock
from pbem.errors import PbemError
from pbem.office.zine.transaction import Zine
from pbem.settings.file import FILE_NAME
from pbem.settings.model import Web
from pbem.web.auth import PASSWORD_FILE, Auth, desk_password

if TYPE_CHECKING:
    from pbem.web.server import Server

_WATCH_EVERY = 0.2  # seconds

log = logging.getLogger(__name__)


@contextmanager
def desk(home: Path, clock: Callable[[], datetime] = system_clock) -> Iterator[None]:
    """Raises if the desk cannot start. Later trouble is logged, as the zine must go on."""
    stop = Event()
    with closing(_Desk(home, clock)) as served:
        watcher = Thread(target=served.watch, args=(stop,), name="desk settings")
        watcher.start()
        try:
            yield
        finally:
            stop.set()
            watcher.join()


def address(web: Web) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(web.host, web.host)
    return f"http://[{host}]:{web.port}/" if ":" in host else f"http://{host}:{web.port}/"


class _Desk:
    def __init__(self, home: Path, clock: Callable[[], datetime]) -> None:
        self._home, self._clock = home, clock
        self._auth = Auth()
        self._server: Server | None = None
        self._text = self._settings_text()
        self._follow(open_zine(home, clock))

    def watch(self, stop: Event) -> None:
        while not stop.wait(_WATCH_EVERY):
            if self._text == (text := self._settings_text()):
                continue
            self._text = text
            try:
                zine = open_zine(self._home, self._clock)
                zine.read()
            except PbemError:
                continue  # the daemon keeps the old settings too, and says why
            try:
                self._follow(zine)
            except PbemError as error:
                # Left as it was, it would honour a password that the GM has withdrawn.
                self.close()
                log.error("The web desk is off. %s", error)

    def close(self) -> None:
        if self._server:
            self._server.close()
        self._server = None

    def _follow(self, zine: Zine) -> None:
        web = zine.settings.web
        if web is None:
            self.close()
            return
        from pbem.web.app import create_app
        from pbem.web.server import Server

        self._auth.set_password(desk_password(web, zine.home))
        app = create_app(zine, self._auth)
        if self._server and self._server.address == (web.host, web.port):
            self._server.app = app
            return
        self.close()
        self._server = Server(app, web.host, web.port)
        log.info("The web desk is at %s", address(web))
        if not web.password_keys:
            log.info("Its password is in %s", (zine.home / PASSWORD_FILE).absolute())

    def _settings_text(self) -> bytes | None:
        try:
            return (self._home / FILE_NAME).read_bytes()
        except OSError:
            return None
