"""The facts about a new manager, as a roster and the form for joining spell them."""

from collections.abc import Sequence

from pbem.games.contract import AnyGame, Column
from pbem.text import LANGUAGES, _
from pbem.translation import Translator

EMAIL = Column(
    "email",
    _("Email"),
    (
        "mail",
        "address",
        "email address",
        "adresse",
        "mailadresse",
        "e-mail-adresse",
        "courriel",
        "mél",
    ),
    required=True,
)
MANAGER = Column(
    "manager",
    _("Manager"),
    ("name", "nom", "player", "spieler", "joueur", "entraîneur"),
    required=True,
    by_mail=True,
)
LANGUAGE = Column("language", _("Language"), ("sprache", "langue"))
READER_COLUMNS = [
    Column("name", _("Name"), ("nom", "leser", "reader", "lecteur")),
    LANGUAGE,
    Column("state", _("Subscription"), ("status", "zustand", "état", "statut")),
    Column("attachments", _("Attachments")),
]


def columns_of(game: AnyGame) -> list[Column]:
    return [EMAIL, MANAGER, *game.columns]


def spellings(columns: Sequence[Column]) -> dict[str, list[str]]:
    translators = [Translator(language) for language in LANGUAGES]
    return {
        column.key: [column.key, *column.aliases, *(say(column.label) for say in translators)]
        for column in columns
    }
