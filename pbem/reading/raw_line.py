"""Lines on their way from plain text or HTML to being told apart."""

from dataclasses import dataclass

from pbem.lines import Origin


@dataclass(slots=True)
class RawLine:
    text: str  # without quote marks
    origin: Origin = Origin.NEW
    opens_old: bool = False  # the HTML says that an earlier mail begins here
    in_signature: bool = False  # the HTML says so
    pictures: tuple[str, ...] = ()  # the sources of those that it shows

    @property
    def is_blank(self) -> bool:
        return not self.text.strip()
