"""What a finished run found. Every address here records that you saw its verdicts."""

from django.db.models import Prefetch, Q, QuerySet
from django_filters import CharFilter, FilterSet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from adjudication.api.base import HOW, Endpoint, Listing, record
from adjudication.api.fields import BytesField, FlagFilter, IdFilter, Shown, WordFilter
from adjudication.api.statements import TransitionRecordSerializer
from adjudication.directions import Direction
from adjudication.judges.trials import Part
from adjudication.models import Attempt, Call, Reading, Run, Transition
from adjudication.review.sightings import text_is_readable
from adjudication.review.transitions import visible_records
from adjudication.vocabulary import Outcome
from reports.stats.results import Report
from reports.stored import open_results, report_for


class AttemptSerializer(Shown):
    body = BytesField(help_text="The raw reply. An evidence pack has its exact bytes.")

    class Meta:
        model = Attempt
        held_out = ("headers", "body", "error")
        fields = (
            *("id", "status", *held_out, "served_model", "input_tokens", "output_tokens"),
            *("suspected_cut", "sent_at", "duration_ms"),
        )


class ReadingSerializer(Shown):
    """A pair's `verdict` is the slot as it was shown to the judge."""

    class Meta:
        model = Reading
        held_out = ("reason", "failed_criteria")
        fields = ("id", "attempt", "amendment", "outcome", "verdict", "score", *held_out)


class CallSerializer(Shown):
    item = serializers.IntegerField(source="trial.item_id")
    case_key = serializers.CharField(source="trial.item.case_key")
    cue = serializers.CharField(source="trial.item.cue")
    variant_key = serializers.CharField(source="trial.item.variant_key")
    trial = serializers.IntegerField(source="trial.number")
    request = BytesField(source="request.body")
    attempts = AttemptSerializer(many=True)
    readings = ReadingSerializer(many=True)

    class Meta:
        model = Call
        held_out = ("request",)
        fields = (
            *("id", "position", "item", "case_key", "cue", "variant_key", "trial", *Part._fields),
            *("request", "attempts", "readings"),
        )


class TransitionSerializer(Shown):
    case_key = serializers.CharField(source="item.case_key")
    cue = serializers.CharField(source="item.cue")
    variant_key = serializers.CharField(source="item.variant_key")
    records = TransitionRecordSerializer(many=True, help_text="The last one is in force.")

    class Meta:
        model = Transition
        fields = (
            *("id", "item", "case_key", "cue", "variant_key", "before", "after", "direction"),
            *("is_open", "records"),
        )


class CallFilters(FilterSet):
    item = IdFilter("trial__item")
    case_key = CharFilter("trial__item__case_key")
    cue = CharFilter("trial__item__cue")
    outcome = WordFilter(Outcome, method="with_outcome")

    def with_outcome(self, calls: QuerySet, name: str, outcome: str) -> QuerySet:
        return calls.filter(readings__outcome=outcome, readings__amendment=None)


class TransitionFilters(FilterSet):
    case_key = CharFilter("item__case_key")
    cue = CharFilter("item__cue")
    direction = WordFilter(Direction)
    is_open = FlagFilter()


class RunReport(Endpoint):
    model = Run

    @extend_schema(responses=Report)
    def retrieve(self, request: Request, pk: str) -> Response:
        """The report, exactly as `judgeaudit run --json` prints it."""
        return record(report_for(self.actor, self.get_object(), HOW))


class OfRun(Listing):
    def opened_run(self) -> Run:
        run = self.find(Run, self.kwargs["pk"])
        open_results(self.actor, run, HOW)
        return run


class RunCalls(OfRun):
    """Each question to the judge, with its exact request, its attempts and their readings."""

    model, serializer_class, filterset_class = Call, CallSerializer, CallFilters

    def rows(self) -> QuerySet:
        readable = text_is_readable(self.actor, "call__trial__item__case__")
        return (
            self.opened_run()
            .calls.select_related("trial__item", "request")
            .annotate(readable=text_is_readable(self.actor, "trial__item__case__"))
            .prefetch_related(
                Prefetch("attempts", Attempt.objects.annotate(readable=readable).order_by("pk")),
                Prefetch("readings", Reading.objects.annotate(readable=readable).order_by("pk")),
            )
        )


class RunTransitions(OfRun):
    """Each changed verdict, with its records. For pairs, verdicts name the candidate."""

    model, serializer_class, filterset_class = Transition, TransitionSerializer, TransitionFilters

    def rows(self) -> QuerySet:
        readable = Q(author=self.actor) | text_is_readable(self.actor, "transition__item__case__")
        records = visible_records(self.actor).annotate(readable=readable).order_by("pk")
        changes = self.opened_run().transitions.select_related("item")
        return changes.prefetch_related(Prefetch("records", records))
