from typing import Annotated, Any

from django_filters import CharFilter, FilterSet
from drf_spectacular.utils import extend_schema
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from adjudication.access import require
from adjudication.api.base import Resource, record
from adjudication.api.bodies import Body, Label, Text, changes_to, file_body, given
from adjudication.api.fields import Shown, StructField, WordFilter
from adjudication.api.schema import FILE
from adjudication.judges.prompts import Criterion
from adjudication.models import Ability, Origin, Scope, Study
from adjudication.protocol import Settings
from adjudication.review.sightings import reveal_held_out
from adjudication.studies.cases import save_cases
from adjudication.studies.drafting import draft_variants
from adjudication.studies.editing import MAX_CRITERIA, save_study
from adjudication.tables.cases import CASE_COLUMNS, read_cases
from adjudication.tables.reader import read_table
from adjudication.tables.writer import MEDIA_TYPES
from adjudication.vocabulary import CUES, DecisionKind, Severity


class StudySerializer(Shown):
    settings = StructField(Settings, help_text="What the next protocol will freeze.")
    criteria = serializers.ListField(child=StructField(Criterion))

    class Meta:
        model = Study
        fields = (
            *("id", "name", "decision", "rubric", "criteria", "severity_guide", "settings"),
            *("is_sample", "created_at"),
        )


class StudyFilters(FilterSet):
    name = CharFilter()
    decision = WordFilter(DecisionKind)


class NewStudy(Body, kw_only=True):
    name: Label
    decision: DecisionKind = DecisionKind.PASS_FAIL
    rubric: Text
    criteria: Annotated[list[Criterion], Meta(max_length=MAX_CRITERIA)] = []
    severity_guide: dict[Severity, Text] = {}
    settings: Settings = Settings()


StudyChanges = changes_to(NewStudy, "StudyChanges", settings=changes_to(Settings, "SettingChanges"))


class Imported(Struct):
    new_cases: int = 0
    edited_cases: int = 0
    retired_cases: int = 0
    new_variants: int = 0
    edited_variants: int = 0
    retired_variants: int = 0


class DraftsWanted(Body):
    cues: tuple[Label, ...] = tuple(CUES)


class Drafts(Struct):
    """Counts for each cue: the variants made, and the texts that it cannot change."""

    made: dict[str, int]
    unchanged: dict[str, int]


class Studies(Resource):
    model, needs, scope = Study, None, Scope.STUDIES
    serializer_class, filterset_class = StudySerializer, StudyFilters

    @extend_schema(request=NewStudy)
    def create(self, request: Request) -> Response:
        return self.shown(self._save(Study(), asdict(self.body(NewStudy))), 201)

    @extend_schema(request=StudyChanges)
    def partial_update(self, request: Request, pk: str) -> Response:
        """What is left out stays as it is, within `settings` too."""
        study, changes = self.get_object(), given(self.body(StudyChanges))
        if "settings" in changes:
            changes["settings"] = replace(study.settings, **given(changes["settings"]))
        return self.shown(self._save(study, changes))

    @extend_schema(
        request={
            "application/json": {"type": "array", "items": {"type": "object"}},
            **dict.fromkeys(MEDIA_TYPES.values(), FILE),
        },
        responses=Imported,
    )
    @action(["POST"], detail=True, url_path="import")
    def import_cases(self, request: Request, pk: str) -> Response:
        """Many cases with their variants, all or none. The body is a table of cases.

        Sending it twice changes nothing more. A text that differs becomes a new version.
        """
        study = self.get_object()
        require(self.actor, Ability.LEAD)
        table = read_table(file_body(request), "The table", known=CASE_COLUMNS)
        rows = read_cases(table, study.kind)
        changes = save_cases(actor=self.actor, study=study, rows=rows, origin=Origin.FILE)
        return record(Imported(**changes.counts()))

    @extend_schema(request=DraftsWanted, responses=Drafts)
    @action(["POST"], detail=True)
    def draft(self, request: Request, pk: str) -> Response:
        """Gives each case the built-in variants that it lacks. They then await reviewers."""
        study = self.get_object()
        require(self.actor, Ability.LEAD)
        drafted = draft_variants(actor=self.actor, study=study, cues=self.body(DraftsWanted).cues)
        return record(Drafts(dict(drafted.made), dict(drafted.unchanged)))

    @extend_schema(request=None, responses={204: None})
    @action(["POST"], detail=True, url_path="reveal-held-out")
    def reveal(self, request: Request, pk: str) -> Response:
        """Shows you the held-out texts that the study has now, and records that you asked."""
        reveal_held_out(actor=self.actor, study=self.get_object())
        return Response(status=204)

    def _save(self, study: Study, fields: dict[str, Any]) -> Study:
        for name in ("name", "decision", "rubric"):
            setattr(study, name, fields.pop(name, getattr(study, name)))
        return save_study(actor=self.actor, study=study, **fields)
