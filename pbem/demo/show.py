"""The demo's course: orders, deadline, draft and issue, round after round."""

import json
import shutil
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from random import Random

from pbem.demo import cast, ringside
from pbem.demo.cast import ABSENT, CARELESS, CAST, YOU, address_of
from pbem.demo.people import PASSWORD, ZINE
from pbem.demo.stage import BOXING, GM, TOURNAMENTS_PER_SEASON, Stage, staged
from pbem.errors import PbemError
from pbem.games.boxing.lineup import written
from pbem.games.demo_players import Script
from pbem.games.registry import DEMO_PLAYERS
from pbem.office.rounds import archive, publishing

_PATIENCE = 120  # seconds

_INVITATION = """
Your turn. Add this account to your mail program, with no encryption:

  Address and user  {you}      Password  {password}
  IMAP              127.0.0.1, port {servers.imap_port}
  SMTP              127.0.0.1, port {servers.smtp_port}

A welcome mail from {zine} is waiting. Reply with twelve numbers, such
as 8 5 4 8 10 3 5 7 6 4 6 4, and the clock jumps to the deadline.

You are also the GM, and approve each issue on the web desk. You can close the
round there too, without a mail program:

  {desk}      Password  {password}

Ctrl-C ends the demo.
"""


def perform(out: Path, seasons: int, tell: Callable[[str], None], *, play: bool) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PbemError(f"Cannot make {out}: {error.strerror}.") from None
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with staged() as stage, suppress(KeyboardInterrupt):
        tell("IMAP and SMTP are up on 127.0.0.1, and the simulated players are joining.")
        show = Show(stage, out, tell)
        for _ in range(seasons * TOURNAMENTS_PER_SEASON):
            show.publish(show.send_orders())
        show.collect_archive()
        tell(f"\nThe issues and their records are in {out.resolve()}")
        if play:
            show.ring.enrol(YOU)
            facts = {"servers": stage.servers, "desk": stage.open_desk(), "zine": ZINE}
            tell(_INVITATION.format(you=YOU.address, password=PASSWORD, **facts))
        while play:
            show.play_with_you()
            show.collect_archive()


class Show:
    def __init__(self, stage: Stage, out: Path, tell: Callable[[str], None]) -> None:
        self._stage, self._out, self._tell = stage, out, tell
        self._chance = Random(1993)
        self._gm = stage.person(GM)
        names = [*(role.manager for role in CAST), *(n for r in DEMO_PLAYERS for n in r.players)]
        self._people = {name: stage.person(address_of(name)) for name in dict.fromkeys(names)}
        self.ring = ringside.Ringside(stage, self._chance)
        for game in DEMO_PLAYERS:
            rows = (f"{address_of(name)},{name},{row}\n" for name, row in game.players.items())
            stage.enrol(game.game, f"email,manager,{game.columns}\n" + "".join(rows))
        for person in self._people.values():
            person.wait_for("Willkommen")

    def send_orders(self) -> list[Script]:
        """Someone who plays in two games orders for both in one mail."""
        tx = self._stage.zine.read()
        issue = tx.round.issue
        self._tell(f"\nIssue {issue}")
        if issue == 1:
            self._people[CARELESS.manager].reply(written([10] * 4 + [5] * 8))
            self._people[CARELESS.manager].wait_for("Eingangsbestätigung")
            self._tell(f"  {CARELESS.manager} sent an illegal line-up, and was told what is wrong.")
        mails = self.ring.orders(issue)
        news = [f"{len(mails)} managers mailed their line-ups and have their receipts."]
        scripts = [game.script(tx.games[game.game].round, self._chance) for game in DEMO_PLAYERS]
        for script in scripts:
            news += script.news
            for name, text in script.mails:
                mails.setdefault(name, []).insert(0, text)
        for name, paragraphs in mails.items():
            self._people[name].reply("\n\n".join(["Moin,", *paragraphs, f"Gruß {name}"]))
        for name in mails:
            self._people[name].wait_for("Eingangsbestätigung")
        self._tell("\n".join(f"  {line}" for line in news))
        return scripts

    def play_with_you(self) -> None:
        read, told = self._stage.zine.read, False
        issue = read().round.issue
        self.send_orders()
        self._tell("  Waiting for your line-up …")
        while True:
            ordered = any(boxer["ordered"] for boxer in self.ring.manager(YOU)["boxers"])
            if (round_ := read().round).issue != issue:
                break
            if round_.draft and not told:
                told = True
                self._tell("  The draft is on the desk. Waiting for your approval …")
            elif ordered and not round_.draft:
                self._stage.clock.skip_to(round_.deadline + timedelta(minutes=1))
            time.sleep(0.5)
        for member in read().managers():  # the issue brings each a fresh code
            if person := self._people.get(member.name):
                person.wait_for(f"Ausgabe {issue}")
        self._tell(f"  Issue {issue} is out.")

    def publish(self, scripts: list[Script]) -> None:
        round_, gm = self._stage.zine.read().round, self._gm
        issue, still_in = round_.issue, self.ring.manager(ABSENT)["active"]
        if still_in and issue > 1:
            self._stage.clock.skip_to(round_.deadline - timedelta(days=3))
            self._people[ABSENT.manager].wait_for("Erinnerung")
        self._stage.clock.skip_to(round_.deadline + timedelta(minutes=1))
        rulings = [ruling for script in scripts for ruling in script.rulings]
        editorial = f"EDITORIAL: {cast.EDITORIALS[(issue - 1) % len(cast.EDITORIALS)]}"
        gm.wait_for("Entwurf")
        gm.reply("\n\n".join([*rulings, editorial]))
        gm.wait_for("Entwurf")
        gm.reply("OK")
        for name, person in self._people.items():
            if name != ABSENT.manager or still_in:
                person.wait_for(f"Ausgabe {issue}")
        news = ["The deadline passed. The GM mailed an editorial, then “OK”."]
        if still_in and issue > 1:
            fate = (
                "boxed with his last line-up"
                if self.ring.manager(ABSENT)["active"]
                else "is expelled"
            )
            news.append(f"{ABSENT.manager} ignored his reminder (NMR {issue - 1}) and {fate}.")
        games = json.loads(self._stage.zine.store.file(publishing.record_file(issue)))["games"]
        news += ringside.review(games[BOXING])
        news += [line for game in DEMO_PLAYERS for line in game.review(games[game.game])]
        self._tell("\n".join(f"  {line}" for line in news))

    def collect_archive(self) -> None:
        zine = self._stage.zine
        published, give_up = zine.home / archive.FOLDER, time.monotonic() + _PATIENCE
        while not (published / f"{zine.read().round.issue - 1:04}.txt").exists():
            if time.monotonic() > give_up:
                raise PbemError("The demo is stuck: the archive is not being written.")
            time.sleep(0.02)
        with zine.store.lock("send"):  # the daemon holds it until the archive is whole
            shutil.copytree(published, self._out, dirs_exist_ok=True)
