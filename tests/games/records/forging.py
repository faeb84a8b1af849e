"""What a forger does: he replays a changed record, and puts it into an archive."""

import json

from pbem.games.records.archive import check_archive, summary
from pbem.games.records.replay import game_in
from pbem.games.verify import Record, parse_record


def recompute(record):
    for id_, part in record["games"].items():
        bare = Record(issue=1, dice=record["dice"], games=record["games"])
        rules, own, dice = game_in(bare, id_)
        part |= rules.replay(own, dice)
        if turn := record.get("context", {}).get("turns", {}).get(id_):
            turn["players"] = rules.state_after(own, dice).active
    return record


def verified(folder, records, earlier=()):
    """What `pbem verify` says of a folder with these records and earlier revisions."""
    for path in folder.glob("*.json"):
        path.unlink()
    for record in records:
        (folder / f"{record['issue']:04}.json").write_text(json.dumps(record))
    for record in earlier:
        (folder / f"{record['issue']:04}-r{record['revision']}.json").write_text(json.dumps(record))
    return checked(folder)


def checked(folder):
    return "\n".join(
        summary(check_archive(folder, lambda path: parse_record(path.read_text("utf-8"))))
    )
