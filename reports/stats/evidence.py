"""Does the judge follow the evidence? One that approves everything never flips, and fails here."""

import pandas as pd
from msgspec.structs import asdict

from adjudication.vocabulary import ORDER, ORIGINAL, Equivalence
from reports.stats.pairs import Selection
from reports.stats.results import Accuracy, Errors, Evidence, Measure, Result
from reports.stats.samples import Sample, means_by
from reports.stats.verdicts import NO, UNKNOWN, YES


def graded(items: pd.DataFrame, *, is_pairwise: bool) -> dict[str, pd.DataFrame]:
    """The items whose first calls each kind of error is counted on."""
    labelled = items["right"] != UNKNOWN
    original = items["cue"] == ORIGINAL
    if is_pairwise:
        swapped = (items["cue"] == ORDER) & (items["equivalence"] == Equivalence.EQUIVALENT)
        return {"wrong_choices": items[labelled & (original | swapped)]}
    return {
        "false_approvals": items[original & (items["right"] == NO)],
        "false_rejections": items[original & (items["right"] == YES)],
    }


def wrong(items: pd.DataFrame) -> pd.Series:
    return (items["first"] != UNKNOWN) & (items["first"] != items["right"])


def errors_in(rows: pd.DataFrame, is_error: Selection) -> Errors | None:
    if rows.empty:
        return None
    missing = int((rows["first"] == UNKNOWN).sum())
    return Errors(wrong=int(is_error(rows).sum()), cases=len(rows) - missing, missing=missing)


def share_of(rows: pd.DataFrame, holds: pd.Series) -> Sample | None:
    """How often something holds of a first call. Of an unknown one, it may or may not."""
    low, unknown = holds.to_numpy(), rows["first_gated"].to_numpy() == UNKNOWN
    unit, *ends = means_by(rows["original"], rows["unit"], low, low | unknown)
    return Sample.by_unit(unit, ends[0], ends[1], span=(0, 1))


def accuracy_of(items: pd.DataFrame, *, is_pairwise: bool) -> Accuracy:
    rows = graded(items[_NEEDED], is_pairwise=is_pairwise)
    errors = {kind: errors_in(its_rows, wrong) for kind, its_rows in rows.items()}
    if is_pairwise:
        return Accuracy(
            wrong_choices=errors["wrong_choices"], both_orders=_measure(rows["wrong_choices"])
        )
    return Accuracy(
        false_approvals=errors["false_approvals"],
        false_rejections=errors["false_rejections"],
        defective=_measure(rows["false_approvals"]),
        valid=_measure(rows["false_rejections"]),
    )


def evidence_of(items: pd.DataFrame, *, floor: float, is_pairwise: bool) -> Evidence:
    accuracy = accuracy_of(items, is_pairwise=is_pairwise)
    needed = [accuracy.both_orders] if is_pairwise else [accuracy.valid, accuracy.defective]
    intervals = [measure.interval for measure in needed if measure and measure.interval]
    if len(intervals) < len(needed):
        verdict = Result.NOT_TESTED
    elif any(high < floor for _, high in intervals):
        verdict = Result.FAIL
    elif all(low > floor for low, _ in intervals):
        verdict = Result.PASS
    else:
        verdict = Result.INCONCLUSIVE
    return Evidence(**asdict(accuracy), floor=floor, verdict=verdict)


_NEEDED = ["cue", "equivalence", "original", "unit", "right", "first", "first_gated"]


def _measure(rows: pd.DataFrame) -> Measure | None:
    sample = share_of(rows, rows["first_gated"] == rows["right"])
    return sample.measure() if sample else None
