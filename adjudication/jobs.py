"""Hands long work to a worker. A job's function may run twice, and must allow for that."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Concatenate, ParamSpec

from django.core.exceptions import PermissionDenied
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils.module_loading import import_string

from adjudication.broker import queue
from adjudication.errors import InputError
from adjudication.models import Job, JobState, Member
from adjudication.repeating import repeating

P = ParamSpec("P")

LEASE = timedelta(seconds=20)
RENEW_SECONDS = 1
TRIES = 3

logger = logging.getLogger(__name__)
# On SQLite, a job that is writing blocks the renewal of its own lease.
_in_this_process: set[int] = set()


def start_job(
    actor: Member,
    title: str,
    next_url: str,
    function: Callable[Concatenate[Job, P], str],
    *_: P.args,
    **arguments: P.kwargs,
) -> Job:
    """`function` takes the job and JSON keyword arguments, and says in a sentence what it did."""
    job = Job.objects.create(
        actor=actor,
        title=title[:300],
        next_url=next_url,
        function=f"{function.__module__}.{function.__qualname__}",
        arguments=arguments,
    )
    queue("work_on_job", job.pk)
    return job


def report_progress(job: Job, done: int, total: int) -> None:
    """The lease's next renewal stores it, outside any transaction that the job has open."""
    job.done, job.total = done, total


def unattended() -> QuerySet[Job]:
    expired = Job.objects.filter(state=JobState.WORKING, lease_until__lte=Now())
    return expired.exclude(pk__in=_in_this_process.copy())


def wake_unattended() -> None:
    for job_id in list(unattended().values_list("pk", flat=True)):
        queue("work_on_job", job_id)


def work_on(job_id: int) -> None:
    job = _take(job_id)
    if job is None:
        return
    held = Job.objects.filter(pk=job.pk, tries=job.tries)

    def renew(**more: str) -> None:
        held.update(done=job.done, total=job.total, lease_until=Now() + LEASE, **more)

    _in_this_process.add(job.pk)
    try:
        with repeating(renew, RENEW_SECONDS):
            state, message = _perform(job)
        renew(state=state, message=message, next_url=job.next_url)
    except (OperationalError, InterfaceError) as error:
        logger.warning("Left job %s for the sweep to pick up: %r", job_id, error)
    finally:
        _in_this_process.discard(job.pk)


@transaction.atomic
def _take(job_id: int) -> Job | None:
    free = unattended().select_for_update(skip_locked=True, no_key=True, of=["self"])
    job = free.select_related("actor__workspace").filter(pk=job_id).first()
    if job is None:
        return None
    row = Job.objects.filter(pk=job_id)
    if job.tries >= TRIES:
        row.update(state=JobState.FAILED, message="Its worker stopped each time that it was tried.")
        return None
    job.tries += 1
    row.update(lease_until=Now() + LEASE, tries=job.tries)
    return job


def _perform(job: Job) -> tuple[JobState, str]:
    try:
        return JobState.DONE, import_string(job.function)(job, **job.arguments)
    except (InputError, PermissionDenied) as error:
        return JobState.FAILED, str(error)
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        logger.exception("Job %s stopped on an unexpected error", job.pk)
        return JobState.FAILED, "An unexpected error stopped it. See the log."
