"""A worker's expiring hold on all the open calls of a run. Only the holder can store results."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from django.db import transaction
from django.db.models import Count, F, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from adjudication import jobs
from adjudication.broker import SWEEP_SECONDS, queue
from adjudication.database.bulk import insert_objects
from adjudication.heartbeats import this_worker
from adjudication.models import Attempt, Call, Reading, Run, RunState
from adjudication.runs.completion import complete_run

LEASE = timedelta(seconds=15)


class LeaseLostError(Exception):
    """Another worker has taken over, and will ask again whatever was not stored."""


class OpenCall(NamedTuple):
    id: int
    case_id: int
    earlier_tries: int
    body: bytes
    condition: str


@dataclass
class Batch:
    attempts: list[Attempt] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)


def wake(run_id: int) -> None:
    Run.with_probes.filter(pk=run_id).update(woken_at=Now())
    queue("work_on_run", run_id)


def unattended_runs() -> QuerySet[Run]:
    return Run.with_probes.filter(state=RunState.RUNNING, lease_until__lte=Now())


def wake_unattended(**which: int) -> None:
    """Wakes a worker for each run whose own has died, or whose message was lost."""
    for run_id in list(unattended_runs().filter(**which).values_list("pk", flat=True)):
        wake(run_id)


@dataclass
class Lease:
    run: Run
    token: str

    @classmethod
    def take(cls, run_id: int) -> Self | None:
        token, worker = secrets.token_hex(16), this_worker()
        free = unattended_runs().filter(pk=run_id)
        if not free.update(lease_token=token, lease_until=Now() + LEASE, leased_by=worker):
            return None
        run = Run.with_probes.select_related("protocol", "judge_version__judge").get(pk=run_id)
        return cls(run, token)

    def open_call_ids(self) -> list[int]:
        """Calls that have failed before go last, so that they cannot hold up the rest."""
        calls = self.run.calls.filter(done=False).annotate(tries=Count("attempts"))
        return list(calls.order_by("tries", "position").values_list("pk", flat=True))

    def load(self, ids: list[int]) -> list[OpenCall]:
        calls = Call.objects.filter(pk__in=ids)
        tried = Attempt.objects.filter(call__in=ids).values_list("call").annotate(Count("pk"))
        tries = dict(tried)
        rows = calls.values_list("pk", "trial__item__case", "request__body", "condition")
        loaded = {
            pk: OpenCall(pk, case_id, tries.get(pk, 0), bytes(body), condition)
            for pk, case_id, body, condition in rows
        }
        return [loaded[pk] for pk in ids]

    @transaction.atomic
    def store(self, batch: Batch, not_before: datetime, notice: str) -> bool:
        """Commits the batch and renews the lease. Says whether the run should still go on."""
        attempts, readings = batch.attempts, batch.readings
        held = self._held().update(
            lease_until=Now() + LEASE,
            not_before=not_before,
            calls_done=F("calls_done") + len(readings),
            requests_sent=F("requests_sent") + len(attempts),
            input_tokens=F("input_tokens") + sum(a.input_tokens or 0 for a in attempts),
            output_tokens=F("output_tokens") + sum(a.output_tokens or 0 for a in attempts),
        )
        if not held:
            raise LeaseLostError
        insert_objects(attempts)
        insert_objects(readings)
        Call.objects.filter(pk__in=[reading.call_id for reading in readings]).update(done=True)
        # With other limits the worker stops too, and takes the run up again under them.
        going_on = self._held().filter(state=RunState.RUNNING, limits_data=self.run.limits_data)
        return bool(going_on.update(message=notice))

    def others_are_waiting(self) -> bool:
        """Whether a job, or another run that was woken lately, has found no worker free."""
        lately = timezone.now() - timedelta(seconds=2 * SWEEP_SECONDS)
        return unattended_runs().filter(woken_at__gt=lately).exists() or jobs.unattended().exists()

    @transaction.atomic
    def release(self, pause_because: str = "") -> None:
        run = self._held().select_for_update(no_key=True).first()
        if run is None:
            return
        self._held().update(lease_token="", lease_until=Now(), leased_by="")
        if run.state == RunState.CANCELLED:
            return
        if run.calls_done == run.calls_planned:
            complete_run(run)
        elif run.state == RunState.RUNNING and pause_because:
            Run.with_probes.filter(pk=run.pk).update(state=RunState.PAUSED, message=pause_because)
        elif run.state == RunState.RUNNING:
            wake(run.pk)

    def _held(self) -> QuerySet[Run]:
        return Run.with_probes.filter(pk=self.run.pk, lease_token=self.token)
