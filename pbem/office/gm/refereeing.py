"""The actions that the games offer. Each is printed in the issue as a ruling."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from pbem.errors import Refused
from pbem.games.contract import GameAction, RoundAction
from pbem.office.gm.action import Action
from pbem.office.zine.transaction import Transaction, Zine
from pbem.text import Words, _, one_of

Offer: TypeAlias = GameAction[Any] | RoundAction[Any, Any]


def of_games(zine: Zine) -> list[Action]:
    """Where several games offer an action of one name, each also has it behind its ID."""
    by_name: dict[str, dict[str, Offer]] = defaultdict(dict)
    for id_, game in zine.games.items():
        for offer in game.actions():
            by_name[offer.name][id_] = offer
    found = []
    for offers in by_name.values():
        found.append(_action("", offers))
        if len(offers) > 1:
            found += [_action(f"{id_}-", {id_: offer}) for id_, offer in offers.items()]
    return found


def _action(prefix: str, offers: Mapping[str, Offer]) -> Action:
    offer = next(iter(offers.values()))
    de, en, fr = (
        ",".join(prefix + word.strip() for word in words.split(",")) for words in offer.keywords
    )
    run = partial(_rule, offers)
    return Action(
        prefix + offer.name, (de, en, fr), offer.summary, offer.fields, run, redrafts=True
    )


def _rule(offers: Mapping[str, Offer], tx: Transaction, *values: str) -> Words:
    """In the one game that can follow it."""
    ruled, refusals = {}, []
    for id_, offer in offers.items():
        hosted = tx.games[id_]
        state = hosted.state.model_copy(deep=True)
        seen = replace(hosted.round, state=state) if isinstance(offer, RoundAction) else state
        try:
            ruled[id_] = state, offer.run(seen, values)
        except Refused as refusal:
            refusals.append(refusal)
    if not ruled and all(refusal.reason == refusals[0].reason for refusal in refusals):
        raise refusals[0]
    if len(ruled) != 1:
        choices = one_of(f"{id_}-{offers[id_].name}" for id_ in ruled or offers)
        raise Refused(_("Which game do you mean? Write {choices}.", choices=choices))
    [(id_, (state, ruling))] = ruled.items()
    tx.games[id_].changed(state)
    tx.round.rulings.append(ruling)
    return ruling
