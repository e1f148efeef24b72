"""Starting, pausing, resuming and cancelling runs."""

import msgspec
from django.db import transaction
from django.utils import timezone

from adjudication.access import require
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.limits import Limits
from adjudication.models import Ability, JudgeVersion, Member, Protocol, Reach, Run, RunState
from adjudication.review.sightings import saw_held_out
from adjudication.runs.leases import wake
from adjudication.runs.planning import plan_calls

UNFINISHED = (RunState.RUNNING, RunState.PAUSED, RunState.WITH_VENDOR)


@transaction.atomic
def start_run(
    *, actor: Member, protocol: Protocol, judge_version: JudgeVersion, limits: Limits
) -> Run:
    require(actor, Ability.LEAD)
    limits.check()
    protocol.check_runnable()
    judge_version.config.check_callable()
    protocol.terms.plan_for(judge_version.config)
    lock(protocol.study)
    for earlier in protocol.runs.filter(judge_version=judge_version, state__in=UNFINISHED):
        raise InputError(
            f"{earlier} of this judge on this protocol is unfinished. Resume or cancel it."
        )
    run = protocol.runs.create(
        judge_version=judge_version,
        provenance=judge_version.judge.provenance,
        state=RunState.RUNNING,
        limits_data=msgspec.to_builtins(limits),
        started_by=actor,
    )
    run.calls_planned = plan_calls(run)
    run.save(update_fields=["calls_planned"])
    log(actor, "started a run", run, judge=str(judge_version), calls=run.calls_planned)
    saw_held_out(actor, protocol.study, "ran a judge on them", reach=Reach.NOBODY, run=run)
    wake(run.pk)
    return run


@transaction.atomic
def pause_run(*, actor: Member, run: Run, why: str = "") -> None:
    _move(actor, run, "paused", [RunState.RUNNING], RunState.PAUSED)
    run.message = why or "A study lead paused it."
    run.save(update_fields=["state", "message"])


@transaction.atomic
def resume_run(*, actor: Member, run: Run, limits: Limits | None = None) -> None:
    _move(actor, run, "resumed", [RunState.RUNNING, RunState.PAUSED], RunState.RUNNING)
    if limits:
        limits.check()
        run.limits_data = msgspec.to_builtins(limits)
    run.message = ""
    run.save(update_fields=["state", "message", "limits_data"])
    wake(run.pk)


@transaction.atomic
def cancel_run(*, actor: Member, run: Run) -> None:
    _move(actor, run, "cancelled", list(UNFINISHED), RunState.CANCELLED)
    run.message, run.ended_at = "A study lead cancelled it.", timezone.now()
    run.save(update_fields=["state", "message", "ended_at"])


def _move(actor: Member, run: Run, verb: str, allowed: list[RunState], state: RunState) -> None:
    require(actor, Ability.LEAD)
    lock(run)
    if run.state not in allowed:
        raise InputError(f"{run} is {RunState(run.state).label.lower()}, so it cannot be {verb}.")
    run.state = state
    log(actor, f"{verb} a run", run)
