"""A GM's commands by mail."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from pbem.document import Block
from pbem.errors import Refused
from pbem.letter import LetterKind
from pbem.lines import Line, Origin
from pbem.office.gm import actions, review
from pbem.office.gm.action import Action
from pbem.office.inbox import loop_limits
from pbem.office.inbox.handlers import member_mail
from pbem.office.inbox.requests import manual
from pbem.office.interpret.incoming import Incoming
from pbem.office.maintenance import restore
from pbem.office.rounds import drafts
from pbem.office.zine import Transaction, say, wording
from pbem.office.zine.codes import number_in
from pbem.parsing.keywords import Keyword, Keywords, bare, is_end, passage, prose
from pbem.text import Words, _

_OTHERS = {
    "approve": ("ok, okay, freigabe, freigeben", "ok, okay, approve", "ok, approuver, approbation"),
    "close": ("schliessen", "close", "clore, clôturer"),
    "help": ("hilfe", "help", "aide"),
    "status": ("status", "status", "statut"),
    "why": ("grund", "reason, why", "motif"),
}


@dataclass(frozen=True)
class GmCommand:
    name: str
    values: tuple[str, ...]
    lines: range = field(compare=False)


def commands_in(tx: Transaction, incoming: Incoming) -> list[GmCommand]:
    known = actions.all_actions(tx.zine)
    keywords = Keywords({name: action.keywords for name, action in known.items()} | _OTHERS)
    lines, found, skip = incoming.mail.lines, [], 0

    def command_in(line: Line) -> Keyword | None:
        word = keywords.find(line.text)
        return word if word and _is_command(word, known.get(word.name)) else None

    def is_prose(line: Line) -> bool:
        """Inside a passage of text, only a keyword in capitals is a command."""
        word = command_in(line)
        return not (word and word.typed.isupper())

    for index, line in enumerate(lines):
        if skip or line.origin != Origin.NEW:
            skip = max(0, skip - 1)
            continue
        if (keyword := command_in(line)) is None:
            continue
        action = known.get(keyword.name)
        fields = action.fields if action else ()
        values = [value.strip() for value in keyword.rest.split(":", max(len(fields) - 1, 0))]
        if fields[-1:] == ("text",):
            values += [""] * (len(fields) - len(values))
            below = list(passage(lines, index, to_paragraph_end=bool(values[-1])))
            if keyword.name == "enter":
                below = list(takewhile(lambda one: command_in(one) is None, below))
            elif values[-1]:
                below = list(takewhile(is_prose, below))
            skip = len(below)
            values[-1] = prose([values[-1], *(one.text for one in below if not is_end(one))])
        elif not bare(keyword.rest):
            values = []
        found.append(
            GmCommand(
                keyword.name, tuple(values), range(line.number, lines[index + skip].number + 1)
            )
        )
    return list(dict.fromkeys(found))


def _is_command(keyword: Keyword, action: Action | None) -> bool:
    if keyword.name == "why":
        return keyword.colon
    if not bare(keyword.rest):
        return True
    if action is None or not action.fields:
        return False
    # A sentence that merely begins with the word must not be printed, or mailed to everyone.
    if action.fields == ("text",):
        return keyword.colon
    if keyword.emphatic:
        return True
    first, colon, _more = keyword.rest.partition(":")
    short = len(first.split()) <= 3 and not re.search(r"[,!?]|\.( |$)", first)
    return short and (bool(colon) or len(action.fields) == 1)


def obey(tx: Transaction, incoming: Incoming) -> None:
    mail, commands = incoming.mail, commands_in(tx, incoming)
    why = " ".join(" ".join(command.values) for command in commands if command.name == "why")
    as_manager = _as_manager(tx, incoming, commands)
    commands = [command for command in commands if command.name != "why"]
    alone = len(commands) == 1 and not as_manager
    body: list[Block] = []
    with actions.session(tx, mail.sender, why) as gm:
        for command in commands:
            try:
                body += _obeyed(gm, command, incoming, alone=alone)
            except Refused as refusal:
                body += say(refusal.reason)
    body += as_manager
    if not body:
        body = say(
            _("We found no command in your mail, so nothing changed."),
            _("To approve a draft, reply to it with “OK” alone on a line. “HELP” lists the rest."),
        )
    about = tx.state.counters.get("draft", 0)
    if loop_limits.may_answer(
        tx, loop_limits.BELIEVED, mail.sender, incoming, has_command=bool(commands), about=about
    ):
        tx.post(
            tx.to_gm(mail.sender),
            LetterKind.RECEIPT,
            _("Receipt"),
            body,
            in_reply_to=mail.message_id,
        )


def _as_manager(tx: Transaction, incoming: Incoming, commands: list[GmCommand]) -> list[Block]:
    """A GM who plays may order in the same mail."""
    member = tx.members.at(incoming.mail.sender)
    if member is None:
        return []
    his_too = ("help", "status")
    rest = incoming.without({n for c in commands if c.name not in his_too for n in c.lines})
    understood = rest.understood(tx, member)
    return member_mail.effects(tx, member, rest, understood) if understood.has_command else []


def _check_round(tx: Transaction, incoming: Incoming) -> None:
    """A command about the last round must not be done to this one."""
    mail, issue = incoming.mail, tx.issue.number
    code = tx.codes.first(mail.codes[:1], "draft", mail.sender)
    old_draft = code and code != tx.codes.make("draft", mail.sender, number_in(code))
    if old_draft or (incoming.stamp.arrived < tx.round.opened and tx.state.counters.get("draft")):
        raise Refused(
            _(
                "Issue {last} has been approved meanwhile, so this changed nothing. If you mean "
                "issue {issue}, send it again in reply to this mail.",
                last=issue - 1,
                issue=issue,
            )
        )


def _obeyed(
    gm: actions.Session, command: GmCommand, incoming: Incoming, *, alone: bool
) -> list[Block]:
    tx, mail = gm.tx, incoming.mail
    action = actions.all_actions(tx.zine).get(command.name)
    if restore.withholds(tx, command.name, mail, redrafts=bool(action and action.redrafts)):
        return []
    match command.name:
        case "help":
            return _help(tx)
        case "status":
            return [*wording.deadline(tx), *review.checklist(tx)]
        case "close":
            _check_round(tx, incoming)
            drafts.check_open(tx)
            tx.round.close_requested = True  # the poll that brought this mail is not complete
            return say(gm.log("close", _("The round closes now, and its draft follows.")))
        case "approve":
            if not alone:
                raise Refused(_("Nothing was approved, as your mail holds other commands too."))
            code = tx.codes.first(mail.codes, "draft", mail.sender)
            if code is None:
                raise Refused(_("Nothing was approved: please reply to the draft itself."))
            return say(gm.approve(number_in(code)))
        case _:
            if actions.all_actions(tx.zine)[command.name].for_round:
                _check_round(tx, incoming)
            return say(gm.perform(command.name, command.values))


def _help(tx: Transaction) -> list[Block]:
    entries: list[tuple[Words, Words]] = [
        (_("OK"), _("Approves the draft that you reply to. It must be the only command.")),
        (_("CLOSE"), _("Closes the round now, NMRs included.")),
        (_("STATUS"), _("Shows who has not ordered, the press, and what needs a look.")),
    ]
    for action in actions.all_actions(tx.zine).values():
        keyword = action.keyword(tx.settings.zine.language)
        entries.append((actions.usage(action, keyword), action.summary))
    entries.append((_("REASON: your text"), _("Is logged with the mail's commands.")))
    return [*say(manual.ONE_ON_A_LINE), manual.listed(entries)]


def ask_for_code(tx: Transaction, incoming: Incoming) -> None:
    sender = incoming.mail.sender
    if loop_limits.may_answer(
        tx, loop_limits.HELD, sender, incoming, has_command=bool(commands_in(tx, incoming))
    ):
        note = _(
            "A mail from your address had no valid GM code, so nothing changed. If you wrote it, "
            "send your command again in reply to this mail, or your “OK” in reply to the draft."
        )
        tx.post(
            tx.to_gm(sender),
            LetterKind.CODE_MISSING,
            _("Code missing"),
            say(note),
            in_reply_to=incoming.mail.message_id,
        )
