"""Failures that a person can mend. Each is shown as one message, never as a traceback."""

from pbem.text import Words


class PbemError(Exception):
    """Exit status 1."""


class SettingsError(PbemError):
    """Wrong usage or settings: exit status 2."""


class Refused(PbemError):
    """The zine will not do this, and nothing has changed. The reason may go out by mail."""

    def __init__(self, reason: Words) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        from pbem.translation import Translator  # Babel is slow to import

        return Translator()(self.reason)


class StoreError(PbemError):
    """The store cannot be read or written. Nothing has changed."""
