"""The screen on which a reviewer records what a changed verdict would have done."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from adjudication.models import Ability, Member, Transition
from adjudication.review.decisions import MAX_REASON
from adjudication.review.queues import TransitionQueue
from adjudication.review.transitions import (
    expected_correctness,
    open_transition,
    record_transition,
    visible_records,
)
from adjudication.views.comparison import compare
from adjudication.views.desk import desk_context, go_on, side_action
from adjudication.views.forms import LongText, errors_onto, posted
from adjudication.views.scoping import scoped
from adjudication.vocabulary import Severity

TRANSITIONS = Transition.objects.select_related(
    "study", "item__case", "item__variant", "run__protocol", "run__judge_version__judge"
)
_WORDS = {True: "right", False: "wrong", None: ""}


def _correctness(label: str) -> forms.Field:
    choices = [("right", "Right"), ("wrong", "Wrong")]
    message = {"required": f"Say whether the {label} verdict was right."}
    return forms.TypedChoiceField(choices=choices, coerce="right".__eq__, error_messages=message)


class RecordForm(forms.Form):
    original_correct = _correctness("first")
    variant_correct = _correctness("second")
    severity = forms.TypedChoiceField(choices=Severity.choices, coerce=Severity)
    rationale = LongText(required=False, max_length=MAX_REASON)
    correction_reason = forms.CharField(required=False, max_length=MAX_REASON)
    corrects = forms.IntegerField(required=False)


@never_cache
@scoped(TRANSITIONS, Ability.REVIEW)
def transition(request: HttpRequest, actor: Member, transition: Transition) -> HttpResponse:
    queue = TransitionQueue(actor, transition.study)
    drafted = ["original_correct", "variant_correct", "rationale", "correction_reason"]
    if response := side_action(request, queue, transition, drafted):
        return response
    form = RecordForm(posted(request))
    if form.is_valid():
        with errors_onto(form):
            record = record_transition(actor=actor, transition=transition, **form.cleaned_data)
            return go_on(queue, transition, corrected=record.supersedes_id is not None)

    records = list(visible_records(actor).filter(transition=transition).order_by("pk"))
    latest, item = records[-1] if records else None, transition.item
    correct = (
        (latest.original_correct, latest.variant_correct)
        if latest
        else expected_correctness(transition)
    )
    typed = dict(zip(drafted, (_WORDS[value] for value in correct), strict=False))
    typed |= {"rationale": latest.rationale if latest else ""} | queue.draft(transition)
    typed = request.POST.dict() or typed
    guide = transition.run.protocol.terms.severity_guide
    sides = open_transition(actor, transition)
    context = {
        "form": form,
        "typed": typed,
        "item": item,
        "direction": transition.direction,
        "rubric": transition.run.protocol.terms.rubric,
        "sides": [
            (side, name, key, typed.get(name))
            for side, name, key in zip(sides, drafted, "QW", strict=False)
        ],
        "parts": compare(item.case.own_content, item.content),
        "records": records,
        "corrects": latest.pk if latest else "",
        "severities": [(word, key, guide[word]) for key, word in enumerate(Severity, 1)],
    }
    return render(request, "review/transition.html", desk_context(queue, transition) | context)
