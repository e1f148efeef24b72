"""Reads a run's table of calls out of the record."""

import pandas as pd

from adjudication.models import FROZEN_FIELDS, Run, TransitionRecord, Variant
from adjudication.review.standing import standings
from adjudication.runs.readings import TrialResult, readings_of, trial_results
from adjudication.vocabulary import Equivalence, Provenance
from reports.context import context_of
from reports.stats.table import CallTable, Rules, items_frame


def rules_of(run: Run) -> Rules:
    return Rules.of(run.protocol.terms.settings)


def frozen_table(run: Run) -> CallTable:
    protocol = run.protocol
    frozen = protocol.items.order_by("position").values_list(*FROZEN_FIELDS)
    records = TransitionRecord.objects.filter(transition__run=run, correction=None).values_list(
        "transition__item__position", "severity", "original_correct", "variant_correct"
    )
    return CallTable(
        protocol.terms.decision,
        Provenance(run.provenance),
        items_frame(pd.DataFrame(list(frozen), columns=FROZEN_FIELDS), records),
        _calls(list(trial_results(readings_of(run)))),
        context_of(run),
    )


def amended_table(run: Run, frozen: CallTable) -> CallTable | None:
    """With all that has changed since freezing, or None if nothing has."""
    items, calls = frozen.items.copy(), frozen.calls
    overruled = run.protocol.amendments.exclude(case_key="").order_by("pk")
    expected = dict(overruled.values_list("case_key", "expected"))
    overrules = items["case"].isin(expected)
    items.loc[overrules, "expected"] = [expected[case] for case in items.loc[overrules, "case"]]
    _apply_later_decisions(run, items)
    rereading = run.rereadings.order_by("pk").last()
    if rereading:
        calls = _calls(list(trial_results(readings_of(run, rereading))))
    if items.equals(frozen.items) and not rereading:
        return None
    return CallTable(frozen.decision, frozen.provenance, items, calls, frozen.context)


def _calls(results: list[TrialResult]) -> pd.DataFrame:
    return pd.DataFrame(results, columns=TrialResult._fields).astype({"score": float})


def _apply_later_decisions(run: Run, items: pd.DataFrame) -> None:
    protocol = run.protocol
    later = protocol.items.filter(variant__decisions__created_at__gt=protocol.frozen_at)
    positions = dict(later.values_list("variant", "position"))
    called = set(run.trials.filter(item__in=later).values_list("item__position", flat=True))
    variants = Variant.objects.filter(pk__in=later.values("variant"))
    for variant, standing in standings(protocol.study, variants):
        position = positions[variant.pk]
        # A pair that was found equivalent too late to be called has nothing to add.
        if position in called and standing.equivalence is not Equivalence.UNRESOLVED:
            items.loc[position, "equivalence"] = standing.equivalence.value
            items.loc[position, "after_sight"] = standing.after_sight
            items.loc[position, "basis"] = str(
                standing.basis(interested={protocol.frozen_by_id, variant.author_id})
            )
