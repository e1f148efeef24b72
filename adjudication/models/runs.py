import msgspec
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from adjudication.judges.probe_plans import ProbePlan
from adjudication.judges.probes import Probe
from adjudication.judges.trials import Part
from adjudication.limits import Limits
from adjudication.models.fields import reference, word_field
from adjudication.models.judges import JudgeVersion
from adjudication.models.people import Member, Workspace
from adjudication.models.protocols import Amendment, Item, Protocol
from adjudication.vocabulary import Outcome, Provenance, Verdict, Word


class RunState(Word):
    RUNNING = "running"
    PAUSED = "paused"
    WITH_VENDOR = "with_vendor"
    COMPLETE = "complete"
    CANCELLED = "cancelled"


class Audits(models.Manager["Run"]):
    def get_queryset(self) -> models.QuerySet["Run"]:
        return super().get_queryset().filter(probe_data__isnull=True)


class Run(models.Model):
    """A probe is a run too, but only `with_probes` finds it: no report can take it for an audit."""

    WORKSPACE = "protocol__study__workspace"

    protocol = models.ForeignKey(Protocol, models.CASCADE, related_name="runs")
    judge_version = models.ForeignKey(JudgeVersion, models.CASCADE, related_name="runs")
    provenance = word_field(Provenance)
    state = word_field(RunState, db_index=True)
    message = models.TextField(blank=True)  # why it is paused, or what it is waiting for
    limits_data = models.JSONField(default=dict)
    probe_data = models.JSONField(null=True)
    started_by = reference(Member)
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    calls_planned = models.PositiveIntegerField(default=0)
    calls_done = models.PositiveIntegerField(default=0)
    requests_sent = models.PositiveIntegerField(default=0)
    input_tokens = models.BigIntegerField(default=0)
    output_tokens = models.BigIntegerField(default=0)

    # One worker at a time leases all the open calls, so the limits hold across workers.
    lease_token = models.CharField(max_length=32, blank=True)
    lease_until = models.DateTimeField(default=timezone.now)
    leased_by = models.CharField(max_length=300, blank=True)
    woken_at = models.DateTimeField(null=True)
    not_before = models.DateTimeField(default=timezone.now)

    objects = Audits()
    with_probes = models.Manager["Run"]()

    def __str__(self) -> str:
        return f"{'Probe' if self.probe_data else 'Run'} {self.pk}"

    def get_absolute_url(self) -> str:
        if self.probe_data:
            return reverse("probe", args=[self.pk])
        return reverse("report" if self.complete else "run", args=[self.pk])

    @property
    def complete(self) -> bool:
        return self.state == RunState.COMPLETE

    @property
    def limits(self) -> Limits:
        return msgspec.convert(self.limits_data, Limits)

    @property
    def probe_plan(self) -> ProbePlan:
        probe = msgspec.convert(self.probe_data, Probe)
        return self.protocol.terms.probe_plan(self.judge_version.config, probe)

    @property
    def label(self) -> str:
        return Provenance(self.provenance).label


class Trial(models.Model):
    WORKSPACE = "run__protocol__study__workspace"
    INSERT_ONLY = True

    run = models.ForeignKey(Run, models.CASCADE, related_name="trials", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="trials")
    number = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("run", "item", "number", name="one_trial_a_number")]


class Request(models.Model):
    """The exact bytes that are sent. They never hold a key."""

    INSERT_ONLY = True

    workspace = reference(Workspace)
    digest = models.CharField(max_length=64)
    body = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("workspace", "digest", name="one_request_a_digest")]


class Call(models.Model):
    """A row of work. What came of it is in its attempts and readings."""

    WORKSPACE = "run__protocol__study__workspace"

    run = models.ForeignKey(Run, models.CASCADE, related_name="calls", db_index=False)
    position = models.PositiveIntegerField()  # in the run's shuffled order
    trial = models.ForeignKey(Trial, models.CASCADE, related_name="calls")
    # Which part of its trial it is: see `Part`.
    swapped = models.BooleanField(default=False)
    sample = models.PositiveSmallIntegerField(default=1)
    criterion = models.TextField(blank=True)
    style = models.BooleanField(default=False)
    condition = models.TextField(blank=True)
    # Empty when the call was made elsewhere.
    request = models.ForeignKey(Request, models.CASCADE, null=True, related_name="+")
    done = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("run", "position", name="one_call_a_position")]

    @property
    def part(self) -> Part:
        return Part(*(getattr(self, name) for name in Part._fields))


class Attempt(models.Model):
    WORKSPACE = "call__run__protocol__study__workspace"
    INSERT_ONLY = True

    call = models.ForeignKey(Call, models.CASCADE, related_name="attempts")
    status = models.PositiveSmallIntegerField()  # 0 when no HTTP reply came
    headers = models.JSONField(default=dict)
    body = models.BinaryField()
    error = models.TextField(blank=True)
    served_model = models.TextField(blank=True)
    input_tokens = models.IntegerField(null=True)
    output_tokens = models.IntegerField(null=True)
    suspected_cut = models.BooleanField(default=False)
    sent_at = models.DateTimeField()
    duration_ms = models.PositiveIntegerField()


class Reading(models.Model):
    """How a call ended: under the frozen parsing rule, or under an amendment's."""

    WORKSPACE = "call__run__protocol__study__workspace"
    INSERT_ONLY = True

    call = models.ForeignKey(Call, models.CASCADE, related_name="readings")
    attempt = models.ForeignKey(Attempt, models.CASCADE, null=True, related_name="+")
    amendment = models.ForeignKey(
        Amendment, models.CASCADE, null=True, related_name="+", db_index=False
    )
    outcome = word_field(Outcome)
    verdict = word_field(Verdict, blank=True)  # the slot as shown
    score = models.FloatField(null=True)
    reason = models.TextField(blank=True)
    failed_criteria = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint("call", condition=Q(amendment=None), name="one_outcome_a_call")
        ]
