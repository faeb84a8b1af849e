"""Makes a report of what a passage says, or gives every reason why it is none."""

from collections import Counter
from collections.abc import Iterator

from pbem.errors import Refused
from pbem.games.contract import PlayerId
from pbem.games.sang.battle import Battle, Losses, March, Seat, Side, across, faults
from pbem.games.sang.orders.accounts import Account
from pbem.games.sang.orders.clauses import Outcome
from pbem.games.sang.orders.passages import Passage
from pbem.games.sang.orders.tokens import Cast
from pbem.games.sang.orders.words import CARGOES
from pbem.games.sang.state import Meeting, Player, Report, State
from pbem.text import Text, _

_MOST_LINES_NAMED = 3
_ADVICE = {
    "generals": _(
        "Name each fallen general by rank, as in “cinc, 2 subs, 1 ally”. An army has two to "
        "four generals."
    ),
    "ships": _("Name each lost ship by its cargo, as in “Ships: 1 element, 1 empty”."),
    "buas": _("Say who holds a built-up area, as in “I hold 1 BUA”."),
    "marches": _("Give each flank march as in “1 flank march of 7 EE and 11 bases”."),
    "%": _("Give losses in EE, not in percent."),
}


class BadReport(Refused):
    def __init__(self, *reasons: Text) -> None:
        super().__init__(reasons[0])
        self.reasons = reasons


def cast_of(state: State, player: PlayerId, opponent: PlayerId | None) -> Cast:
    names = {id_: [one.name, one.army_name] for id_, one in state.players.items()}
    mine, his = names.pop(player), names.pop(opponent) if opponent else []
    return Cast(mine, his, [name for name, _army in names.values()])


def report_of(passage: Passage, state: State, meeting: Meeting, player: PlayerId) -> Report:
    names, own = state.names(meeting), meeting.seat_of(player)
    seats: dict[bool, Seat] = {True: own, False: across(own)}
    if passage.stranger or passage.said.rounds - {meeting.round}:
        unpaired = _(
            "That battle was not paired: in round {round}, {a} meets {b}.",
            round=meeting.round,
            **names,
        )
        raise BadReport(unpaired)
    if doubts := list(_doubts(passage)):
        raise BadReport(*doubts)
    outcome = _outcome(passage)
    if outcome.ending == "absent":
        return Report(absent=seats[outcome.mine])
    armies = {seat: state.players[id_] for seat, id_ in meeting.seats.items()}
    accounts = {seats[mine]: account for mine, account in passage.said.accounts.items()}
    if gaps := [gap for seat in armies for gap in _gaps(accounts[seat], armies[seat])]:
        raise BadReport(*gaps)
    battle = Battle(
        winner=seats[outcome.mine] if outcome.ending == "won" else None,
        a=_side(accounts["a"], armies["a"]),
        b=_side(accounts["b"], armies["b"]),
    )
    if impossible := faults(battle, names):
        raise BadReport(*impossible)
    return Report(battle=battle)


def _doubts(passage: Passage) -> Iterator[Text]:
    """Quotes the unclear lines, and hints at what such lines most often lack."""
    rows = [*passage.unclear[:_MOST_LINES_NAMED], *passage.sideless[:_MOST_LINES_NAMED]]
    for row in rows:
        line = " ".join(row.text.split())[:100]
        if row in passage.unclear:
            yield _("This line is not clear: “{line}”", line=line)
        else:
            yield _("It is not clear whose army this is about: “{line}”", line=line)
    topics = {token.field or token.text for row in rows for token in row.tokens}
    if topics & {"PPI", "PPR"}:  # the rules' names for the percentages
        topics.add("%")
    yield from (advice for topic, advice in _ADVICE.items() if topic in topics)


def _outcome(passage: Passage) -> Outcome:
    outcomes = set(passage.said.outcomes)
    for absent in [outcome for outcome in outcomes if outcome.ending == "absent"]:
        outcomes.discard(Outcome("won", not absent.mine))  # "I won, Bob did not turn up"
        accounts = passage.said.accounts.values()
        if any(any(values) for account in accounts for values in account.counts.values()):
            raise BadReport(_("A battle for which a player was absent has no losses."))
    if not outcomes:
        raise BadReport(_("It does not say who won, or that it was a draw."))
    if len(outcomes) > 1:
        raise BadReport(_("It gives more than one outcome."))
    return outcomes.pop()


def _gaps(account: Account, player: Player) -> Iterator[Text]:
    name, counts = player.name, account.counts
    if "ee" not in counts:
        yield _("It does not say how many EE {name} lost.", name=name)
    if any(len(values) > 1 for values in counts.values()):
        yield _("It gives two different figures for the same loss of {name}.", name=name)
    if counts.get("size", {player.army.ee}) != {player.army.ee}:
        yield _(
            "The army of {name} is entered with {ee} EE. Only the GM can change that.",
            name=name,
            ee=player.army.ee,
        )
    halves = [*counts.get("ee", ()), *account.marches[::2]]
    wholes = [n for what, values in counts.items() if what not in ("ee", "size") for n in values]
    if any(n % 0.5 for n in halves) or any(n % 1 for n in [*wholes, *account.marches[1::2]]):
        yield _("The figures for {name} must be whole numbers; only EE may be half.", name=name)
    if max(counts.get("commander", {0})) > 1:
        yield _("{name} has only one commander-in-chief.", name=name)
    if account.sunk.total() > 2 * player.army.ee:
        yield _("{name} cannot have lost that many ships.", name=name)
    if len(account.marches) % 2:
        yield _("Each flank march of {name} needs its EE and its number of bases.", name=name)


def _side(account: Account, player: Player) -> Side:
    count = Counter({what: int(max(values)) for what, values in account.counts.items()})
    lost = Losses(
        elements=count["elements"],
        subs=count["subs"],
        allies=count["allies"],
        commander=bool(count["commander"]),
        baggage=count["baggage"],
        sunk=tuple(cargo for what, cargo in CARGOES.items() for _n in range(account.sunk[what])),
    )
    marches = sorted(zip(account.marches[::2], account.marches[1::2], strict=True))
    return Side(
        **player.army.model_dump(),
        ee_lost=max(account.counts["ee"]),
        lost=lost,
        buas=count["buas"],
        absent_marches=tuple(March(ee=ee, bases=int(n)) for ee, n in marches if ee or n),
    )
