from django.contrib import messages
from django.db.models import Count, Q
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from adjudication.models import Ability, Case, Member, Study, Variant
from adjudication.review.sightings import may_read_text, reveal_held_out
from adjudication.studies.cases import retire_text
from adjudication.studies.entries import save_case
from adjudication.studies.variants import visible_variants
from adjudication.views.comparison import compare
from adjudication.views.forms import errors_onto, posted
from adjudication.views.paging import page_of
from adjudication.views.scoping import scoped
from adjudication.views.studies.case_forms import CaseForm
from adjudication.vocabulary import Split

CASES = Case.objects.select_related("study", "author")


@scoped(Study)
def cases(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    found = study.cases.filter(current=True)
    if words := request.GET.get("q", "").replace("\0", "").strip():
        # Searching held-out text would be a way of reading it.
        in_text = Q(task__icontains=words) | Q(text__icontains=words) | Q(first__icontains=words)
        found = found.filter(Q(key__icontains=words) | (in_text & Q(split=Split.DEVELOPMENT)))
    page = page_of(request, found.order_by("pk").values_list("pk", flat=True))
    ids = list(page)
    shown = (
        Case.objects.filter(pk__in=ids)
        .annotate(opening=Left("task", 100), work=Left("first" if study.pairwise else "text", 100))
        .order_by("pk")
    )
    fields = ("pk", "key", "opening", "work", "expected", "task_type", "difficulty", "split")
    variants = Variant.objects.filter(case__in=ids, current=True, planted=False)
    counts = dict(variants.values_list("case").annotate(Count("pk")))
    rows = [row | {"variants": counts.get(row["pk"], 0)} for row in shown.values(*fields)]
    context = {"study": study, "page": page, "rows": rows, "words": words}
    return render(request, "studies/cases.html", context)


@scoped(CASES)
def case(request: HttpRequest, actor: Member, case: Case) -> HttpResponse:
    if not may_read_text(actor, case):
        return held_out(request, actor, case)
    variants = visible_variants(actor).filter(case=case, current=case.current)
    context = {
        "study": case.study,
        "case": case,
        "parts": compare(case.own_content, case.own_content),
        "variants": variants.order_by("pk"),
        "versions": case.study.cases.filter(key=case.key).only("study", "version").order_by("pk"),
    }
    return render(request, "studies/case.html", context)


def held_out(request: HttpRequest, actor: Member, case: Case) -> HttpResponse:
    """Stands in for any page that would show a held-out text."""
    if "reveal" in request.POST:
        reveal_held_out(actor=actor, study=case.study)
        return redirect(request.get_full_path())
    return render(request, "studies/held_out.html", {"study": case.study, "case": case})


@scoped(Study, Ability.LOG_CASES)
def new(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    return _edit(request, actor, study, None)


@scoped(CASES, Ability.LOG_CASES)
def edit(request: HttpRequest, actor: Member, case: Case) -> HttpResponse:
    if not may_read_text(actor, case):
        return held_out(request, actor, case)
    return _edit(request, actor, case.study, case)


@require_POST
@scoped(CASES, Ability.LEAD)
def retire(request: HttpRequest, actor: Member, case: Case) -> HttpResponse:
    retire_text(actor=actor, text=case)
    messages.success(request, f"Case {case} is retired. Protocols that were frozen keep it.")
    return redirect("cases", case.study_id)


def _edit(request: HttpRequest, actor: Member, study: Study, case: Case | None) -> HttpResponse:
    form = CaseForm(posted(request), study, case)
    if form.is_valid():
        with errors_onto(form):
            saved = save_case(actor=actor, study=study, row=form.row(), editing=case)
            again = " Its variants need new decisions." if case and saved != case else ""
            messages.success(request, f"Case {saved} is saved.{again}")
            return redirect("new-case", study.pk) if "another" in request.POST else redirect(saved)
    return render(request, "studies/edit_case.html", {"form": form, "study": study, "case": case})
