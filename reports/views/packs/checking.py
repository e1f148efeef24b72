"""Verifying an uploaded pack: for anyone, or to keep it in a workspace."""

from threading import Lock

from django.contrib.auth.decorators import login_not_required
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from adjudication.errors import InputError
from adjudication.jobs import start_job
from adjudication.models import Ability, Member
from adjudication.views.downloads import attachment
from adjudication.views.forms import posted
from adjudication.views.scoping import in_workspace
from reports.packs.archive import MB, PACK_LIMIT, SizeLimit
from reports.packs.buying import import_job
from reports.packs.documents import advice
from reports.packs.sample import sample_pack_with_key
from reports.packs.stored import discard_stale, hold
from reports.packs.verifying import verify_pack
from reports.views.packs.forms import UploadForm

# Strangers get less room, and one thread of each web process between them.
PUBLIC_LIMIT = SizeLimit(zipped=20 * MB, unpacked=100 * MB)
_verifying = Lock()


@login_not_required
def verify(request: HttpRequest) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None, most=PUBLIC_LIMIT.zipped)
    context: dict[str, object] = {"form": form}
    if not form.is_valid():
        return render(request, "packs/verify.html", context)
    if not _verifying.acquire(blocking=False):
        form.add_error(None, "Another pack is being checked. Try again in a minute.")
        return render(request, "packs/verify.html", context, status=429)
    try:
        found = verify_pack(form.cleaned_data["pack"], form.cleaned_data["key"], PUBLIC_LIMIT)
        context |= {"found": found, "issued_by": advice.issued_by(found.contents.about)}
    except InputError as error:
        context["problems"] = error.problems
    finally:
        _verifying.release()
    return render(request, "packs/verify.html", context)


@login_not_required
@require_GET
def sample(request: HttpRequest) -> FileResponse:
    return attachment(sample_pack_with_key(), "sample-pack-and-key.zip")


@in_workspace(Ability.LEAD)
def import_upload(request: HttpRequest, actor: Member) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None, most=PACK_LIMIT.zipped)
    if not form.is_valid():
        return render(request, "packs/import.html", {"form": form})
    discard_stale()
    upload, key = hold(actor, form.cleaned_data["pack"]), form.cleaned_data["key"]
    title = "Verifying the pack"
    return redirect(
        start_job(actor, title, request.path, import_job, upload=upload.pk, public_key=key)
    )
