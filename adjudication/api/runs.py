from django.db.models import QuerySet
from django_filters import FilterSet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from adjudication.api.base import Resource
from adjudication.api.bodies import Body, Id
from adjudication.api.fields import IdFilter, Shown, SinceFilter, StructField, WordFilter
from adjudication.limits import Limits
from adjudication.models import Judge, Protocol, Run, RunState, Scope
from adjudication.runs import control
from adjudication.vocabulary import Provenance


class RunSerializer(Shown):
    """Progress, and never a verdict: stopping at a good moment would bias the result."""

    study = serializers.IntegerField(source="protocol.study_id")
    judge = serializers.IntegerField(source="judge_version.judge_id")
    limits = StructField(Limits)

    class Meta:
        model = Run
        fields = (
            *("id", "study", "protocol", "judge", "judge_version", "provenance", "state"),
            *("message", "limits", "calls_planned", "calls_done", "requests_sent"),
            *("input_tokens", "output_tokens", "started_by", "started_at", "ended_at"),
        )


class RunFilters(FilterSet):
    study = IdFilter("protocol__study")
    protocol = IdFilter()
    judge = IdFilter("judge_version__judge")
    state = WordFilter(RunState)
    provenance = WordFilter(Provenance)
    since = SinceFilter("started_at")


class NewRun(Body):
    """It runs the judge's latest version."""

    protocol: Id
    judge: Id
    limits: Limits = Limits()


class Resumption(Body):
    limits: Limits | None = None


class Runs(Resource):
    model, scope = Run, Scope.RUNS
    serializer_class, filterset_class = RunSerializer, RunFilters

    def rows(self) -> QuerySet:
        return super().rows().select_related("protocol", "judge_version")

    @extend_schema(request=NewRun)
    def create(self, request: Request) -> Response:
        """Starts a run, and answers at once. Ask for the run until its `state` changes."""
        new = self.body(NewRun)
        run = control.start_run(
            actor=self.actor,
            protocol=self.find(Protocol, new.protocol),
            judge_version=self.find(Judge, new.judge).latest,
            limits=new.limits,
        )
        return self.shown(run, 201)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def pause(self, request: Request, pk: str) -> Response:
        control.pause_run(actor=self.actor, run=(run := self.get_object()))
        return self.shown(run)

    @extend_schema(request=Resumption)
    @action(["POST"], detail=True)
    def resume(self, request: Request, pk: str) -> Response:
        """With `limits`, these take the place of the run's own."""
        run, limits = self.get_object(), self.body(Resumption).limits
        control.resume_run(actor=self.actor, run=run, limits=limits)
        return self.shown(run)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def cancel(self, request: Request, pk: str) -> Response:
        control.cancel_run(actor=self.actor, run=(run := self.get_object()))
        return self.shown(run)
