"""From a report's finding to a repair, and on to its confirmation."""

from typing import Any

import msgspec
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from adjudication.errors import InputError
from adjudication.models import Ability, Member, Repair, Run
from adjudication.review.held_out import Spent, held_out_cases, spent_cases
from adjudication.studies import repairing
from adjudication.studies.repairing import REPAIRS
from adjudication.views.forms import errors_onto, posted
from adjudication.views.judges.repair_forms import RepairsForm
from adjudication.views.runs.pages import RUNS
from adjudication.views.scoping import scoped
from adjudication.vocabulary import Equivalence
from reports.comparison.sides import comparison_url
from reports.follow_ups.facts import open_proposals, repair_facts
from reports.follow_ups.proposals import findings_of
from reports.follow_ups.wording import target_name
from reports.stored import report_for

HOW = "the repair page"
MAX_LISTED = 200


class TargetsForm(forms.Form):
    targets = forms.MultipleChoiceField(
        label="What it is meant to cure",
        widget=forms.CheckboxSelectMultiple,
        help_text="This is fixed before the rerun. Every one that you tick has to improve.",
    )

    def __init__(self, data: Any, known: list[str], found: list[str]) -> None:
        super().__init__(data, initial={"targets": found})
        choices = [(cue, target_name(cue).capitalize()) for cue in known]
        self.fields["targets"].choices = choices  # type: ignore[attr-defined]


@require_POST
@scoped(RUNS, Ability.LEAD)
def accept(request: HttpRequest, actor: Member, run: Run) -> HttpResponse:
    repairing.check_repairable(run)
    for proposal in open_proposals(run, report_for(actor, run, HOW)):
        if proposal.name == request.POST.get("proposal"):
            settings, targets = proposal.settings, proposal.targets
            return redirect(
                repairing.try_repair(actor=actor, run=run, settings=settings, targets=targets)
            )
    raise InputError("The report makes no such proposal.")


@scoped(RUNS, Ability.LEAD)
def new(request: HttpRequest, actor: Member, run: Run) -> HttpResponse:
    repairing.check_repairable(run)
    found = findings_of(report_for(actor, run, HOW))
    form = TargetsForm(posted(request), repairing.targets_of(run.protocol), found)
    settings = RepairsForm(posted(request), initial=msgspec.to_builtins(run.judge_version.config))
    if form.is_valid() and settings.is_valid():
        with errors_onto(form):
            return redirect(
                repairing.try_repair(
                    actor=actor, run=run, settings=settings.settings(), **form.cleaned_data
                )
            )
    context = {"study": run.protocol.study, "run": run, "form": form, "repairs_form": settings}
    return render(request, "repairs/new.html", context)


@scoped(REPAIRS.filter(confirms=None), Ability.READ_RESULTS)
def repair(request: HttpRequest, actor: Member, repair: Repair) -> HttpResponse:
    confirmation = repairing.confirmation_of(repair)
    latest = confirmation or repair
    unfinished = [run for run in (latest.before, latest.after) if not run.complete]
    context = {
        "study": repair.after.protocol.study,
        "repair": repair,
        "unfinished": unfinished,
        "running": any(run.state == "running" for run in unfinished),
    }
    if "live" not in request.GET:
        context["stages"] = [_stage(actor, each) for each in (confirmation, repair) if each]
        if repair.complete and not confirmation:
            context["next"] = _confirming(repair)
    return render(request, "repairs/repair.html", context)


@require_POST
@scoped(REPAIRS, Ability.LEAD)
def confirm(request: HttpRequest, actor: Member, repair: Repair) -> HttpResponse:
    return redirect(repairing.confirm_repair(actor=actor, repair=repair))


def _stage(actor: Member, repair: Repair) -> dict[str, Any]:
    facts = repair_facts(actor, repair, HOW)
    exchanges = facts.result.exchanges if facts.result else []
    items = repair.after.protocol.items.order_by("position")
    return {
        "facts": facts,
        "comparison_url": comparison_url([repair.before, repair.after]),
        "left_out": [(count, Spent(why).label) for why, count in facts.left_out.items()],
        "exchanges": [
            (each, *(items.filter(position__in=at[:MAX_LISTED]) for at in (each.lost, each.gained)))
            for each in exchanges
        ],
    }


def _confirming(repair: Repair) -> dict[str, Any]:
    study = repair.after.protocol.study
    spent, cases = len(spent_cases(repair)), held_out_cases(study)
    undecided = study.variants.filter(
        case__in=cases, current=True, planted=False, equivalence=Equivalence.UNRESOLVED
    )
    return {
        "problem": repairing.why_not_confirmable(study, spent),
        "cases": cases.count() - spent,
        "spent": spent,
        "undecided": undecided.count(),
    }
