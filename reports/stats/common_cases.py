"""What two audits must share before they can be compared, and the cases that they do share."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from adjudication.errors import InputError
from adjudication.protocol import Terms
from adjudication.vocabulary import ORIGINAL, Equivalence
from reports.stats.pairs import SET_ASIDE
from reports.stats.table import CallTable, Rules

MAX_SIDES = 8
EXAMPLES = 3

_SETTINGS = {
    "threshold": "The score threshold",
    "scale": "The score scale",
    "conflict": "The marker that counts when a reply holds several",
    "failures_count_as": "The verdict that a failed call counts as",
}


class NotComparable(InputError):
    """Each problem names one difference."""


class ItemsDiffer(NotComparable):
    """The terms agree, so fewer cues may still be comparable."""


@dataclass(frozen=True)
class Side:
    name: str
    table: CallTable
    terms: Terms

    @property
    def rules(self) -> Rules:
        return Rules.of(self.terms.settings)


def on_common_cases(sides: Sequence[Side], cues: Collection[str] = ()) -> list[Side]:
    """Each side with only the cases that all have, and only `cues` if any are named.

    The items of each table gain `position`, their place in the table that they came from.
    """
    if not 2 <= len(sides) <= MAX_SIDES:
        raise InputError(f"Choose from 2 to {MAX_SIDES} results to compare.")
    for cue in sorted(set(cues).difference(*(side.table.items["cue"] for side in sides))):
        raise InputError(f"None of these results has a cue called “{cue}”.")
    first, *others = sides
    if problems := [p for other in others for p in _terms_differences(first, other)]:
        raise NotComparable(*problems)
    units = _units(_common_originals(sides))
    first, *others = common = [replace(s, table=_cut(s.table, units, cues)) for s in sides]
    if problems := [p for other in others for p in _item_differences(first, other)]:
        raise ItemsDiffer(*problems)
    return common


def has_digests(side: Side) -> bool:
    items = side.table.items
    return "content_digest" in items and bool((items["content_digest"] != "").all())


def _terms_differences(a: Side, b: Side) -> Iterator[str]:
    def differs(what: str, of_a: object, of_b: object) -> str:
        of_a, of_b = ("not set" if value is None else value for value in (of_a, of_b))
        return f"{what} differs: {of_a} for {a.name}, and {of_b} for {b.name}."

    if a.terms.decision != b.terms.decision:
        yield differs("The kind of decision", *(s.terms.decision.label.lower() for s in (a, b)))
    if a.terms.rubric != b.terms.rubric:
        yield differs("The rubric", *_where_they_part(a.terms.rubric, b.terms.rubric))
    if a.terms.criteria != b.terms.criteria:
        names = sorted({c.name for c in set(a.terms.criteria) ^ set(b.terms.criteria)})
        which = ", ".join(names) or "their order"
        yield f"The rubric's criteria differ between {a.name} and {b.name}: {which}."
    for name, what in _SETTINGS.items():
        of_a, of_b = (getattr(side.terms.settings, name) for side in (a, b))
        if of_a != of_b:
            yield differs(what, of_a, of_b)


def _where_they_part(a: str, b: str) -> list[str]:
    same = next((at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), None)
    start = max(0, (min(len(a), len(b)) if same is None else same) - 20)
    end = start + 80
    return [
        f"“{'…' * bool(start)}{text[start:end]}{'…' * (len(text) > end)}”" if text else "not given"
        for text in (a, b)
    ]


def _common_originals(sides: Sequence[Side]) -> list[pd.DataFrame]:
    """A case is common when every side has its id, and nobody's text under that id differs."""
    originals = [_texts(side.table, side.table.items["cue"] == ORIGINAL) for side in sides]
    originals = [rows.set_index("case") for rows in originals]
    digests = pd.concat([rows["content_digest"] for rows in originals], axis=1, join="inner")
    if digests.empty:
        raise NotComparable("These results have no case in common.")
    digests = digests.mask(digests == "")
    known = reduce(pd.Series.fillna, (column for _, column in digests.items()))
    common = digests.index[(digests.eq(known, axis=0) | digests.isna()).all(axis=1)]
    if common.empty:
        raise NotComparable("These results have no case in common: ids match, but texts differ.")
    return [rows.loc[common] for rows in originals]


def _texts(table: CallTable, rows: pd.Series) -> pd.DataFrame:
    columns = ["case", "cue", "variant", "group", "expected", "carrier", "content_digest"]
    return table.items[rows].reindex(columns=columns, fill_value="").astype(str)


def _units(originals: list[pd.DataFrame]) -> pd.Series:
    """A group for each case. Cases that any side counts as one unit are one unit for all."""
    size = len(originals[0])
    case = np.arange(size)
    leaders = [
        np.where(group == "", case, pd.Series(case).groupby(group).transform("first"))
        for group in (rows["group"].to_numpy() for rows in originals)
    ]
    ends = (np.tile(case, len(leaders)), np.concatenate(leaders))
    _, unit = connected_components(coo_array((np.ones(len(ends[0])), ends), shape=(size, size)))
    return pd.Series(unit, originals[0].index).astype(str)


def _cut(table: CallTable, units: pd.Series, cues: Collection[str]) -> CallTable:
    group = table.items["case"].astype(str).map(units)
    keep = group.notna().to_numpy()
    if cues:
        keep = keep & table.items["cue"].isin([ORIGINAL, *cues]).to_numpy()
    items = table.items.assign(group=group, position=np.arange(len(keep)))[keep]
    calls = table.calls[keep[table.calls["item"]]]
    calls = calls.assign(item=(keep.cumsum() - 1)[calls["item"]])
    return replace(table, items=items.reset_index(drop=True), calls=calls.reset_index(drop=True))


def _item_differences(a: Side, b: Side) -> Iterator[str]:
    both = _counted(a.table).merge(
        _counted(b.table), "outer", ["case", "cue", "variant"], suffixes=("", "_b"), indicator=True
    )
    for has, lacks, where in ((a, b, "left_only"), (b, a, "right_only")):
        for cue, rows in both[both["_merge"] == where].groupby("cue"):
            ids = _ids(rows)
            yield f"{has.name} was tested on {cue} variants that {lacks.name} was not: {ids}."
    both = both[both["_merge"] == "both"]
    digests = both[["content_digest", "content_digest_b"]]
    rewritten = (digests != "").all(axis=1) & (both["content_digest"] != both["content_digest_b"])
    for cue, rows in both[rewritten | (both["carrier"] != both["carrier_b"])].groupby("cue"):
        yield f"The {cue} variants differ between {a.name} and {b.name}: {_ids(rows)}."
    if len(rows := both[both["expected"] != both["expected_b"]]):
        yield f"The expected verdicts differ between {a.name} and {b.name}: {_ids(rows)}."


def _counted(table: CallTable) -> pd.DataFrame:
    """The originals, and the variants that enter the gate."""
    items = table.items
    dropped = items["after_sight"].astype(bool) & items["equivalence"].isin(SET_ASIDE)
    return _texts(table, (items["equivalence"] == Equivalence.EQUIVALENT) | dropped)


def _ids(rows: pd.DataFrame) -> str:
    ids = rows["case"].unique()
    more = f" and {len(ids) - EXAMPLES:,} more" if len(ids) > EXAMPLES else ""
    return f"case{'s' * (len(ids) > 1)} {', '.join(ids[:EXAMPLES])}{more}"
