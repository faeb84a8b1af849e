"""Joining with an army, the very first draw, leaving and being pardoned."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from pbem.errors import Refused
from pbem.games.contract import BadEntry, Column, Entry, GameFull, PlayerId
from pbem.games.dice import Dice
from pbem.games.sang.battle import Army, army_fault
from pbem.games.sang.pairing import drawn
from pbem.games.sang.settings import Settings
from pbem.games.sang.state import Draw, Meeting, Player, State
from pbem.marks import GUTTER
from pbem.text import Text, _

LONGEST_NAME = 60

_EE = re.compile(r"(\d{1,4})(?:[.,]0{0,2}|([.,]50?|\s*½|\s+1/2))?\s*(?:ee)?", re.ASCII | re.I)
_COUNT = re.compile(r"(\d{1,2})(?:[.,]0{1,2})?|-|none|keine?|aucun", re.ASCII | re.I)

COLUMNS = (
    Column("army", _("Army"), ("Armee", "Heer", "Armée"), required=True, by_mail=True),
    Column("ee", _("Size in EE"), ("Size", "Größe", "Taille"), required=True, by_mail=True),
    Column("generals", _("Generals in all"), ("Generäle", "Generale", "Généraux"), by_mail=True),
    Column("allies", _("Allied generals"), ("Verbündete", "Alliierte", "Alliés"), by_mail=True),
    Column("subs", _("Sub-generals"), ("Subgenerals", "Untergenerale", "Sous-généraux")),
)


def enrol(state: State, entries: Sequence[Entry], settings: Settings) -> None:
    joining: dict[PlayerId, Player] = {}
    for entry in entries:
        if len(entry.rows) > 1:
            raise BadEntry(_("{name} can bring only one army.", name=entry.name), entry.player, 1)
        try:
            joining[entry.player] = _player(state, entry)
        except Refused as refusal:
            raise BadEntry(refusal.reason, entry.player) from None
    if beyond := list(joining)[max(settings.max_players - len(state.active), 0) :]:
        raise GameFull(_full(settings), beyond[0])
    state.players |= joining


def draw_newcomers(state: State, secret: bytes) -> list[Meeting]:
    """Pairs those who have no opponent yet, unless an issue has paired this round."""
    tournament = state.current
    if tournament.meetings and not state.draws:
        return []
    tournament.meetings = [meeting for meeting in tournament.meetings if meeting.b]
    hat = [player for player in state.active if not state.pairing_of(player)]
    state.draws.append(Draw(secret=secret.hex(), hat=hat))
    new = [Meeting(round=1, a=a, b=b) for a, b in drawn(hat, Dice(secret))]
    tournament.meetings += new
    return new


def leave(state: State, id_: PlayerId) -> None:
    player = state.players[id_]
    if not player.left:
        player.left, player.left_in = "resigned", state.current.number


def pardon(state: State, id_: PlayerId, settings: Settings) -> None:
    """One who comes back is paired again by the next issue."""
    player = state.players[id_]
    if player.left == "expelled":
        if len(state.active) >= settings.max_players:
            raise Refused(_full(settings))
        player.left, player.left_in = None, 0
    elif not player.nmrs or player.nmrs[-1] < state.current.number - (not state.current.played):
        raise Refused(_("{name} has no NMR in this tournament.", name=player.name))
    player.nmrs = player.nmrs[:-1]


def read_army(row: Mapping[str, str], owner: str) -> tuple[str, Army]:
    shown = "".join(c for c in row.get("army", "") if unicodedata.category(c) != "Cf")
    name = " ".join(unicodedata.normalize("NFC", shown).split())
    odd = any(c in (GUTTER, "@") or unicodedata.category(c) in ("Cc", "Cs") for c in name)
    if odd or len(name) > LONGEST_NAME or not any(map(str.isalpha, name)):
        raise Refused(
            _(
                "An army needs a name of at most {most} characters, with no address or odd signs.",
                most=LONGEST_NAME,
            )
        )
    size = _EE.fullmatch(row.get("ee", "").strip())
    if not size or not 0 < int(size[1]) < 1000:
        raise Refused(
            _(
                "An army's size is from 1 to 999 EE, whole or half, not “{text}”.",
                text=row.get("ee", "")[:40],
            )
        )
    allies = _count(row.get("allies", "0"))
    army = Army(ee=int(size[1]) + (0.5 if size[2] else 0), subs=_subs(row, allies), allies=allies)
    if fault := army_fault(army, owner):
        raise Refused(fault)
    return name, army


def _subs(row: Mapping[str, str], allies: int) -> int:
    if "generals" not in row:
        if "subs" not in row and not allies:
            raise Refused(_("Please say how many generals the army has, its commander included."))
        return _count(row.get("subs", "0"))
    subs = _count(row["generals"]) - 1 - allies
    if subs < 0 or ("subs" in row and subs != _count(row["subs"])):
        raise Refused(
            _("The generals in all must be the commander, the subs and the allies together.")
        )
    return subs


def _count(text: str) -> int:
    if match := _COUNT.fullmatch(text.strip()):
        return int(match[1] or 0)
    raise Refused(_("Generals are counted in whole numbers, not “{text}”.", text=text[:40]))


def _player(state: State, entry: Entry) -> Player:
    former = state.players.get(entry.player)
    if former and not former.left:
        raise Refused(_("{name} is in this tournament already.", name=entry.name))
    if former and former.left == "expelled" and former.left_in == state.current.number:
        raise Refused(_("{name} was expelled, and may join the next tournament.", name=entry.name))
    name, army = read_army(entry.rows[0] if entry.rows else {}, entry.name)
    # Resigning and joining again wipes out no NMR.
    return Player(name=entry.name, army_name=name, army=army, nmrs=former.nmrs if former else [])


def _full(settings: Settings) -> Text:
    return _("The tournament is full: it takes {most} players.", most=settings.max_players)
