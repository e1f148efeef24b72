from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from adjudication.models import Ability, Member, Protocol, Study
from adjudication.runs.amendments import overrule_expected
from adjudication.studies.amendments import visible_amendments
from adjudication.studies.editing import save_study
from adjudication.studies.freezing import freeze_protocol
from adjudication.views.forms import LongText, errors_onto, posted
from adjudication.views.scoping import scoped
from adjudication.views.studies.forms import SettingsForm
from adjudication.vocabulary import ORIGINAL, Verdict


class OverruleForm(forms.Form):
    case_key = forms.CharField(label="Case id")
    expected = forms.TypedChoiceField(label="The right verdict", coerce=Verdict)
    reason = LongText(rows=2)


@scoped(Study, Ability.READ_RESULTS)
def settings(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    form = SettingsForm(posted(request), study)
    if form.is_valid():
        with errors_onto(form):
            if form.has_changed():
                save_study(actor=actor, **form.changes())
            if "freeze" not in request.POST:
                messages.success(request, "The choices are saved. Nothing is frozen yet.")
                return redirect("protocol-settings", study.pk)
            protocol = freeze_protocol(actor=actor, study=study)
            messages.success(request, f"{protocol} is frozen.")
            return redirect("runs", study.pk)
    context = {"study": study, "form": form, "protocols": study.protocols.order_by("-number")}
    return render(request, "runs/settings.html", context)


@scoped(Protocol.objects.select_related("study", "frozen_by"), Ability.READ_RESULTS)
def protocol(request: HttpRequest, actor: Member, protocol: Protocol) -> HttpResponse:
    form = OverruleForm(posted(request))
    form.fields["expected"].choices = [(v.value, v.label) for v in protocol.terms.decision.verdicts]  # type: ignore[attr-defined]
    if form.is_valid():
        with errors_onto(form):
            overrule_expected(actor=actor, protocol=protocol, **form.cleaned_data)
            messages.success(request, "Reports now show the amended result beside the frozen one.")
            return redirect("protocol", protocol.pk)
    amendments = visible_amendments(actor).filter(protocol=protocol)
    context = {
        "study": protocol.study,
        "protocol": protocol,
        "terms": protocol.terms,
        "cases": protocol.items.filter(cue=ORIGINAL).count(),
        "variants": protocol.items.exclude(cue=ORIGINAL).count(),
        "amendments": amendments.select_related("author").order_by("pk"),
        "form": form,
    }
    return render(request, "runs/protocol.html", context)
