"""Setting and ending a schedule of reruns, and starting each of its checks."""

from datetime import datetime
from typing import Annotated

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from msgspec import Meta, Struct, structs

from adjudication.access import require
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.models import Ability, DriftCheck, Member, Run, Schedule
from adjudication.runs.control import start_run
from adjudication.validation import convert
from adjudication.vocabulary import Provenance
from reports.monitoring.alerts import raise_alert
from reports.stats.context import MAX_CHECKS

MIN_DAYS, MAX_DAYS = 0.01, 366
CALLABLE = (Provenance.OBSERVED, Provenance.SIMULATED)


class Plan(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    every_days: Annotated[float, Meta(ge=MIN_DAYS, le=MAX_DAYS)] = 7
    checks: Annotated[int, Meta(ge=1, le=MAX_CHECKS)] = 12


def active_schedules(run: Run) -> QuerySet[Schedule]:
    """Those that rerun this run's protocol on its judge version."""
    return Schedule.objects.filter(
        next_due__isnull=False,
        baseline__protocol=run.protocol_id,
        baseline__judge_version=run.judge_version_id,
    )


@transaction.atomic
def set_schedule(*, actor: Member, baseline: Run, plan: Plan) -> Schedule:
    """The number of checks is fixed now, because each one's threshold depends on it."""
    require(actor, Ability.LEAD)
    convert(structs.asdict(plan), Plan, "The schedule")
    lock(baseline.protocol.study)
    if not baseline.complete:
        raise InputError(f"{baseline} is not complete, so it cannot be a baseline.")
    if baseline.provenance not in CALLABLE:
        raise InputError(f"{baseline} is {baseline.label}, so its judge cannot be called again.")
    for other in active_schedules(baseline):
        raise InputError(f"{other} already reruns this judge on this protocol. Stop it first.")
    schedule = Schedule(
        baseline=baseline, every_days=plan.every_days, checks_planned=plan.checks, created_by=actor
    )
    schedule.next_due = schedule.created_at + schedule.period
    schedule.save()
    log(actor, "set a schedule", schedule, baseline=baseline.pk, **structs.asdict(plan))
    return schedule


@transaction.atomic
def stop_schedule(*, actor: Member, schedule: Schedule) -> None:
    _hold_active(actor, schedule)
    schedule.next_due = None
    schedule.save(update_fields=["next_due"])
    log(actor, "stopped a schedule", schedule)


@transaction.atomic
def check_now(*, actor: Member, schedule: Schedule, run: Run | None = None) -> DriftCheck:
    """Uses up one of the planned checks: on a new run, or on `run` if it was made for this."""
    _hold_active(actor, schedule)
    baseline = schedule.baseline
    run = run or start_run(
        actor=actor,
        protocol=baseline.protocol,
        judge_version=baseline.judge_version,
        limits=baseline.limits,
    )
    check = schedule.checks.create(number=schedule.checks.count() + 1, run=run)
    if check.number == schedule.checks_planned:
        schedule.next_due = None
        schedule.save(update_fields=["next_due"])
    log(actor, "started a drift check", schedule, number=check.number, run=run.pk)
    return check


@transaction.atomic
def start_if_due(schedule: Schedule) -> None:
    """Of two sweeps that find it due, the second finds the date moved on."""
    lock(schedule)
    due, now, actor = schedule.next_due, timezone.now(), schedule.created_by
    if due is None or due > now:
        return
    _postpone(schedule, now)
    try:
        if not actor.can(Ability.LEAD):
            raise InputError(
                "Whoever set the schedule is no longer a lead. Stop it and set it again."
            )
        check_now(actor=actor, schedule=schedule)
    except InputError as error:
        text = f"The check that was due on {due:%Y-%m-%d} did not start. {error}"
        raise_alert(schedule, f"missed {due.isoformat()}", text)


def _postpone(schedule: Schedule, now: datetime) -> None:
    """To the first date after `now`. Dates that passed while nothing ran are not made up for."""
    assert schedule.next_due
    schedule.next_due += schedule.period * ((now - schedule.next_due) // schedule.period + 1)
    schedule.save(update_fields=["next_due"])


def _hold_active(actor: Member, schedule: Schedule) -> None:
    require(actor, Ability.LEAD)
    lock(schedule)
    if schedule.next_due is None:
        raise InputError(f"{schedule} has ended. To go on watching, set a new one.")
