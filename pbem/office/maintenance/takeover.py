"""Takes up a game that has been played elsewhere. Its roster follows in the same unit of work."""

from collections.abc import Mapping

from pbem.errors import PbemError, Refused, SettingsError
from pbem.office.zine.running_game import RunningGame
from pbem.office.zine.transaction import Transaction

LAST_ISSUE = 9000  # the files' names have four digits


def begin_at(tx: Transaction, issue: int) -> None:
    state = tx.state
    if not 1 <= issue <= LAST_ISSUE:
        raise SettingsError(f"--issue must be from 1 to {LAST_ISSUE}.")
    if issue == tx.round.issue:
        return
    # The codes that have been sent out are bound to the issue's number.
    if state.members or tx.round.next_secret or tx.round.issue != state.first_issue:
        raise PbemError(
            f"--issue: this zine is at issue {tx.round.issue} already. Its first number can "
            "be set only with its first roster."
        )
    state.first_issue = tx.round.issue = issue


def take_up(tx: Transaction, hosted: RunningGame, position: Mapping[str, str]) -> None:
    known = hosted.game.position
    if unknown := [key for key in position if key not in known]:
        keys = f"It takes {' and '.join(known)}" if known else "It takes none"
        raise SettingsError(f"--set: the game {hosted.id} has no {unknown[0]!r}. {keys}.")
    waiting = any(one.game == hosted.id and one.admitted for one in tx.state.applications)
    if hosted.players or waiting:
        raise PbemError(f"--set: {hosted.id} has begun here. It goes with a game's first roster.")
    if tx.round.draft:
        raise PbemError("--set: a draft is waiting. Approve it first.")
    try:
        hosted.game.take_up(hosted.state, position)
    except Refused as refusal:
        raise SettingsError(f"--set: {refusal}") from None
    hosted.changed()
