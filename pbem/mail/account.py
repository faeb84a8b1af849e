"""How to reach a mail server, and what can go wrong there."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pbem.errors import PbemError

LOGIN_PAUSE = 600.0  # seconds


class MailError(PbemError):
    """The server is out of reach or refuses us. The message names the setting to check."""


class LoginRefused(MailError):
    """Trying again with the same secret will not help."""


class LoginLimiter:
    """Does not try a refused password again for a while, as providers lock such accounts."""

    def __init__(self) -> None:
        self._refused: tuple[str, float, str] | None = None

    @contextmanager
    def trying(self, secret: str) -> Iterator[None]:
        if self._refused:
            refused, at, message = self._refused
            if secret == refused and time.monotonic() - at < LOGIN_PAUSE:
                raise LoginRefused(message)
        try:
            yield
        except LoginRefused as error:
            self._refused = secret, time.monotonic(), str(error)
            raise


@dataclass(frozen=True)
class Account:
    host: str
    port: int
    security: Literal["tls", "starttls", "none"]
    user: str | None
    password: Callable[[], str]  # called at each login, as it may run a command
    ca_file: Path | None = None
    timeout: float = 30
    oauth: bool = False  # if true, `password` returns an access token
    login_limiter: LoginLimiter = field(default_factory=LoginLimiter, init=False, compare=False)
