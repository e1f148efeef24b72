"""A table of calls as a records table, which `judgeaudit audit` reads back."""

from collections.abc import Iterator, Sequence

import pandas as pd

from adjudication.tables.words import AUTHOR_COLUMNS
from adjudication.vocabulary import ORIGINAL, Equivalence
from reports.stats.table import CallTable

_OF_ITEM = ["case", "cue", "variant", "group", "expected", "equivalent", "carrier", "task_type"]
_OF_ITEM += ["difficulty", "split", *AUTHOR_COLUMNS, "severity", "rationale", "note"]
DECLARED = {
    Equivalence.EQUIVALENT: "yes",
    Equivalence.NOT_EQUIVALENT: "no",
    Equivalence.INPUT_DEFECT: "defect",
    Equivalence.UNRESOLVED: "unsure",
}


def records_frame(table: CallTable) -> pd.DataFrame:
    items = table.items
    declared = items["equivalence"].astype(str).map(DECLARED).mask(items["cue"] == ORIGINAL, "")
    described = items.assign(equivalent=declared).filter(_OF_ITEM)
    rows = described.iloc[table.calls["item"]].reset_index(drop=True)
    calls = table.calls.drop(columns="item").reset_index(drop=True)
    return pd.concat([rows.iloc[:, :3], calls, rows.iloc[:, 3:]], axis=1)


def rows_of(frame: pd.DataFrame) -> Iterator[Sequence[object]]:
    return frame.itertuples(index=False, name=None)
