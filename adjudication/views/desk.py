"""What the queues share: finding the next piece of work, skipping it, and keeping drafts."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse

from adjudication.models import Ability, Member, Study
from adjudication.review.decisions import MAX_REASON, own_decisions, works_alone
from adjudication.review.queues import GradeQueue, PairQueue, Queue, TransitionQueue, Work
from adjudication.review.sightings import text_is_readable
from adjudication.views.scoping import in_workspace, scoped

_PAGES = {"variant": "pair", "transition": "transition", "sampled": "grade"}


@in_workspace(Ability.REVIEW)
def queues(request: HttpRequest, actor: Member) -> HttpResponse:
    kinds = (PairQueue, TransitionQueue, GradeQueue)
    rows: list[tuple] = [
        (study, *(kind(actor, study).progress() for kind in kinds))
        for study in actor.workspace.studies.order_by("-pk")
    ]
    context = {
        "rows": sorted(rows, key=lambda row: not any(queue.left for queue in row[1:])),
        "pairs": sum(pairs.left for _, pairs, _, _ in rows),
        "changes": sum(changes.left for _, _, changes, _ in rows),
        "grades": sum(grades.left for _, _, _, grades in rows),
    }
    return render(request, "review/queues.html", context)


@scoped(Study, Ability.REVIEW)
def next_pair(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    return _enter(request, PairQueue(actor, study))


@scoped(Study, Ability.REVIEW)
def next_transition(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    return _enter(request, TransitionQueue(actor, study))


@scoped(Study, Ability.REVIEW)
def next_grade(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    return _enter(request, GradeQueue(actor, study))


def side_action(
    request: HttpRequest, queue: Queue, work: Work, fields: list[str]
) -> HttpResponse | None:
    """Answers a post that only saves the draft or skips; None for any other request."""
    action = request.POST.get("action")
    if action not in ("draft", "skip"):
        return None
    typed = {name: request.POST.get(name, "")[:MAX_REASON].replace("\0", "") for name in fields}
    queue.keep_draft(work, {name: value for name, value in typed.items() if value})
    if action == "draft":
        return HttpResponse(status=204)
    queue.let_go(work)
    following = queue.next(after=work)
    if following == work:
        messages.info(request, "This is the only one left for you.")
    return _on_to(queue, following)


def go_on(queue: Queue, work: Work, *, corrected: bool) -> HttpResponse:
    """After a correction, back to where they were."""
    following = queue.resume() if corrected else queue.next(after=work)
    return _on_to(queue, following)


def desk_context(queue: Queue, work: Work, *, done_before: bool = True) -> dict[str, Any]:
    previous = queue.previous(before=work if done_before else None)
    return {
        "study": queue.study,
        "progress": queue.progress(),
        "back_url": _url(queue, previous) if previous else "",
        "resume_url": _url(queue, None),
    }


def _enter(request: HttpRequest, queue: Queue) -> HttpResponse:
    if work := queue.resume():
        return HttpResponseRedirect(_url(queue, work.pk))
    actor, study, previous = queue.actor, queue.study, queue.previous()
    of_pairs = isinstance(queue, PairQueue)
    still_open = study.variants.filter(current=True, opinions_wanted__gt=0)
    cases = study.cases.filter(current=True)
    context: dict[str, Any] = {
        "study": study,
        "noun": queue.noun,
        "withheld": queue.barred.held_out and cases.exclude(text_is_readable(actor)).exists(),
        "held": queue.waiting().count(),
        "done": queue.done(),
        "for_others": still_open.count() if of_pairs else 0,
        "back_url": _url(queue, previous) if previous else "",
    }
    if of_pairs and works_alone(actor):
        # Nobody else will come to settle these, so show the way back to them.
        unsettled = own_decisions(actor).filter(variant__in=still_open, correction=None)
        context["unsettled"] = unsettled.select_related("variant__case").order_by("pk")[:50]
    return render(request, "review/finished.html", context)


def _on_to(queue: Queue, work: Work | None) -> HttpResponse:
    """The fragment tells the page that what it sent is stored, so that it drops its draft."""
    return HttpResponseRedirect(_url(queue, work.pk if work else None) + "#saved")


def _url(queue: Queue, pk: int | None) -> str:
    page = _PAGES[queue.subject]
    return reverse(page, args=[pk]) if pk else reverse(f"next-{page}", args=[queue.study.pk])
