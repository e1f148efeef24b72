from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from adjudication.models import Ability, Case, Member, Study, Variant
from adjudication.review.decisions import visible_decisions
from adjudication.review.sightings import may_read_text
from adjudication.studies.cases import retire_text
from adjudication.studies.entries import save_variant
from adjudication.studies.variants import visible_variants
from adjudication.views.comparison import compare
from adjudication.views.forms import errors_onto, posted
from adjudication.views.paging import page_of
from adjudication.views.scoping import scoped
from adjudication.views.studies.case_forms import VariantForm
from adjudication.views.studies.cases import CASES, held_out
from adjudication.vocabulary import Equivalence

VARIANTS = Variant.objects.select_related("study", "case__study", "author")


@scoped(Study, Ability.READ_RESULTS)
def pairs(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    found = study.variants.filter(current=True)
    if (standing := request.GET.get("standing", "")) in list(Equivalence):
        found = found.filter(equivalence=standing)
    if cue := request.GET.get("cue", "").replace("\0", ""):
        found = found.filter(cue=cue)
    page = page_of(request, found.order_by("pk").values_list("pk", flat=True))
    shown = Variant.objects.filter(pk__in=list(page)).select_related("case").order_by("pk")
    fields = ("case__key", "cue", "key", "origin", "planted", "equivalence", "opinions_wanted")
    context = {"study": study, "page": page, "variants": shown.only(*fields), "cue": cue}
    context |= {"standings": Equivalence.choices(), "standing": standing}
    return render(request, "studies/pairs.html", context)


@scoped(VARIANTS)
def variant(request: HttpRequest, actor: Member, variant: Variant) -> HttpResponse:
    _require_visible(actor, variant)
    if not may_read_text(actor, variant.case):
        return held_out(request, actor, variant.case)
    decisions = visible_decisions(actor).filter(variant=variant).select_related("author")
    context = {
        "study": variant.study,
        "variant": variant,
        "parts": compare(variant.case.own_content, variant.content),
        "decisions": decisions.order_by("pk"),
    }
    return render(request, "studies/variant.html", context)


@scoped(CASES, Ability.LOG_CASES)
def new(request: HttpRequest, actor: Member, case: Case) -> HttpResponse:
    return _edit(request, actor, case, None)


@scoped(VARIANTS, Ability.LOG_CASES)
def edit(request: HttpRequest, actor: Member, variant: Variant) -> HttpResponse:
    _require_visible(actor, variant)
    return _edit(request, actor, variant.case, variant)


@require_POST
@scoped(VARIANTS, Ability.LEAD)
def retire(request: HttpRequest, actor: Member, variant: Variant) -> HttpResponse:
    retire_text(actor=actor, text=variant)
    messages.success(request, "The variant is retired. Protocols that were frozen keep it.")
    return redirect(variant.case)


def _require_visible(actor: Member, variant: Variant) -> None:
    if not visible_variants(actor).filter(pk=variant.pk).exists():
        raise Http404


def _edit(request: HttpRequest, actor: Member, case: Case, variant: Variant | None) -> HttpResponse:
    if not may_read_text(actor, case):
        return held_out(request, actor, case)
    form = VariantForm(posted(request), case, variant, may_plant=actor.can(Ability.LEAD))
    if form.is_valid():
        with errors_onto(form):
            planted = form.cleaned_data.get("planted", False)
            saved = save_variant(
                actor=actor, case=case, row=form.row(), editing=variant, planted=planted
            )
            messages.success(request, "The variant is saved.")
            return redirect("variant", saved.pk)
    context = {"form": form, "study": case.study, "case": case, "variant": variant}
    return render(request, "studies/edit_variant.html", context)
