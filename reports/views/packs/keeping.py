"""A workspace's packs, with their links and the decisions made on them."""

from collections.abc import Callable

from django.contrib import messages
from django.db.models import Exists, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from adjudication.access import owned
from adjudication.models import Ability, Member, Sighting
from adjudication.views.forms import errors_onto
from adjudication.views.paging import page_of
from adjudication.views.scoping import in_workspace, scoped
from reports.models import BuyerDecision, BuyerLink, Choice, Pack
from reports.packs.buying import record_decision
from reports.packs.documents import advice
from reports.packs.issuing import withdraw_pack
from reports.packs.sharing import revoke_link, share_pack
from reports.packs.stored import open_pack
from reports.views.packs.forms import DecisionForm, LinkForm, WithdrawalForm
from reports.views.packs.reading import PACKS

_FORMS = {"share": LinkForm, "decide": DecisionForm, "withdraw": WithdrawalForm}
_CHANGES: dict[str, Callable[..., object]] = {"decide": record_decision, "withdraw": withdraw_pack}


@in_workspace(Ability.READ_RESULTS)
def packs(request: HttpRequest, actor: Member) -> HttpResponse:
    latest = BuyerDecision.objects.filter(pack=OuterRef("pk")).order_by("-pk").values("choice")[:1]
    # A result in the list would be a sight of the run's verdicts that nobody recorded.
    seen = Exists(Sighting.objects.filter(member=actor, run=OuterRef("run")))
    rows = owned(actor, Pack).select_related("withdrawal", "successor").annotate(seen=seen)
    page = page_of(request, rows.annotate(choice=Subquery(latest)).order_by("-pk"))
    for row in page:
        row.decided = Choice(row.choice).label if row.choice else ""
    return render(request, "packs/list.html", {"page": page})


@scoped(PACKS, Ability.READ_RESULTS)
def pack(request: HttpRequest, actor: Member, pack: Pack) -> HttpResponse:
    contents, sent = open_pack(actor, pack, "an evidence pack"), request.POST.get("action")
    forms = {
        action: kind(request.POST if action == sent else None, auto_id=f"{action}_%s")
        for action, kind in _FORMS.items()
    }
    context: dict[str, object] = {}
    if sent in forms and forms[sent].is_valid():
        said = forms[sent].cleaned_data
        with errors_onto(forms[sent]):
            if sent in _CHANGES:
                _CHANGES[sent](actor=actor, pack=pack, **said)
                return redirect(pack)
            # Shown at once, and never put in the session: only its hash is kept.
            link, path = share_pack(actor=actor, pack=pack, **said)
            context = {"new_link": link, "address": request.build_absolute_uri(path)}
            forms[sent] = LinkForm(auto_id="share_%s")
    context |= {
        "pack": pack,
        "about": contents.about,
        "report": contents.report,
        "issued_by": advice.issued_by(contents.about),
        "forms": forms,
        "links": pack.links.order_by("-pk"),
        "decisions": pack.decisions.select_related("author").order_by("-pk"),
    }
    return render(request, "packs/pack.html", context)


@require_POST
@scoped(BuyerLink, Ability.LEAD)
def revoke(request: HttpRequest, actor: Member, link: BuyerLink) -> HttpResponse:
    revoke_link(actor=actor, link=link)
    messages.success(request, f"The link for {link.recipient} no longer works.")
    return redirect(link.pack)
