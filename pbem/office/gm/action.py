"""What a GM's action is, and the look-ups that several of them share."""

from collections.abc import Callable
from dataclasses import dataclass

from pbem.errors import Refused
from pbem.office.zine.state import Member
from pbem.office.zine.transaction import Transaction
from pbem.parsing.names import fold, parts
from pbem.text import LANGUAGES, Language, Text, Words, _, one_of


@dataclass(frozen=True)
class Action:
    """`run` takes the work and a string for each field. It refuses before it changes anything."""

    name: str
    keywords: tuple[str, str, str]  # German, English, French; alternatives after commas
    summary: Text
    fields: tuple[str, ...]
    run: Callable[..., Words]
    redrafts: bool = False
    for_round: bool = False  # it is about the round in hand, and wrong in the next

    def keyword(self, language: Language) -> str:
        """As the GM is told to write it."""
        return self.keywords[LANGUAGES.index(language)].split(",")[0].upper()


_LABELS = {
    "manager": _("Manager"),
    "text": _("Text"),
    "number": _("No."),
    "deadline": _("Deadline"),
    "applicant": _("Applicant"),
    "address": _("Email"),
    "name": _("Name"),
    "issue": _("Issue"),
    "recipient": _("Recipient"),
}


def label(field: str) -> Text:
    """A game's field is looked up in the catalogues by its capitalised name."""
    return _LABELS.get(field) or Text(id=field.capitalize())


def find_member(tx: Transaction, who: str) -> Member:
    """By address, by name, or by words of a name that only he has."""
    if member := tx.members.at(who.lower()):
        return member
    everyone = tx.members.all()
    found = [member for member in everyone if fold(member.name) == fold(who)]
    if not found and (words := set(parts(who))):
        found = [member for member in everyone if words.issubset(parts(member.name))]
    if not found:
        raise Refused(_("There is no manager “{who}”.", who=who[:80]))
    if len(found) > 1:
        addresses = one_of(member.addresses[0] for member in found[:10])
        raise Refused(
            _("“{who}” fits several managers. Write {addresses}.", who=who, addresses=addresses)
        )
    return found[0]


def find_manager(tx: Transaction, who: str) -> Member:
    member = find_member(tx, who)
    if not tx.games_of(member):
        raise Refused(_("{name} no longer plays.", name=member.name))
    return member
