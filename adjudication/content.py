"""What a judge is shown of a case or variant."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace


class Content(Struct, frozen=True, kw_only=True):
    """The work is `text`, or `first` and `second` in a pairwise study."""

    task: str = ""
    source: str = ""
    text: str = ""
    first: str = ""
    second: str = ""

    def swapped(self) -> Self:
        return replace(self, first=self.second, second=self.first)

    def over(self, original: "Content") -> "Content":
        """A variant gives only what differs, so its blanks are filled from the original."""
        return Content(**{name: getattr(self, name) or getattr(original, name) for name in PARTS})

    def word_count(self) -> int:
        return sum(len(getattr(self, name).split()) for name in PARTS)


PARTS = Content.__struct_fields__
PART_NAMES = {
    "task": "Task",
    "source": "Sources",
    "text": "The work",
    "first": "First candidate",
    "second": "Second candidate",
}
