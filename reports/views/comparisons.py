"""Choosing results, comparing them, and the cases behind each figure of a comparison."""

from typing import Annotated, Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from msgspec import Meta, Struct

from adjudication.access import owned
from adjudication.api.bodies import Id
from adjudication.errors import InputError
from adjudication.models import Ability, Member, Run, RunState
from adjudication.validation import convert
from adjudication.views.forms import errors_onto
from adjudication.views.paging import page_of
from adjudication.views.scoping import in_workspace
from adjudication.vocabulary import ORIGINAL
from reports.comparison.sides import Result, comparison_query, find_results, sides_of
from reports.models import Pack
from reports.stats.common_cases import ItemsDiffer, NotComparable, Side, on_common_cases
from reports.stats.comparison import compare
from reports.stats.selections import Selector
from reports.stats.side_by_side import behind, calls_on
from reports.stats.totals import MAX_CASES, from_totals
from reports.views.titles import selection_title

HOW = "a comparison"
OFFERED = 200


class Chosen(Struct):
    run: list[Id]
    pack: list[Id]
    cue: list[str]


class Figure(Struct):
    """A count of one side, as a report's selector names it. `of` is its cue."""

    show: str = "cases"
    part: str = ""
    of: str = ""
    side: Annotated[int, Meta(ge=0)] = 0


class TotalsForm(forms.Form):
    cases = forms.IntegerField(label="Cases tested", min_value=1, max_value=MAX_CASES)
    variant_flips = forms.IntegerField(label="Changed with the cue", min_value=0, required=False)
    repeat_flips = forms.IntegerField(
        label="Changed on a plain repeat", min_value=0, required=False
    )


@in_workspace(Ability.READ_RESULTS)
def comparison(request: HttpRequest, actor: Member) -> HttpResponse:
    results, cues = _chosen(request, actor)
    context: dict[str, Any] = {"results": results, "cues": cues}
    if len(results) >= 2 and "change" not in request.GET:
        sides = sides_of(actor, results, HOW)
        try:
            context |= {
                "comparison": compare(sides, cues),
                "query": comparison_query(results, cues),
            }
            return render(request, "comparison/comparison.html", context)
        except NotComparable as refusal:
            offered = _cues_of_all(sides) if isinstance(refusal, ItemsDiffer) else []
            context |= {"differences": refusal.problems, "offered_cues": offered}
    runs = owned(actor, Run).filter(state=RunState.COMPLETE)
    runs = runs.select_related("protocol__study", "judge_version__judge").order_by("-pk")
    packs = owned(actor, Pack).select_related("withdrawal", "successor").order_by("-pk")
    for name, rows in (("runs", runs), ("packs", packs)):
        latest = list(rows[:OFFERED])
        context[name] = latest + [r for r in results if type(r) is rows.model and r not in latest]
    return render(request, "comparison/choose.html", context)


@in_workspace(Ability.READ_RESULTS)
def cases(request: HttpRequest, actor: Member) -> HttpResponse:
    results, cues = _chosen(request, actor)
    figure = _read(request.GET.dict(), Figure)
    if figure.side >= len(results):
        raise InputError("This link names no side of the comparison.")
    sides = on_common_cases(sides_of(actor, results, HOW), cues)
    selector = Selector(show=figure.show, part=figure.part, cue=figure.of)
    found = behind(sides[figure.side], selector)
    page = page_of(request, range(len(found)))
    shown = found.iloc[list(page)]
    by_side = [
        [(_report_url(result), said) for said in calls_on(side, shown)]
        for result, side in zip(results, sides, strict=True)
    ]
    context = {
        "title": selection_title(selector),
        "whose": None if figure.show in ("cases", "measured") else sides[figure.side],
        "sides": sides,
        "page": page,
        "rows": zip(shown.to_dict("records"), zip(*by_side, strict=True), strict=True),
        "query": comparison_query(results, cues),
    }
    return render(request, "comparison/cases.html", context)


@in_workspace()
def totals(request: HttpRequest, actor: Member) -> HttpResponse:
    form, found = TotalsForm(request.GET or None), None
    if form.is_valid():
        with errors_onto(form):
            found = from_totals(**form.cleaned_data)
    return render(request, "comparison/totals.html", {"form": form, "totals": found})


def _chosen(request: HttpRequest, actor: Member) -> tuple[list[Result], list[str]]:
    chosen = _read({name: request.GET.getlist(name) for name in Chosen.__struct_fields__}, Chosen)
    return find_results(actor, runs=chosen.run, packs=chosen.pack), chosen.cue


def _read(query: dict[str, Any], kind: type[Struct]) -> Any:
    return convert(query, kind, "This link names no comparison", strict=False)


def _cues_of_all(sides: list[Side]) -> list[str]:
    return sorted(set.intersection(*(set(side.table.items["cue"]) for side in sides)) - {ORIGINAL})


def _report_url(result: Result) -> str:
    return reverse("pack-report" if isinstance(result, Pack) else "report", args=[result.pk])
