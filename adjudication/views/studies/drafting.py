from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from adjudication.cues.descriptions import DESCRIPTIONS
from adjudication.errors import InputError
from adjudication.models import Ability, Judge, Member, Study
from adjudication.studies.drafting import start_drafting
from adjudication.studies.model_drafting import CHANGES, start_model_drafting
from adjudication.studies.planting import MAX_PLANTED, plant_pairs
from adjudication.views.forms import errors_onto, posted
from adjudication.views.scoping import scoped
from adjudication.vocabulary import CUES, ORDER, ORIGINAL, Provenance

_CALLED = (Provenance.OBSERVED, Provenance.SIMULATED)


class DraftForm(forms.Form):
    cues = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    model = forms.ModelChoiceField(
        Judge.objects.none(),
        label="Drafted by",
        required=False,
        empty_label="The built-in transforms",
        help_text="Any chat model among your judges can draft. It is sent the cases' work.",
    )
    own_cue = forms.CharField(label="A cue of your own, for a model", required=False, max_length=60)
    own_change = forms.CharField(
        label="What the model should do for it",
        required=False,
        help_text="Such as “Make it sound urgent.”",
    )

    def __init__(self, data: Any, actor: Member, study: Study) -> None:
        cues = [cue for cue in CUES if cue != ORDER or not study.pairwise]
        super().__init__(data, initial={"cues": cues})
        choices = [(cue, f"{cue.capitalize()}: {DESCRIPTIONS[cue].lower()}") for cue in cues]
        self.fields["cues"].choices = choices  # type: ignore[attr-defined]
        called = actor.workspace.judges.filter(provenance__in=_CALLED)
        self.fields["model"].queryset = called.order_by("name")  # type: ignore[attr-defined]

    def changes(self) -> dict[str, str]:
        data = self.cleaned_data
        changes = {cue: CHANGES[cue] for cue in data["cues"]}
        if own := " ".join(data["own_cue"].lower().split()):
            if own in (ORIGINAL, ORDER) or not (data["model"] and data["own_change"]):
                raise InputError("A cue of your own needs a new name, a model, and what to do.")
            changes[own] = data["own_change"]
        if not changes:
            raise InputError("Choose at least one cue.")
        return changes


class PlantForm(forms.Form):
    count = forms.IntegerField(label="How many", initial=5, min_value=1, max_value=MAX_PLANTED)


@scoped(Study, Ability.LEAD)
def draft(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    form = DraftForm(posted(request), actor, study)
    if form.is_valid():
        with errors_onto(form):
            changes, model = form.changes(), form.cleaned_data["model"]
            if model is None:
                return redirect(start_drafting(actor=actor, study=study, cues=list(changes)))
            job = start_model_drafting(
                actor=actor, study=study, version=model.latest, changes=changes
            )
            return redirect(job)
    context = {"study": study, "form": form, "plant_form": PlantForm()}
    return render(request, "studies/draft.html", context)


@require_POST
@scoped(Study, Ability.LEAD)
def plant(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    form = PlantForm(request.POST)
    asked = form.cleaned_data["count"] if form.is_valid() else 0
    made = plant_pairs(actor=actor, study=study, count=asked)
    short = " The other cases have no figure or condition to change." if made < asked else ""
    messages.success(request, f"Mixed in {made} of {asked} pairs whose meaning differs.{short}")
    return redirect(study)
