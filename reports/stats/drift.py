"""Drift is a cue like any other: the same originals, asked on a later date."""

import numpy as np
import pandas as pd

from adjudication.vocabulary import ORIGINAL, Equivalence, Verdict
from reports.stats.figures import figures_of, samples_of
from reports.stats.gate import gate
from reports.stats.pairs import pair_up
from reports.stats.results import Drift, Result
from reports.stats.table import CallTable, Rules
from reports.stats.verdicts import gather

DATE = "date"


def dated_pairs(table: CallTable, rules: Rules) -> pd.DataFrame:
    """Each original of this run as a variant of itself in the baseline, under its own position."""
    assert table.context.baseline
    originals = table.items[table.items["cue"] == ORIGINAL]
    size = len(originals)
    row = pd.Series(np.arange(size), originals.index)
    then = pd.DataFrame(
        table.context.baseline.calls, columns=["item", "call", "outcome", "verdict"]
    )
    now = table.calls.loc[table.calls["item"].isin(row.index), list(then.columns)]
    calls = [then.assign(item=then["item"].map(row)), now.assign(item=now["item"].map(row) + size)]
    # For pairs, a positive shift is then a lean towards the candidate that is shown first.
    later = originals.assign(
        cue=DATE, equivalence=Equivalence.EQUIVALENT.value, carrier=Verdict.FIRST.value
    )
    dated = CallTable(
        table.decision,
        table.provenance,
        pd.concat([originals, later], ignore_index=True),
        pd.concat(calls, ignore_index=True).assign(score=np.nan),
    )
    pairs = pair_up(gather(dated, rules), rules, is_pairwise=table.pairwise)
    return pairs.set_axis(originals.index)


def drift_of(table: CallTable, rules: Rules) -> Drift | None:
    baseline = table.context.baseline
    if baseline is None:
        return None
    pairs = dated_pairs(table, rules)
    samples = samples_of(pairs, is_pairwise=table.pairwise)
    figures = figures_of(DATE, pairs, pairs, samples, rules)
    # Sharing the error rate over all planned checks keeps a long schedule from crying wolf.
    date = gate(figures, samples, margin=rules.margin, cues_counted=baseline.checks_planned)
    return Drift(
        baseline=baseline.run,
        baseline_ended_at=baseline.ended_at,
        baseline_models=baseline.served_models,
        check=baseline.check,
        checks_planned=baseline.checks_planned,
        date=date,
        drifted=bool(date.effect_shown) and date.verdict is not Result.PASS,
    )
