"""The screen on which a reviewer decides whether two versions mean the same."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from adjudication.cues.drafting import INVARIANTS
from adjudication.cues.flags import meaning_flags
from adjudication.models import Ability, Member, Opinion, Variant
from adjudication.review.decisions import (
    MAX_REASON,
    NEED_NO_REASON,
    decide_pair,
    may_decide,
    own_history,
)
from adjudication.review.queues import PairQueue
from adjudication.review.sightings import saw_held_out
from adjudication.views.comparison import compare
from adjudication.views.desk import desk_context, go_on, side_action
from adjudication.views.forms import LongText, errors_onto, posted
from adjudication.views.scoping import scoped

KEYS = dict(zip(Opinion, "ENDUO", strict=True))


class DecisionForm(forms.Form):
    opinion = forms.TypedChoiceField(choices=Opinion.choices, coerce=Opinion)
    reason = LongText(required=False, max_length=MAX_REASON)
    corrects = forms.IntegerField(required=False)


@never_cache
@scoped(Variant.objects.select_related("study", "case"), Ability.REVIEW)
def pair(request: HttpRequest, actor: Member, variant: Variant) -> HttpResponse:
    study = variant.study
    queue = PairQueue(actor, study)
    if not may_decide(actor, variant):
        messages.info(request, "That pair is not yours to decide: it is settled, or you logged it.")
        return redirect("next-pair", study.pk)
    if response := side_action(request, queue, variant, ["reason"]):
        return response
    form = DecisionForm(posted(request))
    if form.is_valid():
        with errors_onto(form):
            decision = decide_pair(actor=actor, variant=variant, **form.cleaned_data)
            return go_on(queue, variant, corrected=decision.supersedes_id is not None)
    if variant.case.held_out:
        saw_held_out(actor, study, "reviewed pairs")

    history = own_history(actor, variant)
    parts = compare(variant.case.own_content, variant.content)
    # The variant itself stays out: its author, its note or being planted would give it away.
    context = {
        "form": form,
        "typed": form.data or queue.draft(variant),
        "case_key": variant.case.key,
        "invariant": variant.invariant or INVARIANTS.get(variant.cue, ""),
        "rules": study.settings.equivalence_rules,
        "parts": parts,
        "flags": [
            f for part in parts if part.changed for f in meaning_flags(part.original, part.variant)
        ],
        "decisions": history,
        "corrects": history[-1].pk if history else "",
        "choices": [(o, key, bool(history) or o not in NEED_NO_REASON) for o, key in KEYS.items()],
    }
    context |= desk_context(queue, variant, done_before=bool(history))
    return render(request, "review/pair.html", context)
