import json
import re

import pytest

from pbem.lines import Origin
from pbem.reading import read_mail
from pbem.reading.mail import Obstacle
from tests.reading.mails import FIXTURES, texts

EXPECTED = json.loads((FIXTURES / "expected.json").read_text("utf-8"))
REPLIES = [
    name
    for name in EXPECTED
    if re.match(r"(replies|html|mime)/(?!signature-numbers|.*(table|list))", name)
]


def fixture(name):
    return read_mail((FIXTURES / name).read_bytes())


def numbers(mail, origin):
    return [int(number) for text in texts(mail, origin) for number in re.findall(r"\d+", text)]


def test_every_fixture_is_labelled_and_of_its_kind():
    names = [path.relative_to(FIXTURES).as_posix() for path in FIXTURES.rglob("*.eml")]
    kinds = {name: fixture(name).kind for name in names}
    assert kinds == {name: want["kind"] for name, want in EXPECTED.items()}


@pytest.mark.parametrize("name", REPLIES)
def test_the_order_is_the_only_new_numbers_or_else_is_old(name):
    mail, want = fixture(name), EXPECTED[name]
    order = want["lineups"].get("Jürgen Jab", [])
    if want.get("or_ask") and order:
        assert numbers(mail, Origin.OLD)[-12:] == order
        order = []
    assert numbers(mail, Origin.NEW) == order
    assert mail.obstacles == ()


@pytest.mark.parametrize(
    ("name", "obstacle"),
    [
        ("smime-encrypted", Obstacle.ENCRYPTED),
        ("winmail", Obstacle.WINMAIL),
        ("pdf", Obstacle.DOCUMENT),
        ("photo", Obstacle.PICTURE),
    ],
)
def test_unreadable_mail_names_its_obstacle(name, obstacle):
    assert fixture(f"unreadable/{name}.eml").obstacles == (obstacle,)
