from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from adjudication.models import Ability, Member, Origin, Run, RunState, Study
from adjudication.studies.editing import save_study
from adjudication.studies.outdating import left_behind
from adjudication.studies.repairing import protocols_in_use
from adjudication.views.forms import errors_onto, posted
from adjudication.views.scoping import in_workspace, scoped
from adjudication.views.studies.forms import StudyForm


@in_workspace()
def home(request: HttpRequest, actor: Member) -> HttpResponse:
    return redirect("studies" if actor.can(Ability.READ_RESULTS) else "queues")


@in_workspace()
def studies(request: HttpRequest, actor: Member) -> HttpResponse:
    counted = actor.workspace.studies.annotate(
        case_count=Count("cases", filter=Q(cases__current=True))
    )
    return render(request, "studies/list.html", {"studies": counted.order_by("-pk")})


@in_workspace(Ability.LEAD)
def new(request: HttpRequest, actor: Member) -> HttpResponse:
    return _edit(request, actor, Study())


@scoped(Study, Ability.LEAD)
def edit(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    return _edit(request, actor, study)


@scoped(Study, Ability.READ_RESULTS)
def overview(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    variants = study.variants.filter(current=True)
    runs = Run.objects.filter(protocol__study=study).select_related(
        "judge_version__judge", "protocol"
    )
    counts = variants.aggregate(
        variants=Count("pk", filter=Q(planted=False)),
        to_decide=Count("pk", filter=~Q(origin=Origin.SWAP)),
        open_pairs=Count("pk", filter=Q(opinions_wanted__gt=0)),
    ) | study.transitions.aggregate(
        transitions=Count("pk"), open_transitions=Count("pk", filter=Q(is_open=True))
    )
    protocol = protocols_in_use(study).filter(imported=False).order_by("number").last()
    context = counts | {
        "study": study,
        "cases": study.cases.filter(current=True).count(),
        "protocol": protocol,
        "left_behind": left_behind(protocol) if protocol else [],
        "runs": runs.order_by("-pk")[:10],
        "complete_runs": runs.filter(state=RunState.COMPLETE).count(),
    }
    ran = bool(context["complete_runs"])
    done = {
        "cases": context["cases"],
        "variants": counts["variants"],
        "pairs": counts["variants"] and not counts["open_pairs"],
        "protocol": context["protocol"],
        "run": ran,
        "transitions": ran and not counts["open_transitions"],
        "report": False,
    }
    # Pairs may stay open on purpose, so the next step is the one after the furthest that is done.
    furthest = max((n for n, is_done in enumerate(done.values()) if is_done), default=-1)
    context["step"] = {
        name: "done" if is_done else "next" if n == furthest + 1 else ""
        for n, (name, is_done) in enumerate(done.items())
    }
    return render(request, "studies/overview.html", context)


def _edit(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    form = StudyForm(posted(request), study)
    if form.is_valid():
        with errors_onto(form):
            return redirect(save_study(actor=actor, **form.changes()))
    return render(request, "studies/edit.html", {"form": form, "study": study})
