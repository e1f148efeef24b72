"""An owner's pages: the audit log, the workers, and taking the record away."""

from django import forms
from django.contrib import messages
from django.db.models import BooleanField, ExpressionWrapper, Q
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from adjudication import heartbeats
from adjudication.access import owned
from adjudication.custody.deleting import start_deleting
from adjudication.custody.exports import ready_export, start_export, zip_of
from adjudication.models import Ability, Event, Job, JobState, Member, Run, RunState, Workspace
from adjudication.views.forms import errors_onto, posted
from adjudication.views.paging import page_of
from adjudication.views.scoping import in_workspace, scoped


class DeleteForm(forms.Form):
    confirmation = forms.CharField(
        label="Type the name of the workspace", widget=forms.TextInput({"autocomplete": "off"})
    )


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)


@in_workspace(Ability.ADMINISTER)
def audit_log(request: HttpRequest, actor: Member) -> HttpResponse:
    events = owned(actor, Event).select_related("actor").order_by("-pk")
    form = SearchForm(request.GET)
    words = form.cleaned_data["q"] if form.is_valid() else ""
    if words:
        events = events.filter(
            Q(action__icontains=words)
            | Q(subject__icontains=words)
            | Q(actor__name__icontains=words)
        )
    return render(request, "workspace/log.html", {"page": page_of(request, events), "words": words})


@in_workspace(Ability.ADMINISTER)
def workers(request: HttpRequest, actor: Member) -> HttpResponse:
    # A run that waits its turn is without a worker for some seconds, and that is no fault.
    stuck = ExpressionWrapper(Q(lease_until__lte=Now() - heartbeats.SILENCE), BooleanField())
    unfinished = Run.with_probes.filter(
        protocol__study__workspace=actor.workspace_id, state__in=[RunState.RUNNING, RunState.PAUSED]
    )
    runs = unfinished.annotate(stuck=stuck).select_related("protocol__study").order_by("-pk")
    jobs = owned(actor, Job).annotate(stuck=stuck).select_related("actor").order_by("-pk")
    context = {
        "workers": heartbeats.live_workers(),
        "swept": heartbeats.swept_lately(),
        "stuck": runs.filter(state=RunState.RUNNING, stuck=True).count()
        + jobs.filter(state=JobState.WORKING, stuck=True).count(),
        "page": page_of(request, runs),
        "jobs": jobs.exclude(state=JobState.DONE)[:20],
    }
    return render(request, "workspace/workers.html", context)


@scoped(Workspace, Ability.ADMINISTER)
def data(request: HttpRequest, actor: Member, workspace: Workspace) -> HttpResponse:
    form = DeleteForm(posted(request))
    if form.is_valid():
        with errors_onto(form):
            start_deleting(actor=actor, **form.cleaned_data)
            said = f"{workspace} is being deleted. If that fails, its Workers page says why."
            messages.success(request, said)
            return redirect("account")
    return render(request, "workspace/data.html", {"form": form, "ready": ready_export(actor)})


@scoped(Workspace, Ability.ADMINISTER)
def export(request: HttpRequest, actor: Member, workspace: Workspace) -> HttpResponseBase:
    if request.method == "POST":
        return redirect(start_export(actor=actor))
    if job := ready_export(actor):
        name = f"workspace-{workspace.pk}-{job.created_at:%Y-%m-%d}.zip"
        headers = {"Content-Disposition": content_disposition_header(True, name)}
        return StreamingHttpResponse(zip_of(job), "application/zip", headers=headers)
    return redirect("workspace-data", workspace.pk)
