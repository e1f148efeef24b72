"""Grading a sample of a run's cases at the desk, without sight of the judge's verdicts."""

from django.db.models import Q, QuerySet
from django_filters import FilterSet
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from msgspec.structs import asdict
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from adjudication.api.base import Resource, record
from adjudication.api.bodies import Body, Id, Text
from adjudication.api.desk import Desk, NextWanted
from adjudication.api.fields import FlagFilter, IdFilter, Shown, SinceFilter
from adjudication.content import Content
from adjudication.judges.prompts import Criterion
from adjudication.models import Grade, Mark, SampledCase, Scope
from adjudication.review.grades import (
    grade_case,
    is_blind,
    marks_for,
    open_sampled_case,
    visible_grades,
)
from adjudication.review.queues import GradeQueue
from adjudication.review.sightings import text_is_readable


class CaseToGrade(Struct, kw_only=True):
    """All that a grader sees: no verdict, expected verdict, case name, author or vendor."""

    id: int
    rubric: str
    criteria: tuple[Criterion, ...]
    scale: tuple[float, float] | None
    threshold: float | None
    content: Content
    marks: list[Mark]
    you_are_blind: bool


class NextCaseToGrade(Struct):
    work: CaseToGrade | None
    waiting: int


class SampledCases(Desk):
    model = SampledCase

    @extend_schema(request=NextWanted, responses=NextCaseToGrade)
    @action(["POST"], detail=False)
    def next(self, request: Request) -> Response:
        """Claims a case to grade for five minutes."""
        work, waiting = self.claim(GradeQueue)
        case = self._case(work) if isinstance(work, SampledCase) else None
        return record(NextCaseToGrade(case, waiting))

    def _case(self, sampled: SampledCase) -> CaseToGrade:
        terms = sampled.item.protocol.terms
        return CaseToGrade(
            id=sampled.pk,
            rubric=terms.rubric,
            criteria=terms.criteria,
            scale=terms.settings.scale,
            threshold=terms.settings.threshold,
            content=open_sampled_case(self.actor, sampled),
            marks=marks_for(sampled),
            you_are_blind=is_blind(self.actor, sampled),
        )


class GradeSerializer(Shown):
    case_key = serializers.CharField(source="sampled.item.case_key")

    class Meta:
        model = Grade
        held_out = ("reason", "correction_reason")
        fields = (
            *("id", "sampled", "case_key", "mark", "blind", *held_out),
            *("author", "supersedes", "created_at"),
        )


class GradeFilters(FilterSet):
    study = IdFilter("sampled__study")
    author = IdFilter()
    blind = FlagFilter()
    since = SinceFilter()


class NewGrade(Body, kw_only=True):
    """To change your mind, name your last grade in `corrects` and give a reason."""

    sampled: Id
    mark: Mark
    reason: Text = ""
    corrects: Id | None = None


class Grades(Resource):
    """Your own and, if you may read results, everyone's."""

    model, needs, scope = Grade, None, Scope.REVIEW
    serializer_class, filterset_class = GradeSerializer, GradeFilters

    def rows(self) -> QuerySet:
        readable = Q(author=self.actor) | text_is_readable(self.actor, "sampled__item__case__")
        grades = visible_grades(self.actor).select_related("sampled__item")
        return grades.annotate(readable=readable)

    @extend_schema(request=NewGrade)
    def create(self, request: Request) -> Response:
        """Sending the same grade twice stores it once."""
        fields = asdict(self.body(NewGrade))
        sampled = self.find(SampledCase, fields.pop("sampled"))
        return self.shown(grade_case(actor=self.actor, sampled=sampled, **fields), 201)
