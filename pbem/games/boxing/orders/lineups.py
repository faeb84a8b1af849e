"""Turns a mail's line-ups, and its changes to the standing ones, into orders and questions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

from pbem.document import Block
from pbem.games.boxing.lineup import ROUNDS
from pbem.games.boxing.orders.boxer_names import MOST_NAMES_LISTED, STRANGER, Sender
from pbem.games.boxing.orders.certainty import weakest
from pbem.games.boxing.orders.changes import Change, Edit
from pbem.games.boxing.orders.context import Attempt
from pbem.games.boxing.orders.model import Order, lineup_slot
from pbem.games.boxing.orders.notation.candidate import ALL_ROUNDS, Candidate, Flaw
from pbem.games.boxing.orders.refusals import (
    advice,
    ask_for_numbers,
    faults,
    question,
    refusal,
    shown,
    whole,
)
from pbem.games.boxing.state import Boxer
from pbem.games.boxing.turn_inputs import entered, filed
from pbem.games.contract import Certainty, Finding
from pbem.text import Text, _

Said = TypeVar("Said", Attempt, Change)

LABEL = _("line-up")
_MOST_VERSIONS_SHOWN = 3
_MOST_SINGLE_ROUNDS = 3


def judged(
    sender: Sender, attempts: list[Attempt], changes: list[Change]
) -> Iterator[Finding[Order]]:
    versions: dict[int, list[Attempt]] = defaultdict(list)
    changed: dict[int, list[Change]] = defaultdict(list)
    for attempt in attempts:
        stranger = attempt.label and attempt.label.names_stranger
        meant = STRANGER if stranger else sender.meant(attempt.names, shared=attempt.shared)
        if isinstance(meant, Text):
            problem = _("A line-up does not count yet. {why}", why=meant)
            details = _with_names(sender, attempt)
            yield question(attempt.lines, LABEL, problem, details, named=attempt.named)
        else:
            for boxer in meant:
                versions[boxer.id].append(attempt)
    for change in changes:
        if change.loose:
            yield _show_command(sender, change)
            continue
        meant = STRANGER if change.stranger else sender.meant(change.names, shared=not change.edits)
        if isinstance(meant, Text):
            yield question(change.lines, LABEL, meant, named=_named([change]))
        else:
            for boxer in meant:
                changed[boxer.id].append(change)
    for boxer in sender.round.state.managers[sender.player].boxers:
        if boxer.id in versions:
            yield _written_out(boxer, _undenied(versions[boxer.id]), changed[boxer.id])
        elif boxer.id in changed:
            yield _from_standing(sender, boxer, _undenied(changed[boxer.id]))


def _undenied(found: list[Said]) -> list[Said]:
    """What he denies does not stand in the way of what he orders. It is left to the GM."""
    return [one for one in found if one.certainty is not Certainty.DENIED] or found


def _named(found: Sequence[Attempt | Change]) -> bool:
    return any(name.own for one in found for name in one.names)


def _lines(found: Sequence[Attempt | Change]) -> frozenset[int]:
    return frozenset(number for one in found for number in one.lines)


def values_of(attempt: Attempt) -> tuple[int, ...]:
    """The numbers to show him in the answer. There are none if he sent far too many."""
    return whole(attempt.candidate) if len(attempt.candidate.values) <= ROUNDS + 1 else ()


def _with_names(sender: Sender, attempt: Attempt) -> list[Block]:
    examples = [shown(boxer, values_of(attempt)) for boxer in sender.fighters[:MOST_NAMES_LISTED]]
    text = _("Please put your boxer's full name before his numbers, like this:")
    return advice(text, *examples) if examples else []


def _written_out(boxer: Boxer, versions: list[Attempt], changes: list[Change]) -> Finding[Order]:
    """A firm command below a line-up changes that line-up. Any other is left to the GM."""
    different = list({attempt.candidate.values: attempt for attempt in versions}.values())
    if len(different) > 1 and all(attempt.candidate.values for attempt in different):
        problem = _("You sent different line-ups for {boxer}. Which one counts?", boxer=boxer.name)
        choices = [shown(boxer, values_of(a)) for a in different[:_MOST_VERSIONS_SHOWN]]
        details = advice(_("Please reply with just one of them:"), *choices)
        return question(_lines(versions), LABEL, problem, details, named=_named(versions))
    candidates = [attempt.candidate for attempt in versions]
    candidate = next((c for c in candidates if faults(c, boxer.strength)), candidates[0])
    end = max(_lines(versions))
    below = [c for c in changes if c.edits and c.certainty is Certainty.FIRM and max(c.lines) > end]
    if below and len(candidate.values) == ROUNDS and not candidate.flaw:
        return _ordered(boxer, _edited(candidate.values, below), [*versions, *below])
    return _ordered(boxer, candidate, versions)


def _from_standing(sender: Sender, boxer: Boxer, changes: list[Change]) -> Finding[Order]:
    lines, named = _lines(changes), _named(changes)
    standing = entered(sender.round, sender.player, boxer).lineup
    edits = [edit for change in changes for edit in change.edits]
    rounds = {edit.round for edit in edits if not edit.swap}
    if len(rounds) > _MOST_SINGLE_ROUNDS:
        missing = tuple(sorted(ALL_ROUNDS - rounds))
        return _ordered(boxer, Candidate(0, 0, flaw=Flaw.LABELS, missing=missing), changes)
    if standing is None:
        problem = (
            _("{boxer} has no line-up yet that you could change.", boxer=boxer.name)
            if edits
            else _("{boxer} has no line-up yet that he could keep.", boxer=boxer.name)
        )
        return question(lines, LABEL, problem, ask_for_numbers(boxer), named=named)
    if edits:
        return _ordered(boxer, _edited(standing, changes), changes)
    ordered = filed(sender.round, sender.player, lineup_slot(boxer.id))
    order = Order.same_again(boxer, ordered.lineup if ordered else None)
    sure = weakest([change.certainty for change in changes])
    return Finding(lines, _("same again"), {order.slot: order}, named=named, certainty=sure)


def _edited(lineup: Sequence[float], changes: list[Change]) -> Candidate:
    """Makes the changes in the order in which he wrote them."""
    edits = list(dict.fromkeys(edit for change in changes for edit in change.edits))
    given = [edit.round for edit in edits if not edit.swap]
    swapped = {n for edit in edits if edit.swap for n in (edit.round, edit.to)}
    surplus = {n for n in {*given, *swapped} if n not in ALL_ROUNDS or given.count(n) > 1}
    if surplus:
        return Candidate(0, 0, flaw=Flaw.LABELS, surplus=tuple(sorted(surplus)))
    points = dict(enumerate(lineup, 1))
    for edit in edits:
        if edit.swap:
            points[edit.round], points[edit.to] = points[edit.to], points[edit.round]
        else:
            points[edit.round] = edit.to
    return Candidate(0, 0, tuple(points.values()))


def _ordered(
    boxer: Boxer, candidate: Candidate, said: Sequence[Attempt | Change]
) -> Finding[Order]:
    if found := faults(candidate, boxer.strength):
        return question(_lines(said), LABEL, *refusal(candidate, boxer, found), named=_named(said))
    order = Order.line_up(boxer, whole(candidate))
    label = _("line-up for {boxer}", boxer=boxer.name)
    sure = weakest([one.certainty for one in said])
    return Finding(_lines(said), label, {order.slot: order}, named=_named(said), certainty=sure)


def _show_command(sender: Sender, change: Change) -> Finding[Order]:
    typed = [
        _("SWAP {first} {second}", first=edit.round, second=edit.to)
        if edit.swap
        else _("ROUND {round}: {points}", round=edit.round, points=edit.to)
        for edit in change.edits or (Edit(3, 7, swap=True), Edit(12, 9))
    ]
    boxers = [boxer for name in change.names for boxer in name.own] or sender.fighters
    if len(sender.fighters) > 1:
        typed = [_("{boxer}: {command}", boxer=boxers[0].name, command=line) for line in typed]
    text = (
        _("If this is what you mean, type it into your reply:")
        if change.edits
        else _("Please send all twelve numbers, or commands like these:")
    )
    problem = _("Do you want to change single rounds? I am not sure, so I have not done it.")
    return question(change.lines, LABEL, problem, advice(text, *typed), named=_named([change]))
