from itertools import pairwise
from typing import Any

import msgspec
from django.contrib import messages
from django.db.models import Count, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from adjudication.access import owned
from adjudication.judges.config import JudgeConfig, load_config
from adjudication.models import Ability, Judge, JudgeVersion, Member
from adjudication.runs.judges import save_judge
from adjudication.studies.trying import try_judge
from adjudication.views.forms import errors_onto, posted
from adjudication.views.judges.choices import CHOICES, KIND_NAMES, choices_of
from adjudication.views.judges.forms import ExampleForm, JudgeForm, Settings, describe
from adjudication.views.judges.repair_forms import RepairsForm
from adjudication.views.judges.reply_values import values_in
from adjudication.views.paging import page_of
from adjudication.views.runs.pages import RUNS
from adjudication.views.scoping import in_workspace, scoped
from adjudication.vocabulary import Outcome, Provenance


@in_workspace(Ability.READ_RESULTS)
def judges(request: HttpRequest, actor: Member) -> HttpResponse:
    newest = JudgeVersion.objects.filter(judge=OuterRef("judge")).order_by("-number")
    latest = owned(actor, JudgeVersion).filter(pk=Subquery(newest.values("pk")[:1]))
    counted = latest.select_related("judge").annotate(run_count=Count("judge__versions__runs"))
    page = page_of(request, counted.order_by("-judge"))
    rows = [(version, KIND_NAMES[version.config.kind]) for version in page]
    return render(request, "judges/list.html", {"page": page, "rows": rows})


@sensitive_post_parameters()
@in_workspace(Ability.LEAD)
def new(request: HttpRequest, actor: Member) -> HttpResponse:
    choice = CHOICES.get(request.GET.get("preset", ""))
    if choice is None:
        offered = {
            "models": choices_of("openai", "anthropic", "gemini"),
            "decision_models": choices_of("systemone"),
        }
        return render(request, "judges/choose.html", offered)
    is_sheet = choice.settings["kind"] == "sheet"
    judge = Judge(provenance=Provenance.VENDOR_REPORTED if is_sheet else Provenance.OBSERVED)
    return _form_page(request, actor, judge, choice.settings, choice.label)


@sensitive_post_parameters()
@scoped(Judge, Ability.LEAD)
def edit(request: HttpRequest, actor: Member, judge: Judge) -> HttpResponse:
    config = judge.latest.config
    return _form_page(request, actor, judge, msgspec.to_builtins(config), KIND_NAMES[config.kind])


@scoped(Judge, Ability.READ_RESULTS)
def judge(request: HttpRequest, actor: Member, judge: Judge) -> HttpResponse:
    return _judge_page(request, judge, ExampleForm(None, actor))


@scoped(Judge, Ability.LEAD)
def test(request: HttpRequest, actor: Member, judge: Judge) -> HttpResponse:
    form, version = ExampleForm(posted(request), actor), judge.latest
    if form.is_valid():
        with errors_onto(form):
            study, key = form.cleaned_data["study"], form.cleaned_data["case"]
            tried = try_judge(actor=actor, version=version, study=study, case_key=key)
            context = {"judge": judge, "version": version, "form": form, "tried": tried}
            if version.config.kind == "http" and tried.reading.outcome == Outcome.UNPARSEABLE:
                context["values"] = values_in(tried.response.body)
            return render(request, "judges/test.html", context)
    return _judge_page(request, judge, form)


def _judge_page(request: HttpRequest, judge: Judge, form: ExampleForm) -> HttpResponse:
    versions = list(judge.versions.select_related("author").order_by("number"))
    history = [(versions[0], describe(versions[0].config))]
    history += [(new, describe(new.config, since=old.config)) for old, new in pairwise(versions)]
    latest = versions[-1]
    context = {
        "judge": judge,
        "version": latest,
        "kind": KIND_NAMES[latest.config.kind],
        "settings": describe(latest.config),
        "history": history[::-1],
        "page": page_of(request, RUNS.filter(judge_version__judge=judge).order_by("-pk")),
        "form": form,
    }
    return render(request, "judges/judge.html", context)


def _form_page(
    request: HttpRequest, actor: Member, judge: Judge, start: Settings, kind: str
) -> HttpResponse:
    called = start["kind"] not in ("sheet", "recorded")
    form = JudgeForm(posted(request), judge, start, called=called)
    repairs = RepairsForm(posted(request), initial=start, prefix="repairs") if called else None
    context: dict[str, Any] = {"title": f"Edit {judge}" if judge.pk else "New judge", "kind": kind}
    if form.is_valid() and (repairs is None or repairs.is_valid()):
        with errors_onto(form):
            config = load_config(form.settings() | (repairs.settings() if repairs else {}))
            return _save(request, actor, judge, form, config)
    if form.is_bound and request.POST.get("key") and "key" in form.fields:
        form.add_error("key", "Nothing was saved. Type the key again.")
    is_repaired = judge.pk and judge.latest.config.repairs_in_use
    context |= {"judge": judge, "form": form, "repairs": repairs, "is_repaired": is_repaired}
    return render(request, "judges/edit.html", context)


def _save(
    request: HttpRequest, actor: Member, judge: Judge, form: JudgeForm, config: JudgeConfig
) -> HttpResponse:
    had_key, key = bool(judge.encrypted_key), form.new_key()
    judge.name, judge.vendor = form.cleaned_data["name"], form.cleaned_data["vendor"]
    version = save_judge(actor=actor, judge=judge, config=config, key=key)
    messages.success(request, f"Saved as version {version.number}.")
    if had_key and key is None and not judge.encrypted_key:
        messages.warning(request, "The address changed, so the stored key was dropped.")
    return redirect(judge)
