"""Fields in which a judge's structured settings are typed as text."""

import json
from typing import Any

from django import forms

from adjudication.judges.documents import decode
from adjudication.judges.markers import read_marker
from adjudication.views.forms import LongText
from adjudication.vocabulary import Verdict

MAX_SETTING_CHARACTERS = 100_000


class SettingField(LongText):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, max_length=MAX_SETTING_CHARACTERS, **options)


class WordsField(SettingField):
    """Lines such as `APPROVED=pass`."""

    def prepare_value(self, value: Any) -> Any:
        is_stored = isinstance(value, dict)
        return "\n".join(f"{word}={ours}" for word, ours in value.items()) if is_stored else value

    def clean(self, value: Any) -> dict[str, Verdict]:
        try:
            pairs = [read_marker(line) for line in _lines(super().clean(value))]
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error
        pairs = [(word.strip(), verdict) for word, verdict in pairs]
        if len(set(pairs)) > len(dict(pairs)):
            raise forms.ValidationError("One of these is given for two verdicts.")
        return dict(pairs)


class HeadersField(SettingField):
    def prepare_value(self, value: Any) -> Any:
        is_stored = isinstance(value, dict)
        return "\n".join(f"{name}: {text}" for name, text in value.items()) if is_stored else value

    def clean(self, value: Any) -> dict[str, str]:
        parts = [line.partition(":") for line in _lines(super().clean(value))]
        headers = {name.strip(): text.strip() for name, colon, text in parts if colon}
        if len(headers) < len(parts):
            raise forms.ValidationError("Write each header once, on a line such as “Name: value”.")
        return headers


class ObjectField(SettingField):
    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return json.dumps(value, indent=2, ensure_ascii=False) if value else ""

    def clean(self, value: Any) -> object:
        found = decode(super().clean(value) or "{}")
        if not isinstance(found, dict):
            raise forms.ValidationError('Write one JSON object, such as {"top_p": 0.9}.')
        return found


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
