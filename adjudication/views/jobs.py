from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from adjudication.models import Job, JobState, Member
from adjudication.views.scoping import scoped


@scoped(Job)
def job(request: HttpRequest, actor: Member, job: Job) -> HttpResponse:
    if job.actor_id != actor.pk:
        raise Http404
    if job.state == JobState.DONE and "live" not in request.GET:
        messages.success(request, job.message)
        return redirect(job.next_url)
    return render(request, "job.html", {"job": job})
