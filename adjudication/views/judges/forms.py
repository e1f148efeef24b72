"""The forms that set up a judge, and try it on one case."""

import json
from typing import Any

import msgspec
from django import forms
from django.forms.utils import pretty_name

from adjudication.judges.config import SETTINGS_OF_KIND, JudgeConfig
from adjudication.models import Judge, Member, Study
from adjudication.views.forms import FoldedForm
from adjudication.views.judges.fields import HeadersField, ObjectField, SettingField, WordsField

Settings = dict[str, Any]

_OF_EVERY_CALLED_KIND = {"url", "key", "forget_key", "headers", "extra_body", "family"}
_FIRST = ("name", "vendor", "url", "model", "key", "forget_key", "template", "verdict_path")


class JudgeForm(FoldedForm):
    name = forms.CharField(max_length=200)
    vendor = forms.CharField(
        max_length=200, required=False, help_text="Reports list every run of the same vendor."
    )
    url = forms.CharField(label="Address", max_length=2000)
    model = forms.CharField(max_length=200)
    key = forms.CharField(
        label="API key",
        required=False,
        max_length=8000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="It is stored encrypted, never shown again, and dropped if the address changes.",
    )
    forget_key = forms.BooleanField(label="Forget the stored key", required=False)
    template = SettingField(
        label="Request template",
        rows=6,
        help_text="JSON, with any of {prompt}, {rubric}, {criteria}, {task}, {source}, {text}, "
        "{first}, {second} and {model} inside its quotes.",
    )
    verdict_path = forms.CharField(
        label="Where the reply has its verdict",
        required=False,
        help_text="Such as results.0.label. If unsure, save and test one case: it lists them.",
    )
    reason_path = forms.CharField(label="Where the reply has its reason", required=False)
    labels = WordsField(
        label="The vendor's words for verdicts", help_text="One to a line, such as ACCEPT=pass."
    )
    family = forms.CharField(
        label="Model family",
        required=False,
        help_text="As the cases name their authors. Reports then show if it favours its own work.",
    )
    temperature = forms.FloatField(required=False, help_text="A blank setting is not sent.")
    max_tokens = forms.IntegerField(label="Longest reply, in tokens", required=False)
    token_field = forms.TypedChoiceField(
        label="Name of the token limit",
        required=False,
        empty_value=None,
        choices=[("", "The usual one"), *((n, n) for n in ("max_tokens", "max_completion_tokens"))],
    )
    seed = forms.IntegerField(required=False)
    structured_output = forms.NullBooleanField(
        label="Hold the reply to our JSON schema",
        required=False,
        widget=forms.Select(choices=[("", "As is usual"), (True, "Yes"), (False, "No")]),
    )
    prefill = forms.NullBooleanField(
        label="Its reply can be started for it",
        required=False,
        widget=forms.Select(choices=[("", "Not known"), (True, "Yes"), (False, "No")]),
        help_text="Only probes use this.",
    )
    prompt = SettingField(
        label="A prompt of your own",
        rows=6,
        help_text="With {rubric}, {criteria}, {task}, {source}, and {text} or {first}, {second}.",
    )
    markers = WordsField(
        label="Markers in a free-text reply", help_text="One to a line, such as RESULT: PASS=pass."
    )
    headers = HeadersField(help_text="One to a line. To place the key, write X-Api-Key: {key}.")
    extra_body = ObjectField(label="More fields for each request", help_text="A JSON object.")

    def __init__(self, data: Any, judge: Judge, start: Settings, *, called: bool) -> None:
        super().__init__(data, initial={"name": judge.name, "vendor": judge.vendor, **start})
        self._start, kind = start, start["kind"]
        shown = {
            "name",
            "vendor",
            *SETTINGS_OF_KIND[kind],
            *(_OF_EVERY_CALLED_KIND if called else ()),
        }
        if not judge.encrypted_key:
            shown.discard("forget_key")
        self.fields = {name: field for name, field in self.fields.items() if name in shown}
        main = {*_FIRST, "labels", *(["reason_path"] if kind == "http" else [])}
        if start.get("preset") == "openrouter":
            main.add("extra_body")
            self.fields["extra_body"].help_text = 'Pin one provider: put its name in "only".'
        self.main = main
        if kind == "http":
            self.fields["template"].required = True
        if kind == "http" or not called:
            self.fields["model"].required = False
            self.fields["model"].label = "System or model"
        if "forget_key" in shown:
            self.fields[
                "key"
            ].help_text = "Leave it blank to keep the stored key, unless you change the address."

    def settings(self) -> Settings:
        """All that the judge had, with what this form shows laid over it."""
        settings = dict(self._start)
        for name in self.cleaned_data.keys() & JudgeConfig.__struct_fields__:
            typed, before = self.cleaned_data[name], settings.get(name)
            # A browser changes line ends, which alone must not make a new version.
            if not (isinstance(before, str) and before.replace("\r\n", "\n") == typed):
                settings[name] = msgspec.to_builtins(typed)
        if settings["kind"] == "sheet":
            # Or one vendor's two products would have one fingerprint, and pass for a retest.
            settings["model"] = settings["model"] or self.cleaned_data["name"]
        return settings

    def new_key(self) -> str | None:
        typed: str = self.cleaned_data.get("key", "")
        return typed if typed or self.cleaned_data.get("forget_key") else None


def describe(config: JudgeConfig, since: JudgeConfig | None = None) -> list[tuple[str, str]]:
    """The settings that differ from the defaults, or from those of `since`, in the form's words."""
    settings, lines = msgspec.to_builtins(config), []
    for each in msgspec.structs.fields(config):
        usual = each.default if each.default is not msgspec.NODEFAULT else each.default_factory()
        if getattr(config, each.name) != (getattr(since, each.name) if since else usual):
            field = JudgeForm.base_fields.get(each.name, forms.Field())
            label = str(field.label or pretty_name(each.name))
            lines.append((label, _in_words(field.prepare_value(settings[each.name]))))
    return [line for line in lines if line[0] != "Kind"]


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, list | tuple):
        value = "\n".join(
            v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in value
        )
    return "Not set" if value in (None, "") else str(value)


class ExampleForm(forms.Form):
    study = forms.ModelChoiceField(
        Study.objects.none(), required=False, empty_label="A made-up invoice"
    )
    case = forms.CharField(label="Case id", required=False, help_text="If blank, the first.")

    def __init__(self, data: Any, actor: Member) -> None:
        studies = actor.workspace.studies.order_by("-pk")
        super().__init__(data, initial={"study": studies.filter(cases__current=True).first()})
        self.fields["study"].queryset = studies  # type: ignore[attr-defined]
