"""The screen on which a reviewer decides a case in the judge's place."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from adjudication.content import PART_NAMES, PARTS
from adjudication.models import Ability, Mark, Member, SampledCase
from adjudication.review.decisions import MAX_REASON
from adjudication.review.grades import grade_case, is_blind, marks_for, open_sampled_case
from adjudication.review.queues import GradeQueue
from adjudication.views.comparison import render_markdown
from adjudication.views.desk import desk_context, go_on, side_action
from adjudication.views.forms import LongText, errors_onto, posted
from adjudication.views.scoping import scoped

SAMPLED_CASES = SampledCase.objects.select_related("study", "item__case", "item__protocol")
BUTTONS = {
    Mark.PASS: ("P", "Pass"),
    Mark.FAIL: ("F", "Fail"),
    Mark.FIRST: ("1", "The first is better"),
    Mark.SECOND: ("2", "The second is better"),
    Mark.TIE: ("T", "Neither is better"),
    Mark.UNSURE: ("U", "Unsure"),
}
_GIVEN = ("task", "source")


class GradeForm(forms.Form):
    mark = forms.TypedChoiceField(choices=Mark.choices, coerce=Mark)
    reason = LongText(required=False, max_length=MAX_REASON)
    corrects = forms.IntegerField(required=False)


@never_cache
@scoped(SAMPLED_CASES, Ability.REVIEW)
def grade(request: HttpRequest, actor: Member, sampled: SampledCase) -> HttpResponse:
    queue = GradeQueue(actor, sampled.study)
    history = list(sampled.grades.order_by("pk"))
    if history and history[0].author_id != actor.pk:
        messages.info(request, "Someone else has graded that case.")
        return redirect("next-grade", sampled.study_id)
    if response := side_action(request, queue, sampled, ["reason"]):
        return response
    form = GradeForm(posted(request))
    if form.is_valid():
        with errors_onto(form):
            given = grade_case(actor=actor, sampled=sampled, **form.cleaned_data)
            return go_on(queue, sampled, corrected=given.supersedes_id is not None)

    content = open_sampled_case(actor, sampled)
    texts = {part: text for part in PARTS if (text := getattr(content, part))}
    # The item itself stays out: even its case's name can give the expected verdict away.
    context = {
        "form": form,
        "typed": form.data or queue.draft(sampled),
        "terms": sampled.item.protocol.terms,
        "given": [
            {"name": PART_NAMES[part], "original": texts[part]} for part in _GIVEN if part in texts
        ],
        "work": [
            (PART_NAMES[part], text, render_markdown(text))
            for part, text in texts.items()
            if part not in _GIVEN
        ],
        "blind": is_blind(actor, sampled),
        "grades": history,
        "corrects": history[-1].pk if history else "",
        "choices": [
            (mark, *BUTTONS[mark], bool(history) or mark is Mark.UNSURE)
            for mark in marks_for(sampled)
        ],
    }
    return render(request, "monitoring/grade.html", desk_context(queue, sampled) | context)
