"""A run's report, the cases behind each of its numbers, and the calls behind each case."""

from typing import Any, NamedTuple

from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from adjudication.judges import parsing
from adjudication.judges.orders import candidate
from adjudication.judges.trials import Part
from adjudication.models import Ability, Attempt, Call, Item, Member, Reading, Run, TransitionRecord
from adjudication.review.decisions import visible_decisions
from adjudication.review.sightings import saw_held_out
from adjudication.runs.amendments import amendments_of
from adjudication.studies.amendments import visible_amendments
from adjudication.validation import convert
from adjudication.views.comparison import compare
from adjudication.views.paging import page_of
from adjudication.views.runs.pages import RUNS
from adjudication.views.scoping import scoped
from adjudication.vocabulary import Outcome, Split
from reports.monitoring.wording import listing
from reports.record import frozen_table, rules_of
from reports.stats.selections import Selector, selected
from reports.stats.table import CallTable, Rules
from reports.stored import open_results, report_for
from reports.views.titles import selection_title


class CallRow(NamedTuple):
    position: int
    number: int
    part: Part
    reading: Reading | parsing.Reading
    verdict: str  # for pairs the candidate, not the slot


@scoped(RUNS, Ability.READ_RESULTS)
def report(request: HttpRequest, actor: Member, run: Run) -> HttpResponse:
    if not run.complete:
        return redirect(run)
    context = {
        "report": report_for(actor, run, "the report page"),
        "amendments": visible_amendments(actor)
        .filter(pk__in=amendments_of(run))
        .select_related("author")
        .order_by("pk"),
    }
    return render(request, "reports/report.html", _about(run) | context)


@scoped(RUNS, Ability.READ_RESULTS)
def cases(request: HttpRequest, actor: Member, run: Run) -> HttpResponse:
    open_results(actor, run, "the report page")
    context = cases_context(request, frozen_table(run), rules_of(run))
    return render(request, "reports/cases.html", _about(run) | context)


@scoped(RUNS, Ability.READ_RESULTS)
def item(request: HttpRequest, actor: Member, run: Run, position: int) -> HttpResponse:
    found = _open_item(actor, run, position)
    decisions = visible_decisions(actor).filter(variant=found.variant_id).order_by("pk")
    context = item_context(run, found) | {"decisions": decisions.select_related("author")}
    return render(request, "reports/item.html", _about(run) | context)


@scoped(RUNS, Ability.READ_RESULTS)
def call(request: HttpRequest, actor: Member, run: Run, position: int) -> HttpResponse:
    found = get_object_or_404(run.calls.select_related("trial__item", "request"), position=position)
    _open_item(actor, run, found.trial.item.position)
    return render(request, "reports/call.html", _about(run) | call_context(found))


def cases_context(request: HttpRequest, table: CallTable, rules: Rules) -> dict[str, Any]:
    refusal = "This link names no count of the report"
    selector = convert(request.GET.dict(), Selector, refusal, strict=False)
    rows = selected(table, rules, selector)
    counts_calls = selector.show == "calls"
    if counts_calls:
        outcomes = [f"calls_{outcome}" for outcome in Outcome if selector.part in ("", outcome)]
        rows = rows.assign(calls=rows[outcomes].sum(axis=1))
    page = page_of(request, range(len(rows)))
    shown = rows.iloc[list(page)].reset_index(names="position")
    custom = listing(selector)
    return {
        "title": custom.title if custom else selection_title(selector),
        "custom": custom,
        "calls": int(rows["calls"].sum()) if counts_calls else None,
        "page": page,
        "rows": shown.to_dict("records"),
    }


def item_context(run: Run, item: Item) -> dict[str, Any]:
    of_case = list(run.protocol.items.filter(case=item.case_id).order_by("position"))
    original = of_case[0]
    records = TransitionRecord.objects.filter(transition__run=run, transition__item=item)
    return {
        "item": item,
        "position": item.position,
        "expected_reason": item.case.expected_reason,
        "parts": compare(original.content, item.content),
        "sides": [(side, _calls_on(run, side)) for side in dict.fromkeys([original, item])],
        "siblings": [(each.position, each) for each in of_case],
        "records": records.select_related("author").order_by("pk"),
    }


def call_context(call: Call) -> dict[str, Any]:
    return {
        "call": {"number": call.trial.number, "part": call.part},
        "item": call.trial.item,
        "position": call.trial.item.position,
        "sent": call.request,
        "attempts": Attempt.objects.filter(call=call).order_by("pk"),
        "readings": call.readings.order_by("pk"),
    }


def _calls_on(run: Run, item: Item) -> list[CallRow]:
    frozen = Prefetch("readings", Reading.objects.filter(amendment=None))
    calls = Call.objects.filter(trial__run=run, trial__item=item).select_related("trial")
    rows = []
    for call in calls.prefetch_related(frozen).order_by("trial__number", "pk"):
        reading = call.readings.all()[0]
        verdict = candidate(reading.verdict, run.protocol.terms.decision, item.cue, call.swapped)
        rows.append(CallRow(call.position, call.trial.number, call.part, reading, verdict))
    return rows


def _open_item(actor: Member, run: Run, position: int) -> Item:
    open_results(actor, run, "the report page")
    item = get_object_or_404(
        run.protocol.items.select_related("case", "variant"), position=position
    )
    if item.split == Split.HELD_OUT:
        saw_held_out(actor, run.protocol.study, "opened a run's results", run=run)
    return item


def _about(run: Run) -> dict[str, Any]:
    return {
        "run": run,
        "study": run.protocol.study,
        "judge_name": run.judge_version,
        "figures_label": run.label,
        "results_url": reverse("report", args=[run.pk]),
    }
