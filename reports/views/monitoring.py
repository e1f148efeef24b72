"""A study's samples and schedules, and one schedule's checks over time."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from adjudication.models import Ability, Alert, Member, Run, RunState, Schedule, Study
from adjudication.plurals import plural
from adjudication.views.forms import errors_onto
from adjudication.views.scoping import scoped
from reports.monitoring import schedules
from reports.monitoring.alerts import dismiss_alert
from reports.monitoring.chart import drift_chart
from reports.monitoring.history import SCHEDULES, history_for
from reports.monitoring.sampling import MAX_SAMPLE, draw_sample, sampled_runs
from reports.views.fields import RunField

_WORKING = (RunState.RUNNING, RunState.COMPLETE)


class RunForm(forms.Form):
    """Bound only when its own button was pressed, since the page has two forms."""

    prefix: str
    run = RunField(Run.objects.none(), empty_label=None)

    def __init__(self, request: HttpRequest, runs: QuerySet[Run]) -> None:
        sent = request.POST if self.prefix in request.POST else None
        super().__init__(sent, initial={"run": request.GET.get("run")})
        self.fields["run"].queryset = runs  # type: ignore[attr-defined]


class SampleForm(RunForm):
    prefix = "sample"
    size = forms.IntegerField(
        label="Cases to grade",
        initial=100,
        min_value=1,
        max_value=MAX_SAMPLE,
        help_text="To enlarge a sample, ask for more. With 50 defective cases among them and no "
        "error, the judge is shown to approve fewer than 8 in 100 such cases.",
    )


class ScheduleForm(RunForm):
    prefix = "schedule"
    every_days = forms.FloatField(
        label="Days between checks",
        initial=schedules.Plan().every_days,
        min_value=schedules.MIN_DAYS,
        max_value=schedules.MAX_DAYS,
    )
    checks = forms.IntegerField(
        label="Number of checks",
        initial=schedules.Plan().checks,
        min_value=1,
        max_value=schedules.MAX_CHECKS,
        help_text="Each makes as many calls as that run did, within the same limits on spending.",
    )


@scoped(Study, Ability.READ_RESULTS)
def monitoring(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    """Shows no verdict, so that a lead can draw a sample here and still grade it blind."""
    runs = Run.objects.filter(protocol__study=study, state=RunState.COMPLETE).order_by("-pk")
    runs = runs.select_related("judge_version__judge", "protocol")
    baselines = runs.filter(provenance__in=schedules.CALLABLE)
    sample, schedule = SampleForm(request, runs), ScheduleForm(request, baselines)
    if sample.is_valid():
        with errors_onto(sample):
            size = draw_sample(actor=actor, **sample.cleaned_data)
            messages.success(request, _drawn(size, sample.cleaned_data["size"]))
            return redirect("monitoring", study.pk)
    if schedule.is_valid():
        with errors_onto(schedule):
            baseline, plan = (
                schedule.cleaned_data.pop("run"),
                schedules.Plan(**schedule.cleaned_data),
            )
            return redirect(schedules.set_schedule(actor=actor, baseline=baseline, plan=plan))
    watched = SCHEDULES.filter(baseline__protocol__study=study).annotate(started=Count("checks"))
    context: dict[str, Any] = {
        "study": study,
        "samples": sampled_runs(study),
        "schedules": watched.order_by("-pk"),
        "active": watched.filter(next_due__isnull=False).count(),
        "sample_form": sample if runs.exists() else None,
        "schedule_form": schedule if baselines.exists() else None,
    }
    return render(request, "monitoring/study.html", context)


@scoped(SCHEDULES, Ability.READ_RESULTS)
def schedule(request: HttpRequest, actor: Member, schedule: Schedule) -> HttpResponse:
    history = history_for(actor, schedule, "the drift page")
    read = [entry for entry in history if entry.finding]
    context = {
        "study": schedule.baseline.protocol.study,
        "schedule": schedule,
        "margin": schedule.baseline.protocol.terms.settings.margin,
        "history": history,
        "latest": read[-1] if read else None,
        "chart": drift_chart(schedule, read) if read else None,
        "alerts": schedule.alerts.order_by("-pk")[:50],
        "working": sum(not e.finding and e.run.state in _WORKING for e in history),
    }
    return render(request, "monitoring/schedule.html", context)


@require_POST
@scoped(SCHEDULES, Ability.LEAD)
def check_now(request: HttpRequest, actor: Member, schedule: Schedule) -> HttpResponse:
    schedules.check_now(actor=actor, schedule=schedule)
    return redirect(schedule)


@require_POST
@scoped(SCHEDULES, Ability.LEAD)
def stop(request: HttpRequest, actor: Member, schedule: Schedule) -> HttpResponse:
    schedules.stop_schedule(actor=actor, schedule=schedule)
    return redirect(schedule)


@require_POST
@scoped(Alert.objects.select_related("schedule__baseline__protocol"), Ability.LEAD)
def dismiss(request: HttpRequest, actor: Member, alert: Alert) -> HttpResponse:
    dismiss_alert(actor=actor, alert=alert)
    return redirect("study", alert.schedule.baseline.protocol.study_id)


def _drawn(size: int, wanted: int) -> str:
    why = " That is all there are: one with a verdict from each group." if size < wanted else ""
    return f"The sample has {plural(size, 'case')}.{why} Reviewers find it under My queue."
