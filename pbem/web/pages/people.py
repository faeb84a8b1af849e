"""Members and readers."""

from functools import partial

from flask import Blueprint
from werkzeug.wrappers import Response

from pbem.document import Block
from pbem.office.zine import wording
from pbem.office.zine.running_game import RunningGame
from pbem.office.zine.transaction import Transaction
from pbem.web.request_context import current, is_sought, leaf, not_found, page
from pbem.web.seats import seat, seats

blueprint = Blueprint("people", __name__)


@blueprint.get("/members")
def members() -> Response:
    tx = current().zine.read()
    found = [one for one in seats(tx) if is_sought(one.member.name, *one.member.addresses)]
    waiting = [entry for entry in tx.state.applications if entry.admitted]
    return page("members", tx=tx, leaf=leaf(found), waiting=waiting)


@blueprint.get("/members/<player>")
def member(player: str) -> Response:
    tx = current().zine.read()
    found = tx.state.members.get(player) or not_found()
    listed = [hosted for hosted in tx.games.values() if player in hosted.players]
    profile = wording.by_game(listed, lambda hosted: hosted.game.profile(hosted.state, player))
    shown = [] if current().sealed else tx.games_of(found)
    return page(
        "member",
        tx=tx,
        seat=seat(tx, found),
        profile=profile,
        standing=[] if current().sealed else wording.standing(tx, found),
        late=wording.by_game(shown, partial(_late_orders, tx, player)),
    )


def _late_orders(tx: Transaction, player: str, hosted: RunningGame) -> list[Block]:
    stored = tx.round.late.orders.get(hosted.id, {}).get(player, {})
    orders = (hosted.game.order_type.model_validate(one.order) for one in stored.values())
    return [part for one in orders for part in hosted.game.describe(hosted.round, player, one)]


@blueprint.get("/readers")
def readers() -> Response:
    tx = current().zine.read()
    found = [reader for reader in tx.readers.values() if is_sought(reader.name, reader.address)]
    found.sort(key=lambda reader: (not reader.suspended, reader.address))
    return page("readers", tx=tx, leaf=leaf(found))
