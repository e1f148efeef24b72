"""The cases behind a figure of a comparison, with what each side said of them."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from adjudication.judges.orders import candidate
from adjudication.vocabulary import ORIGINAL, Outcome
from reports.stats.common_cases import Side
from reports.stats.selections import Selector, selected

WITHOUT_VERDICT = "without_a_verdict"

_KEY = ["case", "cue", "variant"]


class Said(NamedTuple):
    """Every call, in order: its verdict for the candidate, or else how it ended."""

    position: int  # of the item, in that side's own report
    original: list[str]
    variant: list[str]

    @property
    def moved(self) -> bool:
        return len({*self.original, *self.variant}) > 1


def behind(side: Side, selector: Selector) -> pd.DataFrame:
    items, calls = side.table.items, side.table.calls
    if (selector.show, selector.part) == ("calls", WITHOUT_VERDICT):
        return items.iloc[calls.loc[calls["outcome"] != Outcome.VERDICT, "item"].unique()]
    return selected(side.table, side.rules, selector)


def calls_on(side: Side, rows: pd.DataFrame) -> Iterator[Said | None]:
    """For each of `rows`, which may be another side's. None if this side lacks that variant."""
    items, calls = side.table.items, side.table.calls
    items = items[items["case"].isin(rows["case"])]
    index = dict(zip(items[_KEY].itertuples(index=False, name=None), items.index, strict=True))
    words: dict[int, list[str]] = {at: [] for at in items.index}
    theirs = calls[calls["item"].isin(items.index)].sort_values("call")
    for at, outcome, verdict in theirs[["item", "outcome", "verdict"]].to_numpy():
        said = candidate(verdict, side.table.decision, items["cue"][at])
        words[at].append(said or outcome.replace("_", " "))
    for case, cue, variant in rows[_KEY].to_numpy():
        at, original = index.get((case, cue, variant)), index[case, ORIGINAL, ""]
        if at is None:
            yield None
        else:
            yield Said(items["position"][at], words[original], [] if at == original else words[at])
