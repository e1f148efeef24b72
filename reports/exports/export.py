from dataclasses import dataclass

from django.db.models import Case, F, Q, TextField, Value, When

from adjudication.models import Member
from adjudication.vocabulary import Split

WITHHELD = "[held out]"
CHUNK = 500


@dataclass(frozen=True, kw_only=True)
class Export:
    """Who reads a table, and how much of it they asked for."""

    actor: Member
    how: str = "an export"  # for sightings
    held_out: bool = False  # with the held-out texts, and all that could quote them
    shared: bool = False  # people other than the actor will read it

    def quoting(self, text: str, split: str) -> F | Case:
        """The field `text`, unless the field `split` says that it could quote a held-out case."""
        if self.held_out:
            return F(text)
        withheld = When(Q((split, Split.HELD_OUT), (f"{text}__gt", "")), then=Value(WITHHELD))
        return Case(withheld, default=F(text), output_field=TextField())
