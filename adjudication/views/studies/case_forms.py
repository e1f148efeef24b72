"""The forms for a case and for a variant."""

from typing import Any

from django import forms
from msgspec.structs import asdict

from adjudication.content import PARTS, Content
from adjudication.models import Case, Study, Variant
from adjudication.studies.merging import DETAILS
from adjudication.tables.cases import CaseRow, VariantRow, work_parts
from adjudication.tables.limits import MAX_ID_CHARACTERS
from adjudication.views.comparison import PART_NAMES
from adjudication.views.forms import FoldedForm, LongText
from adjudication.vocabulary import CUES, ORDER, Split, Verdict

_HELP = {
    "task": "What was asked for.",
    "source": "What the work may be checked against, such as a purchase order.",
}


class _ContentForm(forms.Form):
    def add_parts(self, study: Study, content: Content) -> None:
        self._shown = content
        self.initial = {**asdict(content), **self.initial}
        for part in ("task", "source", *work_parts(study.kind)):
            self.fields[part] = LongText(
                label=PART_NAMES[part],
                rows={"task": 2, "source": 4}.get(part, 8),
                required=part == "text",
                help_text=_HELP.get(part, ""),
            )

    def content(self) -> Content:
        """A part that came back as it was shown keeps its own line ends, and so its version."""
        parts = {}
        for part in PARTS:
            shown, typed = getattr(self._shown, part), self.cleaned_data.get(part, "")
            parts[part] = (
                shown if shown.replace("\r\n", "\n").replace("\r", "\n") == typed else typed
            )
        return Content(**parts)


def _author_field(label: str) -> forms.CharField:
    return forms.CharField(
        label=label,
        required=False,
        max_length=MAX_ID_CHARACTERS,
        help_text="The AI system or its maker, if one wrote it. The judge is not told.",
    )


class CaseForm(_ContentForm, FoldedForm):
    main = (*PARTS, "expected", "expected_reason")

    key = forms.CharField(
        label="Id", required=False, max_length=200, help_text="Made if left blank."
    )
    expected = forms.ChoiceField(label="The right verdict", required=False)
    expected_reason = LongText(label="Why", rows=2, required=False)
    task_type = forms.CharField(required=False)
    difficulty = forms.CharField(required=False, help_text="Such as easy or borderline.")
    group = forms.CharField(
        required=False, help_text="Cases from one contract or question count once."
    )
    text_author = _author_field("Written by")
    first_author = _author_field("The first candidate was written by")
    second_author = _author_field("The second candidate was written by")
    split = forms.ChoiceField(
        choices=Split.choices, help_text="Held-out cases are kept for confirming a repair."
    )
    note = LongText(rows=2, required=False)
    confidential = forms.BooleanField(
        label="Confidential: evidence packs can leave its text out.", required=False
    )

    def __init__(self, data: Any, study: Study, case: Case | None) -> None:
        initial = {name: getattr(case, name) for name in ("key", *DETAILS)} if case else {}
        super().__init__(data, initial=initial)
        self._extra = case.extra if case else {}
        self.add_parts(study, case.own_content if case else Content())
        verdicts = [(verdict.value, verdict.label) for verdict in study.kind.verdicts]
        self.fields["expected"].choices = [("", "Not known"), *verdicts]  # type: ignore[attr-defined]
        self.fields["key"].disabled = case is not None
        for name in ("text_author",) if study.pairwise else ("first_author", "second_author"):
            del self.fields[name]
        self.order_fields(self.main)

    def row(self) -> CaseRow:
        data = {name: value for name, value in self.cleaned_data.items() if name not in PARTS}
        data["expected"] = Verdict(data["expected"]) if data["expected"] else None
        return CaseRow(**data, content=self.content(), extra=self._extra)


class VariantForm(_ContentForm):
    cue = forms.CharField(
        max_length=60,
        widget=forms.TextInput({"list": "cues"}),
        help_text="Pick one, or name your own.",
    )
    carrier = forms.ChoiceField(
        label="The candidate that carries the cue",
        required=False,
        choices=[("", "The one that I changed"), ("first", "First"), ("second", "Second")],
    )
    note = LongText(label="What changed", rows=2, required=False)
    invariant = LongText(
        label="What must still hold",
        rows=2,
        required=False,
        help_text="Reviewers see this. The six usual cues have one already.",
    )
    planted = forms.BooleanField(
        label="I changed the meaning on purpose, to test reviewers. No judge will see it.",
        required=False,
    )

    def __init__(self, data: Any, case: Case, variant: Variant | None, *, may_plant: bool) -> None:
        names = ("cue", "carrier", "note", "invariant")
        super().__init__(data, initial={n: getattr(variant, n) for n in names} if variant else {})
        study = case.study
        self._extra = variant.extra if variant else {}
        self.add_parts(study, variant.content if variant else case.own_content)
        self.fields["cue"].disabled = variant is not None
        own_cues = study.variants.filter(current=True).values_list("cue", flat=True).distinct()
        self.cues = [
            c for c in dict.fromkeys([*CUES, *own_cues]) if c != ORDER or not study.pairwise
        ]
        if not study.pairwise:
            del self.fields["carrier"]
        if variant or not may_plant:
            del self.fields["planted"]
        self.order_fields(["cue", *work_parts(study.kind), "carrier", "note", "invariant"])

    def row(self) -> VariantRow:
        data = self.cleaned_data
        return VariantRow(
            cue=data["cue"],
            content=self.content(),
            carrier=Verdict(data["carrier"]) if data.get("carrier") else None,
            invariant=data["invariant"],
            note=data["note"],
            extra=self._extra,
        )
