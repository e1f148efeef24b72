"""Repairs, probes and held-out cases. Reading a result records that you saw its verdicts."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django_filters import FilterSet
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from adjudication.api.base import HOW, Endpoint, Listing, Resource, record
from adjudication.api.bodies import Body, Id, Label
from adjudication.api.fields import IdFilter, Shown, StructField
from adjudication.api.runs import Runs, RunSerializer
from adjudication.judges.probes import Probe
from adjudication.limits import Limits
from adjudication.models import Exposure, Judge, Member, Protocol, Repair, Run, Scope
from adjudication.runs.probes import PROBES, start_probe
from adjudication.studies.repairing import confirm_repair, try_repair
from reports.api.reports import RunCalls
from reports.follow_ups.facts import follow_ups_for, open_proposals, probe_facts, repair_facts
from reports.follow_ups.proposals import Proposal
from reports.stats.follow_ups import FollowUps, ProbeFacts, RepairFacts
from reports.stored import open_results, report_for


class RepairSerializer(Shown):
    """`before` and `after` are runs. With `confirms`, they are on held-out cases."""

    targets = serializers.ListField(child=serializers.CharField())
    left_out = serializers.DictField(child=serializers.IntegerField())
    complete = serializers.BooleanField()

    class Meta:
        model = Repair
        fields = (
            *("id", "before", "after", "targets", "confirms", "left_out", "complete"),
            *("author", "created_at"),
        )


class RepairFilters(FilterSet):
    study = IdFilter("after__protocol__study")
    before = IdFilter()
    confirms = IdFilter()


class NewRepair(Body):
    """`settings` are a judge's repair settings. A proposal gives both them and `targets`."""

    run: Id
    settings: dict[str, Any]
    targets: list[Label]
    limits: Limits | None = None


class Confirming(Body):
    limits: Limits | None = None


class Repairs(Resource):
    model, scope = Repair, Scope.RUNS
    serializer_class, filterset_class = RepairSerializer, RepairFilters

    def rows(self) -> QuerySet:
        return super().rows().select_related("before", "after")

    @extend_schema(request=NewRepair)
    def create(self, request: Request) -> Response:
        """Makes the judge version and reruns the cases. Ask for the repair until `complete`."""
        new = self.body(NewRepair)
        repair = try_repair(
            actor=self.actor,
            run=self.find(Run, new.run),
            settings=new.settings,
            targets=new.targets,
            limits=new.limits,
        )
        return self.shown(repair, 201)

    @extend_schema(request=Confirming, responses={201: RepairSerializer})
    @action(["POST"], detail=True)
    def confirm(self, request: Request, pk: str) -> Response:
        """Runs both versions on held-out cases, once. The confirmation has an id of its own."""
        repair, limits = self.get_object(), self.body(Confirming).limits
        return self.shown(confirm_repair(actor=self.actor, repair=repair, limits=limits), 201)

    @extend_schema(responses=RepairFacts)
    @action(["GET"], detail=True)
    def result(self, request: Request, pk: str) -> Response:
        """Before and after, on the same cases."""
        return record(repair_facts(self.actor, self.get_object(), HOW))


class ProbeRunSerializer(RunSerializer):
    probe = StructField(Probe, source="probe_data")

    class Meta(RunSerializer.Meta):
        fields = (*RunSerializer.Meta.fields, "probe")  # type: ignore[assignment]


class NewProbe(Body):
    """It probes the judge's latest version, on the protocol's development cases."""

    protocol: Id
    judge: Id
    probe: Probe
    limits: Limits = Limits()


class Probes(Runs):
    serializer_class = ProbeRunSerializer

    def rows(self) -> QuerySet:
        return _probes_of(self.actor)

    @extend_schema(request=NewProbe)
    def create(self, request: Request) -> Response:
        """Starts a probe, and answers at once. Ask for it until its `state` changes."""
        new = self.body(NewProbe)
        run = start_probe(
            actor=self.actor,
            protocol=self.find(Protocol, new.protocol),
            judge_version=self.find(Judge, new.judge).latest,
            probe=new.probe,
            limits=new.limits,
        )
        return self.shown(run, 201)

    @extend_schema(responses=ProbeFacts)
    @action(["GET"], detail=True)
    def result(self, request: Request, pk: str) -> Response:
        return record(probe_facts(self.actor, self.get_object(), HOW))


class ProbeCalls(RunCalls):
    """Each call of a probe, with its condition, its exact request and the reason it was given."""

    def opened_run(self) -> Run:
        probes = _probes_of(self.actor)
        run = get_object_or_404(probes, pk=self.kwargs["pk"])
        open_results(self.actor, run, HOW)
        return run


class Proposals(Struct):
    proposals: list[Proposal]


class RunProposals(Endpoint):
    model = Run

    @extend_schema(responses=Proposals)
    def retrieve(self, request: Request, pk: str) -> Response:
        """The repair that fits each finding of the run's report."""
        run = self.get_object()
        return record(Proposals(open_proposals(run, report_for(self.actor, run, HOW))))


class RunFollowUps(Endpoint):
    model = Run

    @extend_schema(responses=FollowUps)
    def retrieve(self, request: Request, pk: str) -> Response:
        """The spread and style behind its verdicts, its repairs and probes, and exposures."""
        return record(follow_ups_for(self.actor, self.get_object(), HOW))


class ExposureSerializer(Shown):
    class Meta:
        model = Exposure
        fields = ("id", "study", "member", "how", "reach", "run", "created_at")


class ExposureFilters(FilterSet):
    study = IdFilter()
    member = IdFilter()


class Exposures(Listing):
    """Each time that held-out cases were handled, shown or sent out."""

    model, serializer_class, filterset_class = Exposure, ExposureSerializer, ExposureFilters


def _probes_of(actor: Member) -> QuerySet[Run]:
    return PROBES.filter(protocol__study__workspace=actor.workspace_id)
