"""Reads out of the record what a run's report needs beside its own calls."""

from django.db.models import Count, QuerySet

from adjudication.models import Attempt, DriftCheck, Grade, Run
from adjudication.runs.readings import readings_of, trial_results
from adjudication.vocabulary import ORIGINAL
from reports.stats.context import Baseline, Context, Graded


def context_of(run: Run) -> Context:
    check = DriftCheck.objects.filter(run=run).select_related("schedule__baseline").first()
    return Context(
        judge_family=run.judge_version.config.family,
        sample=_sample(run),
        baseline=_baseline(check) if check else None,
    )


def answers_of(run: Run) -> QuerySet[Attempt]:
    return Attempt.objects.filter(pk__in=readings_of(run).values("attempt"))


def served_models(run: Run) -> dict[str, int]:
    named = answers_of(run).exclude(served_model="")
    return dict(sorted(named.values_list("served_model").annotate(Count("pk"))))


def _sample(run: Run) -> list[Graded]:
    grades = Grade.objects.filter(sampled__run=run).order_by("pk")
    latest = dict(grades.values_list("sampled", "mark"))
    # A correction made with the verdicts in view cannot take a blind grade back.
    blind = dict(grades.filter(blind=True).values_list("sampled", "mark"))
    cases = run.sampled_cases.order_by("item__position").values_list("pk", "item__position")
    return [Graded(position, blind.get(pk, ""), latest.get(pk, "")) for pk, position in cases]


def _baseline(check: DriftCheck) -> Baseline:
    run = check.schedule.baseline
    assert run.ended_at
    on_originals = trial_results(readings_of(run).filter(call__trial__item__cue=ORIGINAL))
    return Baseline(
        run=run.pk,
        ended_at=run.ended_at,
        check=check.number,
        checks_planned=check.schedule.checks_planned,
        served_models=list(served_models(run)),
        calls=[(each.item, each.call, each.outcome, each.verdict) for each in on_originals],
    )
