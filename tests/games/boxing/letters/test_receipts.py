from pbem.document import Specimen
from pbem.games.boxing.letters.receipts import receipt
from pbem.games.boxing.orders.model import Order
from pbem.games.contract import Filed, Round
from pbem.translation import Translator
from tests.games.boxing.orders.mails import JAB, KID, NOW, A, B, typed, veterans


def test_each_line_up_is_printed_once_and_the_new_one_first():
    state, _jab, kid = veterans(JAB, KID)
    thrifty = (6, *A[1:])
    order = Order.line_up(kid, thrifty)
    round_ = Round(3, NOW, state, {"uwe": {order.slot: Filed(order, NOW)}})
    blocks = receipt(round_, "uwe", [order])
    shown = [b.lines[0] if isinstance(b, Specimen) else Translator()(b.text) for b in blocks]
    assert (shown[1], shown[4], len(shown)) == (typed(thrifty), typed(B), 5)
    assert KID in shown[0] and "2 points unused" in shown[2] and JAB in shown[3]
