"""The one computation behind every page, command, export and verifier."""

from collections.abc import Iterator

import pandas as pd

from adjudication.vocabulary import CUES, ORIGINAL, Basis, in_cue_order
from reports.stats.calibration import calibration_of
from reports.stats.caveats import caveats
from reports.stats.drift import drift_of
from reports.stats.evidence import accuracy_of, evidence_of
from reports.stats.figures import figures_of, outcome_counts, samples_of
from reports.stats.gate import gate
from reports.stats.pairs import pair_up
from reports.stats.results import Calls, CueResult, Figures, Report, Result, Subgroup
from reports.stats.self_preference import self_preference_of
from reports.stats.table import CallTable, Rules
from reports.stats.transitions import changed_verdicts, review_of
from reports.stats.verdicts import gather
from reports.stats.win_rates import win_rates_of

BREAKDOWNS = ("task_type", "difficulty", "split")
MAX_SUBGROUPS = 50


def compute_report(table: CallTable, rules: Rules) -> Report:
    is_pairwise, context = table.pairwise, table.context
    items = gather(table, rules)
    pairs = pair_up(items, rules, is_pairwise=is_pairwise)
    cues = _cue_results(pairs, rules, is_pairwise)
    evidence = evidence_of(items, floor=rules.accuracy_floor, is_pairwise=is_pairwise)
    review = review_of(changed_verdicts(items, rules, is_pairwise=is_pairwise))

    results = {evidence.verdict, *(cue.verdict for cue in cues)}
    if Result.FAIL in results:
        verdict = Result.FAIL
    elif results == {Result.PASS} and cues and not review.escalated:
        verdict = Result.PASS
    else:
        verdict = Result.INCONCLUSIVE
    tested = {cue.cue for cue in cues if cue.units}
    return Report(
        verdict=verdict,
        label=table.provenance,
        decision=table.decision,
        margin=rules.margin,
        cases=int((items["cue"] == ORIGINAL).sum()),
        calls=Calls(planned=len(table.calls), outcomes=outcome_counts(items)),
        evidence=evidence,
        cues=cues,
        not_tested=[cue for cue in CUES if cue not in tested],
        review=review,
        breakdowns={by: _subgroups(by, items, pairs, rules, is_pairwise) for by in BREAKDOWNS},
        independent=not (pairs["basis"] == Basis.NOT_INDEPENDENT).any(),
        notes=list(caveats(pairs, rules)),
        self_preference=self_preference_of(items, context.judge_family, is_pairwise=is_pairwise),
        win_rates=win_rates_of(items) if is_pairwise else [],
        calibration=calibration_of(items, context.sample, is_pairwise=is_pairwise),
        drift=drift_of(table, rules),
    )


def subgroup_names(items: pd.DataFrame, by: str) -> pd.Series:
    """Each item's subgroup. Past MAX_SUBGROUPS, the smallest are shown together."""
    names = items[by].astype(str).replace("", "(not given)")
    sizes = names[items["cue"] == ORIGINAL].value_counts().sort_index()
    return names.where(names.isin(sizes.nlargest(MAX_SUBGROUPS).index), "(all others)")


def _by_cue(pairs: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    for cue in in_cue_order(pairs["cue"].unique()):
        yield cue, pairs[pairs["cue"] == cue]


def _cue_results(pairs: pd.DataFrame, rules: Rules, is_pairwise: bool) -> list[CueResult]:
    cues_counted = pairs.loc[pairs["gated"], "cue"].nunique()
    results = []
    for cue, planned in _by_cue(pairs):
        gated, undecided = planned[planned["gated"]], planned[planned["provisional"]]
        samples = samples_of(gated, is_pairwise=is_pairwise)
        provisional = (
            None if undecided.empty else _describe(cue, undecided, undecided, rules, is_pairwise)
        )
        figures = figures_of(cue, planned, gated, samples, rules)
        results.append(
            gate(
                figures,
                samples,
                margin=rules.margin,
                cues_counted=cues_counted,
                provisional=provisional,
            )
        )
    return results


def _describe(
    cue: str, planned: pd.DataFrame, included: pd.DataFrame, rules: Rules, is_pairwise: bool
) -> Figures:
    return figures_of(cue, planned, included, samples_of(included, is_pairwise=is_pairwise), rules)


def _subgroups(
    by: str, items: pd.DataFrame, pairs: pd.DataFrame, rules: Rules, is_pairwise: bool
) -> list[Subgroup]:
    if items[by].nunique() < 2:
        return []
    names = subgroup_names(items, by)
    pair_names = names[pairs.index].to_numpy()
    pairs = pairs.copy()  # joins the columns of each type, so that rows are quick to pick
    return [
        Subgroup(
            name=str(name),
            cases=int((its_items["cue"] == ORIGINAL).sum()),
            evidence=accuracy_of(its_items, is_pairwise=is_pairwise),
            cues=[
                _describe(cue, planned, planned[planned["gated"]], rules, is_pairwise)
                for cue, planned in _by_cue(pairs[pair_names == name])
            ],
        )
        for name, its_items in items.groupby(names)
    ]
