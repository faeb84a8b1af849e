"""Kept pairings are no way to choose a draw."""

import copy

import pytest

from pbem.errors import PbemError
from pbem.games.records.archive import summary
from pbem.games.records.chain import Chain
from pbem.games.records.rulings import Printing
from pbem.games.verify import Record
from pbem.text import Text
from tests.games.records.forging import recompute, verified

STAY = "In {game}, the pairings that were mailed stay."


def keeping(record, pairings, revision, id_="dbm"):
    record = copy.deepcopy(record) | {"revision": revision}
    context, part = record["context"], record["games"][id_]
    text, printing = Text(id=STAY, args={"game": part["title"]}), Printing("de", None)
    record["rulings"].append(printing(text))
    ruling = {"text": text.model_dump(mode="json"), "wording": printing.wording, "game": id_}
    context["rulings"].append(ruling)
    context["turns"][id_]["changes"].append({"kind": "kept-pairings", "pairings": pairings})
    if id_ == "dbm":
        part["inputs"]["standings"]["kept"] = pairings
    return recompute(record)


@pytest.fixture
def mailed(records):
    """The pairings in issue 3, which has drawn the second tournament."""
    meetings = records[3]["games"]["dbm"]["inputs"]["standings"]["current"]["meetings"]
    return [[meeting["a"], meeting["b"]] for meeting in meetings]


def test_they_are_proved_by_the_revision_before(records, mailed, tmp_path):
    second = keeping(records[2], mailed, 2)
    said = verified(tmp_path, [*records[:2], second, records[3]], [records[2]])
    assert "issue 3, that the kept pairings of dbm" in said.partition("Not proved:")[0]
    alone = Chain()
    alone.add(Record(**second))
    assert "kept pairings of dbm" in "\n".join(summary(alone)).partition("Not proved:")[2]


def test_no_others_can_be_kept(records, mailed, tmp_path):
    first, ((a, b), (c, _bye)) = records[2], mailed
    chosen, second = [[a, c], [b, None]], keeping(first, mailed, 2)
    for latest, earlier, fault in [
        (keeping(first, chosen, 1), [], "Only a correction keeps pairings"),
        (keeping(first, chosen, 2), [first], "not keep the pairings of revision 1"),
        (keeping(second, chosen, 3), [first, second], "not keep the pairings of revision 2"),
        (keeping(first, mailed, 2, "boxen"), [first], "boxen.changes: It does not keep"),
    ]:
        with pytest.raises(PbemError, match=fault):
            verified(tmp_path, [*records[:2], latest], earlier)
