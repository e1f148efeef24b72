"""What people put on the record: equivalence decisions and transition records."""

from django.db.models import Q, QuerySet
from django_filters import FilterSet
from drf_spectacular.utils import extend_schema
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.response import Response

from adjudication.api.base import Resource
from adjudication.api.bodies import Body, Id, Text
from adjudication.api.fields import FlagFilter, IdFilter, Shown, SinceFilter, WordFilter
from adjudication.models import (
    EquivalenceDecision,
    Opinion,
    Scope,
    TransitionRecord,
    Variant,
)
from adjudication.review.decisions import decide_pair, visible_decisions
from adjudication.review.sightings import text_is_readable

_STATEMENT = ("id", "author", "supersedes", "correction_reason", "created_at")
_WITH_STUDY = Variant.objects.select_related("study")


class DecisionSerializer(Shown):
    class Meta:
        model = EquivalenceDecision
        fields = (*_STATEMENT, "variant", "opinion", "reason", "blind", "declared_in_file")
        held_out = ("reason", "correction_reason")


class TransitionRecordSerializer(Shown):
    class Meta:
        model = TransitionRecord
        fields = (*_STATEMENT, "transition", "original_correct", "variant_correct", "severity")
        fields += ("rationale",)  # type: ignore[assignment]
        held_out = ("rationale", "correction_reason")


class DecisionFilters(FilterSet):
    study = IdFilter("variant__study")
    variant = IdFilter()
    author = IdFilter()
    opinion = WordFilter(Opinion)
    blind = FlagFilter()
    since = SinceFilter()


class NewDecision(Body, kw_only=True):
    """`variant` is the pair's id. To change your mind, name your last decision in `corrects`."""

    variant: Id
    opinion: Opinion
    reason: Text = ""
    corrects: Id | None = None


class Decisions(Resource):
    """Your own and, if you may read results, everyone's on pairs that are settled."""

    model, needs, scope = EquivalenceDecision, None, Scope.REVIEW
    serializer_class, filterset_class = DecisionSerializer, DecisionFilters

    def rows(self) -> QuerySet:
        readable = Q(author=self.actor) | text_is_readable(self.actor, "variant__case__")
        return visible_decisions(self.actor).annotate(readable=readable)

    @extend_schema(request=NewDecision)
    def create(self, request: Request) -> Response:
        """Sending the same decision twice stores it once."""
        fields = asdict(self.body(NewDecision))
        variant = self.find(_WITH_STUDY, fields.pop("variant"))
        saved = decide_pair(actor=self.actor, variant=variant, **fields)
        saved.readable = True  # type: ignore[attr-defined]
        return Response(DecisionSerializer(saved).data, 201)
