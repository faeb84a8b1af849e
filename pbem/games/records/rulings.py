"""Ties a ruling as it was printed to the ruling as data.

A later version may word a translation differently. So a record also keeps the translations that
were used, and is checked with those.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from string import Formatter
from zoneinfo import ZoneInfo

from pbem.errors import PbemError
from pbem.games.records.model import Context, Record, composed
from pbem.text import LANGUAGES, Fixed, Language, Text, Words
from pbem.translation import Translator

# The office's rulings that the checks look for. Messages that issues print are never reworded.
NEW_DICE = "After a restore, the GM replaced this round's dice, as they may have been public."
EXCUSED = "The GM excused {name} for this round."

_LONGEST = 100_000  # characters
_MOST_REPEATS = 5  # of one value in a sentence


class Printing(Translator):
    """Notes the translations that it uses, or takes them from `wording`.

    A record may come from anyone, so it raises `ValueError` at whatever no real ruling holds.
    """

    def __init__(self, language: Language, zone: tzinfo, wording: Sequence[str] = ()) -> None:
        super().__init__(language, zone)
        self._given = iter(wording)
        self.wording: list[str] = []

    def __call__(self, words: Words) -> str:
        if isinstance(words, Fixed) and words.decimals > _MOST_REPEATS:
            raise ValueError("too many decimals")
        if len(printed := super().__call__(words)) > _LONGEST:
            raise ValueError("too long")
        return printed

    def _pattern(self, text: Text) -> str:
        pattern = super()._pattern(text)
        if self.language != "en":
            pattern = next(self._given, pattern)
            self.wording.append(pattern)
        for place, count in Counter(part[1:] for part in Formatter().parse(pattern)).items():
            name, *formats = place
            if name is not None and (
                not name.isidentifier() or any(formats) or count > _MOST_REPEATS
            ):
                raise ValueError("no plain place")
        return pattern


def check_printed(record: Record, context: Context) -> Iterator[str]:
    """Raises if a printed ruling is not its data. Yields a remark on each that was reworded."""
    if len(record.rulings) != len(context.rulings):
        counts = f"{len(record.rulings)} entries, but context.rulings has {len(context.rulings)}"
        raise PbemError(f"rulings has {counts}.")
    try:
        zone = ZoneInfo(context.timezone)
    except (KeyError, ValueError, OSError):
        raise PbemError(f"context.timezone: {context.timezone[:80]!r} is no time zone.") from None
    for index, (printed, ruling) in enumerate(zip(record.rulings, context.rulings, strict=True)):
        printing = Printing(context.language, zone, ruling.wording)
        try:
            then = composed(printing(ruling.text))
            today = composed(Printing(context.language, zone)(ruling.text))
        except (KeyError, ValueError, ArithmeticError):
            raise PbemError(f"context.rulings[{index}] is damaged.") from None
        if printed != then or composed(printing.wording) != ruling.wording:
            raise PbemError(f"rulings[{index}] reads “{printed}”, but its data says “{today}”")
        if printed != today:
            yield f"that “{printed}” means the same as this version's wording, “{today}”"


def tells_of_new_dice(record: Record) -> bool:
    ruling = Text(id=NEW_DICE)
    if record.context:
        return any(one.text == ruling for one in record.context.rulings)
    return any(Translator(language)(ruling) in record.rulings for language in LANGUAGES)
