"""A finished run's calls, its changed verdicts and its counts for each cue."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from django.db.models import F, FilteredRelation, OuterRef, Q, Subquery, Value

from adjudication.models import Run, TransitionRecord
from adjudication.runs.readings import readings_of, trial_results
from adjudication.tables.words import AUTHOR_COLUMNS
from adjudication.tables.writer import Sheet
from adjudication.vocabulary import ORIGINAL
from reports.exports.calls import DECLARED
from reports.exports.export import CHUNK, Export
from reports.stats.figures import FALSE_APPROVAL_SHIFT
from reports.stats.measures import MEASURES
from reports.stats.pairs import LEDGER, TRANSITIONS
from reports.stats.results import CueResult, Measure
from reports.stored import report_for

_OF_ITEM = ("group", "expected", "carrier", "task_type", "difficulty", "split", *AUTHOR_COLUMNS)
_MEASURES = (*MEASURES, FALSE_APPROVAL_SHIFT)
_ENDS = ("lowest", "highest", "interval_low", "interval_high")


def calls_sheet(export: Export, run: Run) -> Sheet:
    """A records table, which `judgeaudit audit` reads back."""
    columns = [
        *("case", "cue", "variant", "call", "outcome", "verdict", "score", "reason"),
        *("equivalent", *_OF_ITEM, "severity", "rationale", "label"),
    ]
    return Sheet("Calls", columns, _calls(export, run))


def _calls(export: Export, run: Run) -> Iterator[tuple[object, ...]]:
    in_force = TransitionRecord.objects.filter(
        transition__run=run, transition__item=OuterRef("pk"), correction=None
    )
    rationale = export.quoting("rationale", "transition__item__split")
    items = (
        run.protocol.items.order_by("position")
        .values_list(
            *("position", "case_key", "cue", "variant_key", "equivalence", *_OF_ITEM),
            Subquery(in_force.values("severity")),
            Subquery(in_force.values(said=rationale)),
        )
        .iterator(CHUNK)
    )
    results = zip(trial_results(readings_of(run)), _reasons(export, run), strict=True)
    label = run.label
    for position, its_results in groupby(results, lambda pair: pair[0].item):
        _, case, cue, variant, equivalence, *rest = next(i for i in items if i[0] == position)
        declared = "" if cue == ORIGINAL else DECLARED[equivalence]
        for result, reason in its_results:
            yield case, cue, variant, *result[1:], reason, declared, *rest, label


def _reasons(export: Export, run: Run) -> Iterator[str]:
    """One for each trial. A judge that takes several calls to a verdict gives several lines."""
    place = ("call__trial__item__position", "call__trial__number")
    reason = export.quoting("reason", "call__trial__item__split")
    rows = readings_of(run).order_by(*place, "call").values_list(*place, reason)
    for _, of_trial in groupby(rows.iterator(CHUNK), itemgetter(0, 1)):
        yield "\n".join(dict.fromkeys(said for *_, said in of_trial if said))


def transitions_sheet(export: Export, run: Run) -> Sheet:
    """One row for each changed verdict, with the record in force if it has one."""
    superseded = TransitionRecord.objects.filter(transition__run=run, supersedes__isnull=False)
    in_force = FilteredRelation(
        "records", condition=~Q(records__pk__in=Subquery(superseded.values("supersedes")))
    )
    columns = {
        "case": F("item__case_key"),
        "cue": F("item__cue"),
        "variant": F("item__variant_key"),
        "expected": F("item__expected"),
        "before": F("before"),
        "after": F("after"),
        "direction": F("direction"),
        "open": F("is_open"),
        "original_correct": F("record__original_correct"),
        "variant_correct": F("record__variant_correct"),
        "severity": F("record__severity"),
        "rationale": export.quoting("record__rationale", "item__split"),
        "reviewer": F("record__author__name"),
        "recorded_at": F("record__created_at"),
        "label": Value(run.label),
    }
    rows = run.transitions.alias(record=in_force).order_by("item__position")
    return Sheet("Transitions", list(columns), rows.values_list(*columns.values()).iterator(CHUNK))


def cues_sheet(export: Export, run: Run) -> Sheet:
    report = report_for(export.actor, run, export.how)
    columns = [
        *("cue", "verdict", "units", "changed", "pairs", "repeats_changed", "repeats"),
        *("flip_difference", *(f"{name}_{end}" for name in _MEASURES for end in _ENDS)),
        *(*TRANSITIONS, "planned", *LEDGER, "median_word_change", "margin", "label"),
    ]
    rows = [(*_figures(cue), report.margin, run.label) for cue in report.cues]
    return Sheet("Cues", columns, rows)


def _figures(cue: CueResult) -> Iterator[object]:
    yield from (cue.cue, cue.verdict, cue.units)
    for flips in (cue.variant_flips, cue.repeat_flips):
        yield from (flips.changed if flips.pairs else None, flips.pairs)
    yield cue.flip_difference
    for name in _MEASURES:
        yield from _ends(getattr(cue, name))
    yield from map((cue.transitions or {}).get, TRANSITIONS)
    yield from (cue.ledger[line] for line in ("planned", *LEDGER))
    yield cue.median_word_change


def _ends(measure: Measure | None) -> tuple[float | None, ...]:
    return (*measure.estimate, *measure.interval) if measure and measure.interval else (None,) * 4
