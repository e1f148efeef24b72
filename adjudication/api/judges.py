from typing import Annotated, Any

from django.db.models import Prefetch, QuerySet
from django_filters import CharFilter, FilterSet
from drf_spectacular.utils import extend_schema
from msgspec import Meta
from msgspec.structs import asdict
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from adjudication.api.base import Resource
from adjudication.api.bodies import Body, Label, changes_to, given
from adjudication.api.fields import Shown, StructField
from adjudication.judges.config import JudgeConfig
from adjudication.models import Judge, JudgeVersion, Scope
from adjudication.runs.judges import save_judge


class JudgeVersionSerializer(Shown):
    config = StructField(JudgeConfig)

    class Meta:
        model = JudgeVersion
        fields = ("id", "number", "digest", "config", "author", "created_at")


class JudgeSerializer(Shown):
    has_key = serializers.BooleanField(source="encrypted_key")
    versions = JudgeVersionSerializer(many=True, help_text="Oldest first.")

    class Meta:
        model = Judge
        fields = ("id", "name", "vendor", "provenance", "has_key", "versions")


class JudgeFilters(FilterSet):
    name = CharFilter()
    vendor = CharFilter()


class NewJudge(Body, kw_only=True):
    """`key` is stored encrypted, is never shown again, and is sent only to the judge's `url`."""

    name: Label
    vendor: Label = ""
    config: JudgeConfig
    key: Annotated[str, Meta(max_length=10_000, extra_json_schema={"writeOnly": True})] = ""


JudgeChanges = changes_to(NewJudge, "JudgeChanges")


class Judges(Resource):
    model, scope = Judge, Scope.RUNS
    serializer_class, filterset_class = JudgeSerializer, JudgeFilters

    def rows(self) -> QuerySet:
        versions = Prefetch("versions", JudgeVersion.objects.order_by("number"))
        return super().rows().prefetch_related(versions)

    @extend_schema(request=NewJudge)
    def create(self, request: Request) -> Response:
        return self.shown(self._save(Judge(), asdict(self.body(NewJudge))), 201)

    @extend_schema(request=JudgeChanges)
    def partial_update(self, request: Request, pk: str) -> Response:
        """A `config` replaces the last one whole, as a new version. A new `url` drops the key."""
        judge = self.get_object()
        changes = {"config": judge.latest.config} | given(self.body(JudgeChanges))
        return self.shown(self._save(judge, changes))

    def _save(self, judge: Judge, fields: dict[str, Any]) -> Judge:
        for name in ("name", "vendor"):
            setattr(judge, name, fields.pop(name, getattr(judge, name)))
        return save_judge(actor=self.actor, judge=judge, **fields).judge
