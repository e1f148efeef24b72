from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from adjudication.errors import InputError
from adjudication.models import Run
from adjudication.plurals import plural
from adjudication.review.decisions import MAX_REASON
from adjudication.views.forms import LongText
from reports.models import Choice, Pack
from reports.packs.archive import MB
from reports.packs.collecting.from_run import sensitive_cases
from reports.packs.records import MAX_NOTE, Choices, IssuerRole
from reports.packs.sharing import DEFAULT_DAYS, MAX_DAYS, MAX_RECIPIENT
from reports.packs.signing import MAX_KEY_BYTES, read_public_key


class PackForm(forms.Form):
    issuer = forms.CharField(label="Issued by", max_length=200)
    role = forms.ChoiceField(
        label="The issuer is",
        choices=[
            (IssuerRole.BUYER.value, "A buyer"),
            (IssuerRole.VENDOR.value, "The vendor of this judge"),
            (IssuerRole.THIRD_PARTY.value, "A third party"),
        ],
        widget=forms.RadioSelect,
    )
    names = forms.BooleanField(
        label="Name the reviewers", required=False, help_text="Otherwise they appear by role."
    )
    held_out = forms.BooleanField(
        required=False, help_text="A vendor who has read them can no longer be tested on them."
    )
    hide_confidential = forms.BooleanField(
        required=False, help_text="Their verdicts still count, but nobody can check their replies."
    )
    supersedes = forms.ModelChoiceField(
        Pack.objects.none(), label="Replaces", required=False, empty_label="No earlier pack"
    )
    note = LongText(label="Note to readers", required=False, max_length=MAX_NOTE, rows=2)

    def __init__(self, data: Any, run: Run, **options: Any) -> None:
        super().__init__(data, **options)
        held_out, confidential = map(len, sensitive_cases(run))
        self.fields["held_out"].label = f"Include the texts of {plural(held_out, 'held-out case')}"
        self.fields[
            "hide_confidential"
        ].label = f"Leave out the texts of {plural(confidential, 'confidential case')}"
        earlier = Pack.objects.filter(run__judge_version__judge=run.judge_version.judge_id)
        earlier = earlier.filter(successor=None).order_by("-pk")
        self.fields["supersedes"].queryset = earlier  # type: ignore[attr-defined]
        needed = {"held_out": held_out, "hide_confidential": confidential, "supersedes": earlier}
        for name in (name for name, any_at_all in needed.items() if not any_at_all):
            del self.fields[name]

    @property
    def choices(self) -> Choices:
        said = self.cleaned_data
        return Choices(
            issuer=said["issuer"],
            role=IssuerRole(said["role"]),
            names=said["names"],
            held_out=said.get("held_out", False),
            confidential=not said.get("hide_confidential"),
            note=said["note"],
        )


class UploadForm(forms.Form):
    pack = forms.FileField(label="The pack", widget=forms.FileInput({"accept": ".zip"}))
    key = forms.FileField(
        label="The issuer's public key",
        help_text="A .pub file. Get it from the issuer by another route than the pack: whoever "
        "could swap the one could swap the other.",
    )

    def __init__(self, *data: Any, most: int) -> None:
        super().__init__(*data)
        self.most = most
        self.fields["pack"].help_text = f"A .zip file of up to {most // MB} MB."

    def clean_pack(self) -> bytes:
        upload: UploadedFile = self.cleaned_data["pack"]
        if (upload.size or 0) > self.most:
            raise forms.ValidationError(f"This file is larger than {self.most // MB} MB.")
        return upload.read()

    def clean_key(self) -> str:
        try:
            return read_public_key(self.cleaned_data["key"].read(MAX_KEY_BYTES).decode("latin-1"))
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


class LinkForm(forms.Form):
    recipient = forms.CharField(label="Who it is for", max_length=MAX_RECIPIENT)
    days = forms.IntegerField(
        label="Days until it expires", min_value=1, max_value=MAX_DAYS, initial=DEFAULT_DAYS
    )


class DecisionForm(forms.Form):
    choice = forms.ChoiceField(label="Decision", choices=Choice.choices, widget=forms.RadioSelect)
    reason = LongText(label="Why", max_length=MAX_REASON)


class WithdrawalForm(forms.Form):
    reason = LongText(label="Why it is withdrawn", max_length=MAX_REASON, rows=2)
