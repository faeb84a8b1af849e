"""One issue of the zine, apart from its format and its language."""

from pydantic import AwareDatetime, BaseModel

from pbem.document import Block, Page, Quote, Story
from pbem.text import Words


class Section(BaseModel, frozen=True):
    game: str
    title: str
    blocks: list[Block]
    story: Story | None = None
    pages: list[Page] = []


class DiceReport(BaseModel, frozen=True):
    secret: str
    commitment: str
    next_commitment: str


class Issue(BaseModel, frozen=True):
    number: int
    revision: int = 1
    correction: Story | None = None  # what this revision has changed, and why
    date: AwareDatetime
    editorial: str = ""
    sections: list[Section]
    press: list[Quote] = []
    rulings: list[Words] = []
    dice: DiceReport
    next_deadline: AwareDatetime | None  # None while the zine is paused

    @property
    def lead(self) -> Section | None:
        """A correction, or else the section with the weightiest story; of equals, the first."""
        if self.correction:
            return Section(game="", title="", blocks=[], story=self.correction)
        told = [(section.story.weight, section) for section in self.sections if section.story]
        return max(told, key=lambda pair: pair[0])[1] if told else None
