from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from adjudication.models import Ability, Member, Study
from adjudication.views.scoping import scoped
from reports.reviewers import agreement_in, reviewers_of


@scoped(Study, Ability.READ_RESULTS)
def reviewers(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    context = {"study": study, "agreement": agreement_in(study), "reviewers": reviewers_of(study)}
    return render(request, "reports/reviewers.html", context)
