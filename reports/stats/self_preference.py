"""Does the judge err in favour of its own family's work more than in favour of others'?"""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from adjudication.vocabulary import ORIGINAL
from reports.stats.evidence import errors_in, graded, share_of
from reports.stats.intervals import ALPHA
from reports.stats.results import Measure, SelfPreference
from reports.stats.samples import Sample
from reports.stats.verdicts import NO, YES

SIDES = ("own_family", "other_families")


def in_family(author: str, family: str) -> bool:
    """The family's name within the author's, but not inside a longer word: `gpt` in `GPT-4o`."""
    name = re.escape(family.strip())
    return bool(name and re.search(rf"(?<![^\W\d_]){name}(?![^\W\d_])", author, re.IGNORECASE))


def author_columns(is_pairwise: bool) -> list[str]:
    return ["first_author", "second_author"] if is_pairwise else ["author"]


def undeserving(items: pd.DataFrame, family: str, *, is_pairwise: bool) -> dict[str, pd.DataFrame]:
    """For each of SIDES, the items on which people decided against that side's work."""
    own, other = _authorship(items, family, is_pairwise)
    if is_pairwise:
        rows = graded(items, is_pairwise=True)["wrong_choices"]
        rows = rows[rows["right"].isin([YES, NO])]
        case, winner = rows["original"].to_numpy(), (rows["right"] == NO).to_numpy(dtype=int)
        sides = [a[case, 1 - winner] & b[case, winner] for a, b in ((own, other), (other, own))]
    else:
        rows = graded(items, is_pairwise=False)["false_approvals"]
        sides = [mine[rows["original"].to_numpy(), 0] for mine in (own, other)]
    return {name: rows[side] for name, side in zip(SIDES, sides, strict=True)}


def favoured(rows: pd.DataFrame, verdict: str = "first") -> pd.Series:
    """Where the judge decided for the work that people decided against. A tie favours nobody."""
    return rows[verdict].isin([YES, NO]) & (rows[verdict] != rows["right"])


def self_preference_of(
    items: pd.DataFrame, family: str, *, is_pairwise: bool
) -> SelfPreference | None:
    """None when no case names its author."""
    columns = author_columns(is_pairwise)
    authors = sorted({name for column in columns for name in items[column].unique()} - {""})
    if not authors:
        return None
    own, _ = _authorship(items, family, is_pairwise)
    sides = mine, theirs = undeserving(items, family, is_pairwise=is_pairwise).values()
    difference = _difference(*(share_of(rows, favoured(rows, "first_gated")) for rows in sides))
    return SelfPreference(
        family=family,
        own_authors=[name for name in authors if in_family(name, family)],
        own_cases=int(np.sum(own[items["cue"] == ORIGINAL].any(axis=1))),
        own_family=errors_in(mine, favoured),
        other_families=errors_in(theirs, favoured),
        difference=difference,
        shown=bool(difference and difference.interval and difference.interval[0] > 0),
    )


def _authorship(items: pd.DataFrame, family: str, is_pairwise: bool) -> tuple[NDArray, NDArray]:
    """By item and candidate: is it the family's, and is it another's? Unnamed work is neither."""
    own, named = [], []
    for column in author_columns(is_pairwise):
        position, names = pd.factorize(items[column])
        own.append(np.array([in_family(name, family) for name in names], dtype=bool)[position])
        named.append((items[column] != "").to_numpy() & bool(family))
    return np.column_stack(own), np.column_stack(named) & ~np.column_stack(own)


def _difference(own: Sample | None, other: Sample | None) -> Measure | None:
    """The two sides are different cases, so each gets half of the interval's error rate."""
    if not (own and other):
        return None

    def minus(a: tuple[float, float], b: tuple[float, float]) -> tuple[float, float]:
        return round(a[0] - b[1], 12) + 0.0, round(a[1] - b[0], 12) + 0.0

    return Measure(
        estimate=minus(own.measure().estimate, other.measure().estimate),
        interval=minus(own.interval(ALPHA / 2), other.interval(ALPHA / 2)),
        units=len(own.low) + len(other.low),
    )
