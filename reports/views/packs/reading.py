"""A pack's report, cases and calls. They are read from the pack, and reach nothing outside it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from adjudication.content import Content
from adjudication.errors import InputError
from adjudication.judges.orders import candidate
from adjudication.models import Ability, Member
from adjudication.views.comparison import compare
from adjudication.views.downloads import attachment
from adjudication.views.scoping import View, scoped
from reports.models import BuyerLink, Pack, PendingPack
from reports.packs import records
from reports.packs.contents import Contents
from reports.packs.documents import DOCUMENTS, advice
from reports.packs.documents.summary import WORST_SHOWN
from reports.packs.documents.terms import judge_facts, protocol_facts
from reports.packs.sharing import follow_link
from reports.packs.signing import public_key_file
from reports.packs.stored import contents_of, document_of, open_pack, pending, zip_of
from reports.views.results import CallRow, cases_context

PACKS = Pack.objects.select_related("run__protocol__study", "withdrawal", "successor")
DRAFTS = pending().filter(run__isnull=False)


@dataclass(frozen=True)
class Opened:
    source: Pack | PendingPack
    contents: Contents
    url: str
    link: BuyerLink | None = None

    def render(self, request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
        about = self.contents.about
        frame = {
            "frame": "packs/base.html",
            "pack" if isinstance(self.source, Pack) else "draft": self.source,
            "link": self.link,
            "about": about,
            "judge_name": about.judge,
            "figures_label": about.label.label,
            "results_url": self.url,
        }
        return render(request, template, frame | context)


def report(request: HttpRequest, opened: Opened) -> HttpResponse:
    contents = opened.contents
    context = {
        "report": contents.report,
        "issued_by": advice.issued_by(contents.about),
        "label_sentence": advice.label_sentence(contents.about),
        "withheld": advice.withheld_sentence(contents),
        "worst": advice.changes(contents)[:WORST_SHOWN],
        "unresolved": advice.unresolved(contents),
        "not_tested": advice.not_tested(contents),
        "next_test": advice.next_test(contents.report),
        "follow_ups": contents.follow_ups.stated,
        "amendments": contents.amendments,
        "terms": {"The protocol": protocol_facts(contents), "The judge": judge_facts(contents)},
    }
    return opened.render(request, "packs/report.html", context)


def cases(request: HttpRequest, opened: Opened) -> HttpResponse:
    context = cases_context(request, opened.contents.table, opened.contents.rules)
    return opened.render(request, "reports/cases.html", context)


def item(request: HttpRequest, opened: Opened, position: int) -> HttpResponse:
    contents = opened.contents
    if position >= len(contents.items):
        raise Http404
    found, text = contents.items[position], contents.texts[position]
    of_case = contents.items_of_case[found.case_key]
    original = contents.texts[of_case[0]]
    context = {
        "item": found,
        "position": position,
        "text": text,
        "expected_reason": original.expected_reason,
        "parts": compare(original.content or Content(), text.content or Content()),
        "sides": [
            (contents.items[at], [_row(contents, call) for call in contents.calls_on[at]])
            for at in dict.fromkeys([of_case[0], position])
        ],
        "siblings": [(at, contents.items[at]) for at in of_case],
        "decisions": [each for each in contents.decisions if each.item == position],
        "records": [each for each in contents.transitions if each.item == position],
    }
    return opened.render(request, "packs/item.html", context)


def call(request: HttpRequest, opened: Opened, position: int) -> HttpResponse:
    contents = opened.contents
    found = next((call for call in contents.calls if call.position == position), None)
    if found is None:
        raise Http404
    body = contents.request_bodies.get(found.request)
    context = {
        "call": _row(contents, found),
        "item": contents.items[found.item],
        "position": found.item,
        "withheld": contents.texts[found.item].withheld,
        "attempts": found.attempts,
        "readings": [found.reading, *found.rereadings.values()],
        "sent": body and {"digest": found.request, "body": body.encode()},
    }
    return opened.render(request, "reports/call.html", context)


def download(request: HttpRequest, opened: Opened, name: str) -> HttpResponseBase:
    source, prefix = opened.source, f"evidence-pack-{opened.contents.about.uid[:8]}"
    if name in DOCUMENTS:
        return attachment(document_of(source, name), f"{prefix}-{name}")
    if isinstance(source, Pack) and name == "pack.zip":
        return attachment(zip_of(source), source.file_name)
    if isinstance(source, Pack) and name == "key.pub":
        return attachment(public_key_file(source.public_key), f"{source.file_name}.pub")
    raise Http404


def as_member(view: View) -> View:
    @scoped(PACKS, Ability.READ_RESULTS)
    def opening(request: HttpRequest, actor: Member, pack: Pack, **rest: Any) -> HttpResponseBase:
        contents = open_pack(actor, pack, "an evidence pack")
        return view(request, Opened(pack, contents, reverse("pack-report", args=[pack.pk])), **rest)

    return opening


def as_drafter(view: View) -> View:
    @scoped(DRAFTS, Ability.LEAD)
    def opening(request: HttpRequest, actor: Member, draft: PendingPack, **rest: Any) -> Any:
        if draft.author_id != actor.pk:
            raise Http404
        url = reverse("draft-report", args=[draft.pk])
        return view(request, Opened(draft, open_pack(actor, draft, "a draft"), url), **rest)

    return opening


def by_link(view: Callable[..., HttpResponseBase]) -> View:
    @wraps(view)
    def opening(request: HttpRequest, token: str, **rest: Any) -> HttpResponseBase:
        link = follow_link(token)
        if link is None:
            return render(request, "packs/link_closed.html", status=404)
        if link.pack.standing == "withdrawn":
            return render(request, "packs/link_closed.html", {"pack": link.pack}, status=410)
        url = reverse("shared-report", args=[token])
        try:
            response = view(request, Opened(link.pack, contents_of(link.pack), url, link), **rest)
        except InputError as error:
            return render(request, "400.html", {"problems": error.problems}, status=400)
        response.headers["X-Robots-Tag"] = "noindex"
        return response

    return login_not_required(never_cache(require_safe(opening)))


def _row(contents: Contents, call: records.Call) -> CallRow:
    cue, shown = contents.items[call.item].cue, call.reading.verdict or ""
    verdict = candidate(shown, contents.terms.decision, cue, call.part.swapped)
    return CallRow(call.position, call.number, call.part, call.reading, verdict)
