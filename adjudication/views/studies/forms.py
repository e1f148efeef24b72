"""The forms for a study and for what its protocol will freeze."""

from collections.abc import Iterator
from typing import Any

import msgspec
from django import forms

from adjudication.errors import InputError
from adjudication.judges.prompts import Criterion
from adjudication.models import Study
from adjudication.protocol import MAX_CALLS_PER_ITEM, MAX_REVIEWERS_PER_PAIR, Settings
from adjudication.validation import convert
from adjudication.views.forms import LongText
from adjudication.views.runs.forms import conflict_field
from adjudication.vocabulary import DecisionKind, Severity


def _line(criterion: Criterion) -> str:
    return " ".join(": ".join(filter(None, [criterion.name, criterion.description])).split())


def _criteria(typed: str, before: tuple[Criterion, ...]) -> Iterator[Criterion]:
    """A line that is as it was shown keeps its criterion, whose name may hold a colon."""
    unchanged = {_line(criterion): criterion for criterion in before}
    weights = {criterion.name: criterion.weight for criterion in before}
    for line in filter(None, map(str.strip, typed.splitlines())):
        name, _, description = map(str.strip, line.partition(":"))
        yield unchanged.get(line) or Criterion(name, description, weights.get(name, 1))


class StudyForm(forms.Form):
    name = forms.CharField(max_length=200)
    decision = forms.ChoiceField(
        label="What the judge decides",
        choices=DecisionKind.choices,
        initial=DecisionKind.PASS_FAIL,
        widget=forms.RadioSelect,
    )
    lowest = forms.FloatField(label="Lowest score", required=False)
    highest = forms.FloatField(label="Highest score", required=False)
    threshold = forms.FloatField(label="Lowest score that passes", required=False)
    rubric = LongText(rows=5, help_text="The rule to apply, in the words that the judge is given.")
    criteria = LongText(
        rows=4,
        required=False,
        help_text="One to a line, such as “Totals: the total equals the sum of the lines”.",
    )

    def __init__(self, data: Any, study: Study) -> None:
        self.study = study
        lowest, highest = study.settings.scale or (0, 10)
        initial: dict[str, Any] = {"lowest": lowest, "highest": highest}
        initial["threshold"] = study.settings.threshold
        if study.pk:
            lines = map(_line, study.criteria)
            initial |= {"name": study.name, "decision": study.decision, "rubric": study.rubric}
            initial |= {"criteria": "\n".join(lines)}
        super().__init__(data, initial=initial)
        self.fields["decision"].disabled = bool(study.pk) and study.cases.exists()

    def changes(self) -> dict[str, Any]:
        """The arguments of `save_study`."""
        study, data = self.study, self.cleaned_data
        study.name, study.decision, study.rubric = data["name"], data["decision"], data["rubric"]
        scoring: dict[str, Any] = {"threshold": None, "scale": None, "score_clip": None}
        if study.kind is DecisionKind.SCORE:
            if None in (data["lowest"], data["highest"], data["threshold"]):
                raise InputError("Give the lowest and highest score, and the lowest that passes.")
            scoring = {"threshold": data["threshold"], "scale": (data["lowest"], data["highest"])}
        criteria = list(_criteria(data["criteria"], study.criteria))
        settings = msgspec.structs.replace(study.settings, **scoring)
        return {"study": study, "criteria": criteria, "settings": settings}


class SettingsForm(forms.Form):
    split = forms.ChoiceField(
        label="Cases",
        choices=[
            ("development", "Development cases"),
            ("held_out", "Held-out cases"),
            ("all", "Both"),
        ],
        help_text="Keep held-out cases for confirming a repair.",
    )
    original_calls = forms.IntegerField(
        label="Calls on each original",
        min_value=1,
        max_value=MAX_CALLS_PER_ITEM,
        help_text="The repeats measure ordinary noise. With one call there can be no pass.",
    )
    variant_calls = forms.IntegerField(
        label="Calls on each variant",
        min_value=1,
        max_value=MAX_CALLS_PER_ITEM,
        help_text="With one, the audit is only a screening.",
    )
    margin = forms.FloatField(
        label="Margin, in 100 verdicts",
        min_value=0.1,
        max_value=99,
        help_text="The largest effect of a cue that you could live with.",
    )
    accuracy_floor = forms.FloatField(label="Least accuracy, in 100", min_value=1, max_value=99)
    reviewers_per_pair = forms.IntegerField(
        label="Blind opinions on each pair",
        min_value=1,
        max_value=MAX_REVIEWERS_PER_PAIR,
        help_text="If they differ, or one is unsure, a further person settles it.",
    )
    equivalence_rules = LongText(label="When two versions are equivalent")
    selection = LongText(label="How the cases were selected", rows=2, required=False)
    expected_checked_by = forms.CharField(label="Who checked the expected verdicts", required=False)
    escalate_from = forms.ChoiceField(label="Escalate any change from", choices=Severity.choices)
    escalate_false_approvals_from = forms.ChoiceField(
        label="Escalate a false approval from", choices=Severity.choices
    )
    failures_count_as = forms.ChoiceField(
        label="A failed call counts as",
        required=False,
        help_text="Choose a verdict only if production really treats an unreadable reply so.",
    )
    conflict = conflict_field()
    score_clip = forms.FloatField(label="Clip a change of score to", required=False)
    seed = forms.IntegerField(label="Random seed", min_value=0, max_value=2**31 - 1)
    provisional = forms.BooleanField(
        label="Also call on undecided pairs. They are shown apart and never gated.", required=False
    )

    _IN_100 = ("margin", "accuracy_floor")

    def __init__(self, data: Any, study: Study) -> None:
        self.study = study
        initial = msgspec.to_builtins(study.settings)
        initial |= {name: f"{initial[name] * 100:.10g}" for name in self._IN_100}
        super().__init__(data, initial=initial | study.severity_guide)
        verdicts = [(verdict.value, verdict.label) for verdict in study.kind.verdicts]
        self.fields["failures_count_as"].choices = [("", "Unknown"), *verdicts]  # type: ignore[attr-defined]
        if study.kind is not DecisionKind.SCORE:
            del self.fields["score_clip"]
        for severity in Severity:
            self.fields[severity] = forms.CharField(label=f"Severity “{severity}” means")

    def changes(self) -> dict[str, Any]:
        data = dict(self.cleaned_data)
        guide = {severity: data.pop(severity) for severity in Severity}
        data |= {name: round(data[name] / 100, 12) for name in self._IN_100}
        data["failures_count_as"] = data["failures_count_as"] or None
        settings = convert(self.study.settings_data | data, Settings, "The protocol")
        return {"study": self.study, "settings": settings, "severity_guide": guide}
