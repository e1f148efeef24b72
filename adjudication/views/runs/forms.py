from typing import Any

from django import forms

from adjudication.limits import MAX_CONCURRENCY, Limits
from adjudication.models import Judge, Member, Protocol, Study
from adjudication.sheets.issuing import Waves
from adjudication.studies.repairing import protocols_in_use
from adjudication.validation import convert
from adjudication.views.forms import LongText
from adjudication.views.judges.fields import WordsField
from adjudication.vocabulary import Provenance


class LimitsForm(forms.Form):
    concurrency = forms.IntegerField(
        label="Calls at once", initial=Limits().concurrency, min_value=1, max_value=MAX_CONCURRENCY
    )
    calls_per_minute = forms.FloatField(label="Calls a minute, at most", required=False)
    timeout = forms.FloatField(label="Seconds to wait for a reply", initial=Limits().timeout)
    cap_calls = forms.IntegerField(label="Pause after this many calls", required=False)
    cap_tokens = forms.IntegerField(label="Pause after this many tokens", required=False)
    cap_cost = forms.FloatField(label="Pause at this cost", required=False)
    input_price = forms.FloatField(label="Price of a million input tokens", required=False)
    output_price = forms.FloatField(label="Price of a million output tokens", required=False)

    def limits(self) -> Limits:
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        return convert(given, Limits, "The limits")


class StartForm(forms.Form):
    protocol = forms.ModelChoiceField(Protocol.objects.none(), empty_label=None)
    judge = forms.ModelChoiceField(
        Judge.objects.none(), empty_label=None, help_text="Its latest version is called."
    )
    waves = forms.TypedChoiceField(
        label="If the vendor fills in a spreadsheet",
        choices=Waves.choices,
        coerce=Waves,
        required=False,
        empty_value=Waves.ONE,
        help_text="Waves make it harder for a vendor to see which rows belong together.",
    )

    def __init__(self, data: Any, actor: Member, study: Study) -> None:
        super().__init__(data)
        protocols = protocols_in_use(study).filter(imported=False).order_by("-number")
        judges = actor.workspace.judges.exclude(provenance=Provenance.IMPORTED).order_by("-pk")
        self.fields["protocol"].queryset = protocols  # type: ignore[attr-defined]
        self.fields["judge"].queryset = judges  # type: ignore[attr-defined]
        self.has_judges = judges.exists()
        if not judges.filter(provenance=Provenance.VENDOR_REPORTED).exists():
            self.fields["waves"].widget = forms.HiddenInput()


def conflict_field() -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label="When a reply's markers disagree",
        required=False,
        empty_value=None,
        choices=[
            ("", "It is ambiguous"),
            ("first", "The first counts"),
            ("last", "The last counts"),
        ],
    )


class RereadForm(forms.Form):
    markers = WordsField(
        help_text="One to a line, such as “RESULT: PASS=pass”. With none, JSON is read.",
    )
    conflict = conflict_field()
    reason = LongText(rows=2)
