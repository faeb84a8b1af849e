"""Changes between two turns, which can be made again on another state."""

import pytest

from pbem.errors import Refused
from pbem.games.changes import (
    Joining,
    Leaving,
    OwnAction,
    Pardon,
    Renaming,
    TakingUp,
    apply,
    own_action,
)
from pbem.games.contract import Entry
from tests.games.sang.field import ARMY, DRAWN, WON, Field

NEW = Entry("Emil", "Emil", [ARMY])


@pytest.mark.parametrize(
    "change",
    [
        TakingUp(position={}),
        Joining(entries=[NEW, Entry("Anne", "Anne", [ARMY])], secret="0" * 64),
        Leaving(player="Emil"),
        Renaming(player="Emil", before="Emil", name="Fritz"),
        Pardon(player="Anne", name="Anne"),
        OwnAction(name="uphold", values=["Anne"]),
        OwnAction(name="unknown", values=[]),
    ],
    ids=lambda change: change.kind,
)
def test_a_change_that_does_not_fit_leaves_the_state_alone(change):
    field = Field.duel()
    before = field.state.model_copy(deep=True)
    with pytest.raises(Refused):
        apply(field.game, field.state, change)
    assert field.state == before


def test_an_action_keeps_only_the_orders_that_decide_it_and_no_private_reason():
    field = Field.duel()
    field.send("Anne", WON)
    field.send("Carl", DRAWN)
    field.send("Bob Martin", "CHALLENGE she cheated")
    change = own_action(field.game, field.round, "uphold", ["Anne"])
    assert "cheated" not in change.model_dump_json() and "Carl" not in change.model_dump_json()
    ruled = apply(field.game, field.state, change).state
    assert ruled.pairing_of("Anne").ruling == field.orders["Anne"]["report"].order.report
    assert field.state.pairing_of("Anne").ruling is None
