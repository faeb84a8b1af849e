"""What a GM must know after a restore, or a backup that failed."""

from collections.abc import Iterator

from pbem.office.zine.outbox import Outbox
from pbem.office.zine.transaction import Transaction
from pbem.text import Moment, Words, _, all_of, ngettext

_MOST_LISTED = 20


def of_backup(tx: Transaction) -> Iterator[Words]:
    if error := tx.zine.store.note("backup").get("error"):
        yield _("The automatic backup failed, and will be tried again: {cause}", cause=error)


def of_restore(tx: Transaction) -> Iterator[Words]:
    restored, issue = tx.state.restored, tx.round.issue
    if restored and restored.concerns(issue):
        yield _(
            "The zine was restored from the backup of {made}. What was done after that on the "
            "command line or the desk is lost.",
            made=Moment(at=restored.made),
        )
        if restored.rereading:
            yield _("The next pass reads the mail since then again, and answers none of it.")
        yield from _dice(tx, restored.published)
        if restored.withheld:
            commands = all_of(
                _("{command} ({when})", command=command.upper(), when=Moment(at=at))
                for command, at in restored.withheld[:_MOST_LISTED]
            )
            yield _("These commands by mail were not obeyed again: {commands}.", commands=commands)
    if count := len(Outbox(tx.zine.store, tx.state).held()):
        yield ngettext(
            "{n} mail was queued in the backup, and may have gone out since. It is held until you "
            "say “SEND-HELD” or “DROP-HELD”.",
            "{n} mails were queued in the backup, and may have gone out since. They are held until "
            "you say “SEND-HELD” or “DROP-HELD”.",
            count,
        )


def _dice(tx: Transaction, published: int) -> Iterator[Words]:
    issue = tx.round.issue
    if published >= issue:
        yield _(
            "It seems that issue {issue} went out after the backup, so its dice and orders are "
            "public. To keep its results, close and approve the round while the zine is paused, "
            "after comparing the draft with what went out. To play it anew, say “NEW-DICE” and "
            "then “RESUME”.",
            issue=issue,
        )
        if published > issue:
            yield _(
                "Later issues went out too, up to issue {issue}. They cannot be made again as "
                "they were: of the orders for them, only each manager's latest is kept.",
                issue=published,
            )
    elif tx.state.paused:
        yield _(
            "The zine is paused until you say “RESUME”. Nothing shows so far that issue {issue} "
            "went out already. If it did, its dice are public: say “NEW-DICE” first.",
            issue=issue,
        )
