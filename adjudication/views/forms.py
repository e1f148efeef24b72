"""What all forms share."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict

from adjudication.errors import InputError
from adjudication.tables.limits import MAX_CELL_CHARACTERS


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class LongText(forms.CharField):
    """Keeps a text as it was typed. Browsers send each line break as CR LF."""

    def __init__(self, *, rows: int = 3, **options: Any) -> None:
        options.setdefault("max_length", MAX_CELL_CHARACTERS)
        super().__init__(widget=forms.Textarea({"rows": rows}), strip=False, **options)

    def to_python(self, value: Any) -> str:
        text = (super().to_python(value) or "").replace("\r\n", "\n")
        return text if text.strip() else ""


class FoldedForm(forms.Form):
    """Its page shows the `main` fields, and folds the others away."""

    main: Collection[str]

    def main_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in self.main]

    def further_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.main]

    def further_errors(self) -> bool:
        return any(field.errors for field in self.further_fields())


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def errors_onto(form: forms.BaseForm) -> Iterator[None]:
    """Shows what an action refuses on the form, which keeps all that was typed."""
    try:
        yield
    except InputError as error:
        for problem in error.problems:
            form.add_error(None, problem)
