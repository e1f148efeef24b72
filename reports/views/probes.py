"""A study's repairs and probes, and each probe down to its raw replies."""

from collections import defaultdict
from typing import Any

from django import forms
from django.db.models import Prefetch
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from adjudication.judges.probes import MAX_CASES, MAX_REPEATS, Probe, ProbeKind
from adjudication.models import Ability, Attempt, Member, Run, Study
from adjudication.runs import control
from adjudication.runs.probes import PROBES, start_probe, subjects_of
from adjudication.studies.repairing import REPAIRS
from adjudication.views.forms import errors_onto, posted
from adjudication.views.paging import page_of
from adjudication.views.runs.forms import LimitsForm
from adjudication.views.runs.pages import RUNS
from adjudication.views.scoping import scoped
from reports.follow_ups.facts import probe_calls, probe_facts
from reports.stats.probes import ProbeCall, kept_prefill
from reports.stored import open_results
from reports.views.fields import RunField

HOW = "the probe page"


class ProbeForm(forms.Form):
    run = RunField(Run.objects.none(), empty_label=None, label="Judge and cases")
    kind = forms.ChoiceField(choices=ProbeKind.choices(), label="Probe")
    cases = forms.IntegerField(
        label="Cases, at most",
        initial=Probe(kind=ProbeKind.CONTRAST).cases,
        min_value=1,
        max_value=MAX_CASES,
        help_text="Drawn at random from the development cases.",
    )
    repeats = forms.IntegerField(
        label="Times to ask each", initial=1, min_value=1, max_value=MAX_REPEATS
    )
    strong = forms.CharField(
        label="Id of the strong neighbour",
        required=False,
        help_text="For contrast. If blank, a case that should pass is drawn for each.",
    )
    weak = forms.CharField(
        label="Id of the weak neighbour",
        required=False,
        help_text="For contrast. If blank, a case that should fail is drawn for each.",
    )

    def __init__(self, data: Any, study: Study, chosen: str) -> None:
        super().__init__(data, initial={"run": chosen})
        called = RUNS.filter(protocol__study=study, requests_sent__gt=0)
        self.runs = called.exclude(protocol__terms_data__settings__split="held_out").order_by("-pk")
        self.fields["run"].queryset = self.runs  # type: ignore[attr-defined]


@scoped(Study, Ability.READ_RESULTS)
def overview(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    form = ProbeForm(posted(request), study, request.GET.get("run", ""))
    if form.is_valid():
        with errors_onto(form):
            chosen = dict(form.cleaned_data)
            run, kind = chosen.pop("run"), ProbeKind(chosen.pop("kind"))
            return redirect(
                start_probe(
                    actor=actor,
                    protocol=run.protocol,
                    judge_version=run.judge_version,
                    probe=Probe(kind=kind, **chosen),
                    limits=run.limits,
                )
            )
    repairs = REPAIRS.filter(after__protocol__study=study, confirms=None)
    context = {
        "study": study,
        "form": form,
        "repairs": repairs.select_related("confirmation").order_by("-pk"),
        "page": page_of(request, PROBES.filter(protocol__study=study).order_by("-pk")),
    }
    return render(request, "repairs/overview.html", context)


@scoped(PROBES, Ability.READ_RESULTS)
def probe(request: HttpRequest, actor: Member, run: Run) -> HttpResponse:
    limits = LimitsForm(posted(request), initial=run.limits_data)
    if limits.is_valid():
        with errors_onto(limits):
            control.resume_run(actor=actor, run=run, limits=limits.limits())
            return redirect(run)
    facts = probe_facts(actor, run, HOW)
    context = {"study": run.protocol.study, "run": run, "probe": facts, "limits": limits}
    if run.complete and run.calls_planned:
        page = page_of(request, subjects_of(run))
        context |= {"page": page, "rows": _rows(run, [subject.position for subject in page])}
    return render(request, "repairs/probe.html", context)


@scoped(PROBES, Ability.READ_RESULTS)
def case(request: HttpRequest, actor: Member, run: Run, position: int) -> HttpResponse:
    open_results(actor, run, HOW)
    attempts = Prefetch("attempts", Attempt.objects.order_by("pk"))
    calls = run.calls.filter(trial__item__position=position).order_by("pk")
    found = list(calls.select_related("request", "trial__item").prefetch_related(attempts))
    if not found:
        raise Http404
    context = {"study": run.protocol.study, "run": run, "item": found[0].trial.item, "calls": found}
    return render(request, "repairs/probe_case.html", context)


@require_POST
@scoped(PROBES, Ability.LEAD)
def stop(request: HttpRequest, actor: Member, run: Run) -> HttpResponse:
    action = control.cancel_run if "cancel" in request.POST else control.pause_run
    action(actor=actor, run=run)
    return redirect(run)


def _rows(run: Run, positions: list[int]) -> list[dict[str, Any]]:
    """Each case with a cell for each condition, which holds a call for each repeat."""
    plan = run.probe_plan
    conditions = [part.condition for part in plan.parts]
    cells: dict[tuple[int, str], list[tuple[ProbeCall, bool | None]]] = defaultdict(list)
    for call in probe_calls(run, call__trial__item__position__in=positions):
        kept = kept_prefill(call, conditions[1:]) if plan.is_prefilled(call.condition) else None
        cells[call.item, call.condition].append((call, kept))
    return [
        {"item": item, "cells": [(name, cells[item.position, name]) for name in conditions]}
        for item in run.protocol.items.filter(position__in=positions).order_by("position")
    ]
