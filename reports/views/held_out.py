from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from adjudication.models import Ability, Member, Study
from adjudication.review.held_out import held_out_cases, unspent_now
from adjudication.review.sightings import reveal_held_out, text_is_readable
from adjudication.views.paging import page_of
from adjudication.views.scoping import scoped
from reports.follow_ups.facts import exposure_facts, exposures_of


@scoped(Study, Ability.READ_RESULTS)
def held_out(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    if request.method == "POST":
        reveal_held_out(actor=actor, study=study)
        return redirect("held-out", study.pk)
    cases, page = held_out_cases(study), page_of(request, exposures_of(study))
    context = {
        "study": study,
        "cases": cases.count(),
        "hidden": cases.exclude(text_is_readable(actor)).count(),
        "unspent": unspent_now(study, actor),
        "page": page,
        "exposures": list(map(exposure_facts, page)),
    }
    return render(request, "repairs/held_out.html", context)
