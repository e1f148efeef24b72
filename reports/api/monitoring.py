"""Samples that people grade, schedules that watch for drift, and the simulated judge."""

from typing import Any, cast

from django.db.models import Count, QuerySet
from django_filters import FilterSet
from drf_spectacular.utils import extend_schema
from msgspec import Struct, inspect
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from adjudication.api.base import HOW, Endpoint, Resource, record
from adjudication.api.bodies import Body, Id
from adjudication.api.fields import IdFilter, Shown, SinceFilter
from adjudication.models import Alert, Run, Schedule, Scope
from adjudication.validation import convert
from reports.monitoring import schedules
from reports.monitoring.alerts import dismiss_alert
from reports.monitoring.history import CheckFinding, history_for
from reports.monitoring.sampling import Size, draw_sample
from reports.stats.lab import Experiment, Setup, experiment


class NewSample(Body):
    run: Id
    size: Size


class SampleSize(Struct):
    run: int
    size: int


class Samples(Endpoint):
    model, scope = Run, Scope.RUNS

    @extend_schema(request=NewSample, responses={201: SampleSize})
    def create(self, request: Request) -> Response:
        """Brings a run's sample up to `size`. The result is `calibration` in the run's report."""
        new = self.body(NewSample)
        size = draw_sample(actor=self.actor, run=self.find(Run, new.run), size=new.size)
        return record(SampleSize(new.run, size), 201)


class ScheduleSerializer(Shown):
    """`next_due` is null once the schedule has ended."""

    study = serializers.IntegerField(source="baseline.protocol.study_id")
    checks_started = serializers.IntegerField()

    class Meta:
        model = Schedule
        fields = (
            *("id", "study", "baseline", "every_days", "checks_planned", "checks_started"),
            *("next_due", "created_by", "created_at"),
        )


class ScheduleFilters(FilterSet):
    study = IdFilter("baseline__protocol__study")
    baseline = IdFilter()


class NewSchedule(schedules.Plan, frozen=True, kw_only=True):
    baseline: Id


class Check(Struct):
    """`finding` is null until its run is complete and has been read."""

    number: int
    run: int
    finding: CheckFinding | None = None


class History(Struct):
    checks: list[Check]


class Schedules(Resource):
    model, scope = Schedule, Scope.RUNS
    serializer_class, filterset_class = ScheduleSerializer, ScheduleFilters

    def rows(self) -> QuerySet:
        rows = super().rows().select_related("baseline__protocol")
        return rows.annotate(checks_started=Count("checks"))

    @extend_schema(request=NewSchedule)
    def create(self, request: Request) -> Response:
        new = self.body(NewSchedule)
        plan = schedules.Plan(every_days=new.every_days, checks=new.checks)
        baseline = self.find(Run, new.baseline)
        return self.shown(
            schedules.set_schedule(actor=self.actor, baseline=baseline, plan=plan), 201
        )

    @extend_schema(responses=History)
    @action(["GET"], detail=True)
    def history(self, request: Request, pk: str) -> Response:
        """What each check found. This records that you saw the baseline's verdicts."""
        entries = history_for(self.actor, self.get_object(), HOW)
        return record(History([Check(each.number, each.run.pk, each.finding) for each in entries]))

    @extend_schema(request=None, responses={201: Check})
    @action(["POST"], detail=True)
    def check(self, request: Request, pk: str) -> Response:
        """Starts one of the planned checks now."""
        check = schedules.check_now(actor=self.actor, schedule=self.get_object())
        return record(Check(check.number, check.run_id), 201)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def stop(self, request: Request, pk: str) -> Response:
        schedules.stop_schedule(actor=self.actor, schedule=(schedule := self.get_object()))
        return self.shown(schedule)


class AlertSerializer(Shown):
    class Meta:
        model = Alert
        fields = ("id", "schedule", "text", "created_at", "dismissed_at")


class AlertFilters(FilterSet):
    study = IdFilter("schedule__baseline__protocol__study")
    schedule = IdFilter()
    since = SinceFilter()


class Alerts(Resource):
    """What the leads were told: drift, a change of served model, or a check that was not made."""

    model, scope = Alert, Scope.RUNS
    serializer_class, filterset_class = AlertSerializer, AlertFilters

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def dismiss(self, request: Request, pk: str) -> Response:
        dismiss_alert(actor=self.actor, alert=(alert := self.get_object()))
        return self.shown(alert)


class LabQuery(serializers.Serializer):
    """The fields of Setup, with its ranges and defaults."""

    def get_fields(self) -> dict[str, serializers.Field]:
        fields: dict[str, serializers.Field] = {}
        for field in cast(inspect.StructType, inspect.type_info(Setup)).fields:
            if isinstance(field.type, inspect.IntType | inspect.FloatType):
                whole = isinstance(field.type, inspect.IntType)
                kind: Any = serializers.IntegerField if whole else serializers.FloatField
                fields[field.name] = kind(
                    min_value=field.type.ge, max_value=field.type.le, default=field.default
                )
            else:
                fields[field.name] = serializers.BooleanField(default=field.default)
        return fields


class Lab(Endpoint):
    model, needs = Run, None

    @extend_schema(parameters=[LabQuery], responses=Experiment)
    def retrieve(self, request: Request) -> Response:
        """The bias lab's simulated judge: exact values, and a seeded trend of trials."""
        return record(experiment(convert(self.query(LabQuery), Setup, "The simulated judge")))
