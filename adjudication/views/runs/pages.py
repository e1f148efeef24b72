import msgspec
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from adjudication.models import Ability, Member, Run, RunState, Study
from adjudication.runs import control
from adjudication.runs.amendments import read_again
from adjudication.runs.limiting import change_limits
from adjudication.runs.planning import trials_in
from adjudication.sheets.issuing import issue_sheets
from adjudication.studies.outdating import left_behind
from adjudication.studies.repairing import protocols_in_use
from adjudication.views.forms import errors_onto, posted
from adjudication.views.paging import page_of
from adjudication.views.runs.forms import LimitsForm, RereadForm, StartForm
from adjudication.views.runs.sheets import files_context
from adjudication.views.scoping import scoped

RUNS = Run.objects.select_related("protocol__study", "judge_version__judge")


@scoped(Study, Ability.READ_RESULTS)
def runs(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    form, limits = StartForm(posted(request), actor, study), LimitsForm(posted(request))
    if form.is_valid() and limits.is_valid():
        with errors_onto(form):
            return redirect("run", _start(actor, form, limits).pk)
    latest = protocols_in_use(study).filter(imported=False).order_by("number").last()
    context = {
        "study": study,
        "page": page_of(request, RUNS.filter(protocol__study=study).order_by("-pk")),
        "form": form,
        "limits": limits,
        "latest": latest,
        "left_behind": left_behind(latest) if latest else [],
        "trials": trials_in(latest) if latest else 0,
    }
    return render(request, "runs/list.html", context)


def _start(actor: Member, form: StartForm, limits: LimitsForm) -> Run:
    chosen = form.cleaned_data
    protocol, version = chosen["protocol"], chosen["judge"].latest
    if version.config.kind == "sheet":
        return issue_sheets(
            actor=actor, protocol=protocol, judge_version=version, waves=chosen["waves"]
        )
    return control.start_run(
        actor=actor, protocol=protocol, judge_version=version, limits=limits.limits()
    )


@scoped(RUNS, Ability.READ_RESULTS)
def run(request: HttpRequest, actor: Member, run: Run) -> HttpResponse:
    """Shows progress and never a verdict: stopping at a good moment would bias the result."""
    limits = LimitsForm(posted(request), initial=msgspec.to_builtins(run.limits))
    if limits.is_valid():
        with errors_onto(limits):
            change_limits(actor=actor, run=run, limits=limits.limits())
            if run.state == RunState.PAUSED and "keep_paused" not in request.POST:
                control.resume_run(actor=actor, run=run)
            return redirect("run", run.pk)
    called = run.judge_version.config.callable
    context = {
        "study": run.protocol.study,
        "run": run,
        "called": called,
        "limits": limits,
        "cost": run.limits.cost(run.input_tokens, run.output_tokens),
        "unfinished": run.state in control.UNFINISHED,
        "running": run.state == RunState.RUNNING,
    }
    return render(request, "runs/run.html", context | ({} if called else files_context(run)))


@require_POST
@scoped(RUNS, Ability.LEAD)
def pause(request: HttpRequest, actor: Member, run: Run) -> HttpResponse:
    control.pause_run(actor=actor, run=run)
    return redirect("run", run.pk)


@require_POST
@scoped(RUNS, Ability.LEAD)
def cancel(request: HttpRequest, actor: Member, run: Run) -> HttpResponse:
    control.cancel_run(actor=actor, run=run)
    return redirect("run", run.pk)


@scoped(RUNS, Ability.LEAD)
def reread(request: HttpRequest, actor: Member, run: Run) -> HttpResponse:
    form = RereadForm(posted(request), initial={"markers": run.judge_version.config.markers})
    if form.is_valid():
        with errors_onto(form):
            read_again(actor=actor, run=run, **form.cleaned_data)
            messages.success(request, "The amended result is shown below the frozen one.")
            return redirect(run)
    context = {"study": run.protocol.study, "run": run, "form": form}
    return render(request, "runs/reread.html", context)
