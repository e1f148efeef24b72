"""The forms that take a file, and say how it is to be read."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from adjudication.imports.recorded import RecordOptions
from adjudication.imports.uploads import MAX_UPLOAD_BYTES
from adjudication.models import Study
from adjudication.tables.decoding import CODE_PAGES
from adjudication.views.judges.fields import WordsField
from adjudication.views.runs.forms import conflict_field
from adjudication.vocabulary import DecisionKind


class FileForm(forms.Form):
    file = forms.FileField(
        help_text=f"CSV, TSV, XLSX, JSON or JSON Lines, of up to {MAX_UPLOAD_BYTES // 10**6} MB."
    )

    def name_and_data(self) -> dict[str, Any]:
        file: UploadedFile = self.cleaned_data["file"]
        return {"name": file.name, "data": file.read(MAX_UPLOAD_BYTES + 1)}


class EncodingForm(forms.Form):
    encoding = forms.ChoiceField(
        label="The file's encoding",
        required=False,
        choices=[
            ("", "Work it out"),
            *((page, f"{name}, {page}") for page, name in CODE_PAGES.items()),
        ],
        help_text="Choose another if letters look wrong.",
    )

    def chosen(self) -> str:
        return str(self.cleaned_data["encoding"]) if self.is_valid() else ""


class RecordsForm(forms.Form):
    judge = forms.CharField(label="The judge that made these calls", max_length=200)
    vendor = forms.CharField(max_length=200, required=False)
    letters = forms.TypedChoiceField(
        label="A and B on rows in the swapped order",
        required=False,
        empty_value=None,
        choices=[
            ("", "There are none"),
            ("shown", "Are the letters that the judge saw"),
            ("mapped", "Already name the candidate"),
        ],
    )
    markers = WordsField(
        label="Markers in the judge's replies",
        help_text="One to a line, such as RESULT: PASS=pass.",
    )
    conflict = conflict_field()
    on_own_cases = forms.BooleanField(
        label="An id that this study has too names the same case and text.", required=False
    )

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data)
        if not study.pairwise:
            del self.fields["letters"]
        if study.kind is DecisionKind.SCORE:
            del self.fields["markers"], self.fields["conflict"]

    def options(self) -> RecordOptions:
        return RecordOptions(**self.cleaned_data)
