from dataclasses import replace
from typing import Any

from django.db.models import CharField, F, QuerySet, Value
from django_filters import CharFilter, FilterSet
from drf_spectacular.utils import extend_schema
from msgspec.structs import asdict
from msgspec.structs import replace as replace_parts
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from adjudication.api.base import Resource
from adjudication.api.bodies import Body, Id, Label, Text, changes_to, given
from adjudication.api.fields import FlagFilter, IdFilter, Shown, SinceFilter, WordFilter
from adjudication.content import PARTS, Content
from adjudication.models import Ability, Case, Scope, Study, Variant
from adjudication.review.sightings import may_read_text, text_is_readable
from adjudication.studies.cases import retire_text
from adjudication.studies.entries import row_of, save_case, save_variant
from adjudication.studies.merging import DETAILS
from adjudication.studies.variants import visible_variants
from adjudication.tables.cases import CaseRow, VariantRow
from adjudication.tables.words import as_seen
from adjudication.vocabulary import Equivalence, Split, Verdict

_VERSION = ("id", "study", "key", "version", "current", "origin", "author", "created_at")
_LABELS = ("key", "cue", "group", "task_type", "difficulty")


class CaseSerializer(Shown):
    class Meta:
        model = Case
        fields = (*_VERSION, *PARTS, *DETAILS)
        held_out = (*PARTS, "expected_reason", "note", "extra")


class VariantSerializer(Shown):
    """It holds only the parts that differ from its case."""

    equivalence = serializers.ChoiceField(
        Equivalence.choices(), source="standing", allow_null=True, help_text="Null for reviewers."
    )

    class Meta:
        model = Variant
        held_out = (*PARTS, "invariant", "note", "extra")
        fields = (*_VERSION, "case", "cue", "carrier", "drafted_by", "planted", "equivalence")
        fields += held_out  # type: ignore[assignment]


class TextFilters(FilterSet):
    study = IdFilter()
    key = CharFilter()
    current = FlagFilter()
    since = SinceFilter()


class CaseFilters(TextFilters):
    split = WordFilter(Split)
    expected = WordFilter(Verdict)
    group = CharFilter()
    task_type = CharFilter()
    difficulty = CharFilter()


class VariantFilters(TextFilters):
    case = IdFilter()
    cue = CharFilter()
    equivalence = WordFilter(Equivalence, "standing")


class Work(Body, kw_only=True):
    task: Text = ""
    source: Text = ""
    text: Text = ""
    first: Text = ""
    second: Text = ""
    note: Text = ""


class CaseFields(Work, kw_only=True):
    expected: Verdict | None = None
    expected_reason: Text = ""
    group: Label = ""
    task_type: Label = ""
    difficulty: Label = ""
    split: Split = Split.DEVELOPMENT
    confidential: bool = False
    text_author: Label = ""
    first_author: Label = ""
    second_author: Label = ""


class NewCase(CaseFields, kw_only=True):
    """A case without a `key` is given one."""

    study: Id
    key: Label = ""


class VariantFields(Work, kw_only=True):
    carrier: Verdict | None = None
    invariant: Text = ""


class NewVariant(VariantFields, kw_only=True):
    case: Id
    cue: Label
    key: Label = ""


CaseChanges = changes_to(CaseFields, "CaseChanges")
VariantChanges = changes_to(VariantFields, "VariantChanges")


class Texts(Resource):
    needs, scope = None, Scope.STUDIES

    def destroy(self, request: Request, pk: str) -> Response:
        """Retires it. Protocols that were frozen keep it."""
        retire_text(actor=self.actor, text=self.get_object())
        return Response(status=204)

    def require_readable(self, case: Case) -> None:
        if not may_read_text(self.actor, case):
            raise PermissionDenied("This case is held out. Ask to see the study's held-out texts.")


class Cases(Texts):
    """Held-out texts are null until you ask for them. A list holds current versions by default."""

    model, serializer_class, filterset_class = Case, CaseSerializer, CaseFilters

    def rows(self) -> QuerySet:
        return super().rows().annotate(readable=text_is_readable(self.actor))

    @extend_schema(request=NewCase)
    def create(self, request: Request) -> Response:
        fields = asdict(self.body(NewCase))
        study = self.find(Study, fields.pop("study"))
        row = CaseRow(**_as_row(fields, Content()))
        return self.shown(save_case(actor=self.actor, study=study, row=row), 201)

    @extend_schema(request=CaseChanges)
    def partial_update(self, request: Request, pk: str) -> Response:
        """A changed text makes a new version, with a new id. Its variants need new decisions."""
        case = self.get_object()
        self.require_readable(case)
        row = replace(row_of(case), **_as_row(given(self.body(CaseChanges)), case.own_content))
        return self.shown(save_case(actor=self.actor, study=case.study, row=row, editing=case))


class Variants(Texts):
    """A reviewer sees only the variants that they logged, and meets the rest as pairs."""

    model, serializer_class, filterset_class = Variant, VariantSerializer, VariantFilters

    def rows(self) -> QuerySet:
        sees_standing = self.actor.can(Ability.READ_RESULTS)
        return visible_variants(self.actor).annotate(
            readable=text_is_readable(self.actor, "case__"),
            standing=F("equivalence") if sees_standing else Value(None, CharField()),
        )

    @extend_schema(request=NewVariant)
    def create(self, request: Request) -> Response:
        fields = asdict(self.body(NewVariant))
        case = self.find(Case, fields.pop("case"))
        self.require_readable(case)
        row = VariantRow(**_as_row(fields, Content()))
        return self.shown(save_variant(actor=self.actor, case=case, row=row), 201)

    @extend_schema(request=VariantChanges)
    def partial_update(self, request: Request, pk: str) -> Response:
        """A changed text makes a new version, with a new id, which needs a new decision."""
        old = self.get_object()
        self.require_readable(old.case)
        kept = {
            name: getattr(old, name) for name in ("cue", "carrier", "invariant", "note", "extra")
        }
        row = VariantRow(**_as_row(kept | given(self.body(VariantChanges)), old.own_content))
        return self.shown(save_variant(actor=self.actor, case=old.case, row=row, editing=old))


def _as_row(fields: dict[str, Any], content: Content) -> dict[str, Any]:
    parts = {part: fields.pop(part) for part in PARTS if part in fields}
    labels = {name: as_seen(fields[name]) for name in _LABELS if name in fields}
    return fields | labels | {"content": replace_parts(content, **parts)}
