"""Hooks that make the reader fail on one mail, as a fault in it would."""

import os
import signal

from pbem.office.interpret import incoming

POISON = "belladonna"


def crashes():
    _poison(lambda: [][0])


def kills():
    """As the kernel does when a mail takes all memory."""
    _poison(lambda: os.kill(os.getpid(), signal.SIGKILL))


def _poison(effect):
    read_mail = incoming.read_mail

    def poisoned(raw, **keywords):
        if POISON.encode() in raw:
            effect()
        return read_mail(raw, **keywords)

    incoming.read_mail = poisoned
