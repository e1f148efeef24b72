"""Choosing what a pack holds, seeing what will leave, and signing it."""

import msgspec
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from adjudication.access import owned
from adjudication.jobs import start_job
from adjudication.models import Ability, Member, Run
from adjudication.views.downloads import attachment
from adjudication.views.forms import errors_onto, posted
from adjudication.views.runs.pages import RUNS
from adjudication.views.scoping import in_workspace, scoped
from reports.models import PendingPack, SigningKey
from reports.packs.documents import advice
from reports.packs.documents.terms import judge_facts
from reports.packs.issuing import check_replacement, draft_job, sign_job
from reports.packs.keys import key_in_use, rotate_key
from reports.packs.signing import public_key_file
from reports.views.packs.forms import PackForm
from reports.views.packs.reading import Opened, as_drafter


@scoped(RUNS, Ability.LEAD)
def new_pack(request: HttpRequest, actor: Member, run: Run) -> HttpResponse:
    if not run.complete:
        return redirect(run)
    initial = {"issuer": actor.workspace.name, "supersedes": request.GET.get("replaces")}
    form = PackForm(posted(request), run, initial=initial)
    if form.is_valid():
        with errors_onto(form):
            earlier = form.cleaned_data.get("supersedes")
            check_replacement(run, earlier, form.choices.note)
            job = start_job(
                actor,
                "Gathering the pack",
                request.path,
                draft_job,
                run=run.pk,
                choices=msgspec.to_builtins(form.choices),
                supersedes=earlier.pk if earlier else None,
            )
            return redirect(job)
    return render(
        request, "packs/new.html", {"form": form, "run": run, "study": run.protocol.study}
    )


@as_drafter
def preview(request: HttpRequest, opened: Opened) -> HttpResponse:
    draft, contents = opened.source, opened.contents
    assert isinstance(draft, PendingPack)
    if request.method == "POST":
        back, uid = reverse("new-pack", args=[draft.run_id]), contents.about.uid
        title = "Recounting and signing the pack"
        return redirect(start_job(draft.author, title, back, sign_job, draft=draft.pk, uid=uid))
    shown = [at for at, *_ in contents.items_of_case.values() if contents.texts[at].content]
    said = (contents.decisions, contents.transitions, contents.amendments)
    held_out = sum(contents.items[at].split == "held_out" for at in shown)
    context = {
        "contents": contents,
        "report": contents.report,
        "issued_by": advice.issued_by(contents.about),
        "withheld": advice.withheld_sentence(contents),
        "cases_shown": len(shown),
        "held_out_shown": held_out,
        "confidential_shown": sum(bool(contents.texts[at].salt) for at in shown) - held_out,
        "replies": sum(bool(each.body) for call in contents.calls for each in call.attempts),
        "people": sorted({each.author for rows in said for each in rows}),
        "judge_facts": judge_facts(contents),
        "key": key_in_use(draft.author),
    }
    return opened.render(request, "packs/preview.html", context)


@in_workspace(Ability.LEAD)
def keys(request: HttpRequest, actor: Member) -> HttpResponse:
    if request.method == "POST":
        rotate_key(actor=actor)
        messages.success(request, "New packs are signed with a new key. Send it to your readers.")
        return redirect("signing-keys")
    context = {"key": key_in_use(actor), "keys": owned(actor, SigningKey).order_by("-pk")}
    return render(request, "packs/keys.html", context)


@scoped(SigningKey, Ability.READ_RESULTS)
def public_key(request: HttpRequest, actor: Member, key: SigningKey) -> HttpResponseBase:
    return attachment(public_key_file(key.public_key), f"judgeaudit-{key.fingerprint[:4]}.pub")
