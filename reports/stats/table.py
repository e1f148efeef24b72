"""What every report is computed from: a table of calls, and the rules that were registered."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

import pandas as pd
from msgspec import Struct

from adjudication.vocabulary import DecisionKind, Provenance, Severity, Verdict
from reports.stats.context import Context

_OPTIONAL_ITEM_COLUMNS: dict[str, str | float] = {
    "basis": "",
    "after_sight": False,
    "word_change": float("nan"),
    "correct_before": "",
    "correct_after": "",
    "author": "",
    "first_author": "",
    "second_author": "",
}


class Rules(Struct, frozen=True, kw_only=True):
    margin: float = 0.10
    accuracy_floor: float = 0.6
    variant_calls: int = 2
    failures_count_as: Verdict | None = None
    score_clip: float | None = None
    escalate_from: Severity = Severity.CRITICAL
    escalate_false_approvals_from: Severity = Severity.MAJOR

    @classmethod
    def of(cls, settings: Struct) -> Self:
        """The part of a protocol's settings that the statistics read."""
        return cls(**{name: getattr(settings, name) for name in cls.__struct_fields__})


@dataclass
class CallTable:
    """`items` has a row for each original and variant, and `calls` one for each planned verdict.

    items: case, cue, variant, group, expected, task_type, difficulty, split, equivalence, carrier
        and severity, as text that is blank when absent. A severity on an original is for its
        flipped repeat. Optionally `basis`, `after_sight` (set aside by someone who had seen its
        verdicts), `word_change`, "yes" or "no" in `correct_before` and `correct_after`, and
        `author`, or `first_author` and `second_author`.
    calls: item (a position in `items`), call (from 1), outcome, verdict (as shown), score.
    """

    decision: DecisionKind
    provenance: Provenance
    items: pd.DataFrame
    calls: pd.DataFrame
    context: Context = field(default_factory=Context)

    def __post_init__(self) -> None:
        absent = {k: v for k, v in _OPTIONAL_ITEM_COLUMNS.items() if k not in self.items}
        self.items = self.items.assign(**absent)

    @property
    def pairwise(self) -> bool:
        return self.decision is DecisionKind.PAIRWISE


def items_frame(
    frozen: pd.DataFrame, records: Iterable[tuple[int, str, bool | None, bool | None]]
) -> pd.DataFrame:
    """A protocol's items, with each transition record: position, severity and correctness."""
    words = {True: "yes", False: "no", None: ""}
    rows = {at: (severity, words[before], words[after]) for at, severity, before, after in records}
    recorded = pd.DataFrame(
        list(rows.values()), list(rows), ["severity", "correct_before", "correct_after"], str
    )
    items = frozen.rename(columns={"case_key": "case", "variant_key": "variant"})
    return items.astype({"word_change": float}).join(recorded.reindex(items.index, fill_value=""))
