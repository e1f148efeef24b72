"""What serializers and filters share."""

from datetime import UTC, datetime
from typing import Any

import django_filters
import msgspec
from django import forms
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from adjudication.access import MAX_ID
from adjudication.vocabulary import Word

_EARLIEST, _LATEST = (datetime(year, 1, 1, tzinfo=UTC) for year in (1970, 9999))


class StructField(serializers.ReadOnlyField):
    """Shows a typed record."""

    def __init__(self, kind: type[msgspec.Struct], **options: Any) -> None:
        super().__init__(**options)
        extend_schema_field(kind)(self)  # type: ignore[arg-type, type-var]

    def to_representation(self, value: object) -> object:
        return msgspec.to_builtins(value)


@extend_schema_field(str)
class BytesField(serializers.ReadOnlyField):
    def to_representation(self, value: bytes | memoryview) -> str:
        return bytes(value).decode(errors="replace")


class Shown(serializers.ModelSerializer):
    """A row as the API shows it. Writing goes through actions, never through a serializer.

    `Meta.held_out` names the fields that could quote a held-out text. They are null unless the
    row is annotated as `readable`.
    """

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        for name, field in fields.items():
            field.read_only = True
            field.allow_null |= name in self._held_out
        return fields

    def to_representation(self, instance: Any) -> dict[str, Any]:
        shown = super().to_representation(instance)
        withheld = self._held_out and not instance.readable
        return shown | dict.fromkeys(self._held_out) if withheld else shown

    @property
    def _held_out(self) -> tuple[str, ...]:
        return getattr(self.Meta, "held_out", ())


@extend_schema_field({"type": "integer", "minimum": 1, "maximum": MAX_ID})
class IdFilter(django_filters.Filter):
    """Unlike a choice of rows, it answers alike for a stranger's id and for one that is unused."""

    field_class = forms.IntegerField

    def __init__(self, field_name: str | None = None) -> None:
        super().__init__(field_name, min_value=1, max_value=MAX_ID)


@extend_schema_field(bool)
class FlagFilter(django_filters.TypedChoiceFilter):
    def __init__(self, field_name: str | None = None) -> None:
        choices = [("true", "true"), ("false", "false")]
        super().__init__(field_name, choices=choices, coerce="true".__eq__)


class WordFilter(django_filters.ChoiceFilter):
    def __init__(self, words: type[Word], field_name: str | None = None, **options: Any) -> None:
        super().__init__(field_name, choices=words.choices(), **options)
        extend_schema_field({"type": "string", "enum": list(map(str, words))})(self)


class SinceFilter(django_filters.IsoDateTimeFilter):
    def __init__(self, field_name: str = "created_at") -> None:
        super().__init__(field_name, "gte")

    def filter(self, rows: QuerySet, moment: datetime | None) -> QuerySet:
        # PostgreSQL refuses some offsets, and the first and last years overflow when shifted.
        moment = moment and min(max(moment, _EARLIEST), _LATEST).astimezone(UTC)
        return super().filter(rows, moment)


class FlagField(serializers.BooleanField):
    TRUE_VALUES, FALSE_VALUES = {"true"}, {"false"}
    default_empty_html = serializers.empty
