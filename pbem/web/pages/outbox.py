"""What has become of outgoing mail. Its text is never shown: it holds codes and orders."""

from itertools import islice

from flask import Blueprint, request
from werkzeug.wrappers import Response

from pbem.office.zine.outbox import Delivery, Outbox
from pbem.web.request_context import current, is_sought, leaf, page

RECENT = 500

blueprint = Blueprint("outbox", __name__)


@blueprint.get("/outbox")
def index() -> Response:
    tx = current().zine.read()
    outbox = Outbox(tx.zine.store, tx.state)
    lists = {"failed": outbox.failed()[::-1], "waiting": outbox.pending()}
    shown = request.args.get("show") or next((name for name in lists if lists[name]), "sent")
    deliveries = lists[shown] if shown in lists else _sent(outbox, tx.state.batches)
    found = [
        delivery
        for delivery in deliveries
        if is_sought(delivery.letter.to.address, delivery.letter.to.name)
    ]
    return page(
        "outbox",
        tx=tx,
        shown=shown if shown in lists else "sent",
        counts={name: len(deliveries) for name, deliveries in lists.items()},
        leaf=leaf(found),
        held=len(outbox.held()),
        recent=RECENT,
        error=tx.zine.store.note("sending").get("error"),
    )


def _sent(outbox: Outbox, batches: int) -> list[Delivery]:
    newest = (
        delivery for batch in range(batches, 0, -1) for delivery in outbox.deliveries(batch)[::-1]
    )
    return list(
        islice(
            (delivery for delivery in newest if delivery.result == "sent" and not delivery.erased),
            RECENT,
        )
    )
