"""A line while its origin is being worked out. The result is a `pbem.lines.Line`."""

from dataclasses import dataclass

from pbem.lines import Origin


@dataclass(slots=True)
class RawLine:
    text: str  # without quote marks
    origin: Origin = Origin.NEW
    opens_old: bool = False  # the markup says that an earlier mail begins here
    in_signature: bool = False  # it stands in an HTML signature element
    pictures: tuple[str, ...] = ()  # the `src` of each picture in this line

    @property
    def is_blank(self) -> bool:
        return not self.text.strip()
