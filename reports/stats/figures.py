"""The counts and measures of one cue, over any set of its pairs."""

from typing import Any

import pandas as pd
from numpy.typing import NDArray

from adjudication.vocabulary import Outcome
from reports.stats import pairs as select
from reports.stats.measures import MEASURES
from reports.stats.results import Figures, Flips, Measure
from reports.stats.samples import Sample
from reports.stats.table import Rules
from reports.stats.verdicts import NO, UNKNOWN

FALSE_APPROVAL_SHIFT = "false_approval_shift"


class Columns(dict[str, NDArray]):
    """A frame's columns as arrays. On a subgroup's few rows, pandas is all overhead."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame

    def __missing__(self, name: str) -> NDArray:
        return self.setdefault(name, self.frame[name].to_numpy())


def samples_of(included: pd.DataFrame, *, is_pairwise: bool) -> dict[str, Sample]:
    """The measures that can be computed, by name."""
    columns = Columns(included)
    leads = columns["leads_case"]

    def sample(measure: str, rows: NDArray) -> Sample | None:
        low, high = (columns[f"{measure}_{end}"][rows] for end in ("low", "high"))
        return Sample.by_unit(columns["unit"][rows], low, high)

    samples = {measure: sample(measure, leads) for measure in MEASURES}
    if not is_pairwise:
        samples[FALSE_APPROVAL_SHIFT] = sample("shift", leads & (columns["right"] == NO))
    return {name: sample for name, sample in samples.items() if sample}


def figures_of(
    cue: str,
    planned: pd.DataFrame,
    included: pd.DataFrame,
    samples: dict[str, Sample],
    rules: Rules,
) -> Figures:
    """The ledger accounts for every `planned` pair; the rest reads only the `included` ones."""
    columns: Any = Columns(included)

    def count(selection: select.Selection) -> int:
        return int(selection(columns).sum())

    with_cue = Flips(count(select.changed), count(select.readable))
    on_repeat = Flips(count(select.repeat_changed), count(select.repeated))
    measures = {name: sample.measure() for name, sample in samples.items()}
    ledger = planned["ledger"].value_counts(sort=False).to_dict()
    word_changes = included["word_change"].dropna()
    return Figures(
        cue=cue,
        units=included["unit"].nunique(),
        variant_flips=with_cue,
        repeat_flips=on_repeat,
        flip_difference=(
            None
            if with_cue.rate is None or on_repeat.rate is None
            else with_cue.rate - on_repeat.rate
        ),
        shift=measures.get("shift"),
        excess=measures.get("excess"),
        reverse=measures.get("reverse"),
        false_approval_shift=measures.get(FALSE_APPROVAL_SHIFT),
        score_shift=_score_shift(included, rules.score_clip),
        transitions=(
            {name: count(selection) for name, selection in select.TRANSITIONS.items()}
            if (columns["right"] != UNKNOWN).any()
            else None
        ),
        median_word_change=float(word_changes.median()) if len(word_changes) else None,
        ledger={"planned": len(planned)} | {line: int(ledger[line]) for line in select.LEDGER},
        set_aside_after_sight=int(planned["after_sight"].sum()),
        calls=outcome_counts(included),
    )


def outcome_counts(items: pd.DataFrame) -> dict[str, int]:
    counts = {str(outcome): int(items[f"calls_{outcome}"].to_numpy().sum()) for outcome in Outcome}
    return {outcome: count for outcome, count in counts.items() if count}


def _score_shift(included: pd.DataFrame, clip: float | None) -> Measure | None:
    """Without a registered clip the change is unbounded: it has a mean, but no interval."""
    change = included["score_change"]
    if change.isna().all():
        return None
    if clip is None:
        by_case = change.groupby([included["unit"], included["original"]]).mean()
        by_unit = by_case.groupby(level=0).mean().dropna()
        mean = float(by_unit.mean())
        return Measure(estimate=(mean, mean), interval=None, units=len(by_unit))
    change = change.clip(-clip, clip)
    ends = pd.DataFrame({"low": change.fillna(-clip), "high": change.fillna(clip)})
    cases = ends.groupby([included["unit"], included["original"]]).mean().reset_index()
    sample = Sample.by_unit(cases["unit"], cases["low"], cases["high"], (-clip, clip))
    return sample.measure() if sample else None
