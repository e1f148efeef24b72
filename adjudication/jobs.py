"""Hands long work to a worker. A job's function may run twice, and must allow for that."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Concatenate, ParamSpec

from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils.module_loading import import_string

from adjudication.broker import queue
from adjudication.errors import InputError
from adjudication.models import Job, JobState, Member

P = ParamSpec("P")

LEASE = timedelta(minutes=6)
TRIES = 3

logger = logging.getLogger(__name__)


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
    Job.objects.filter(pk=job.pk).update(done=done, total=total, lease_until=Now() + LEASE)


def wake_unattended() -> None:
    given_up = "Its worker stopped each time that it was tried."
    _unattended().filter(tries__gte=TRIES).update(state=JobState.FAILED, message=given_up)
    for job_id in list(_unattended().values_list("pk", flat=True)):
        queue("work_on_job", job_id)


def work_on(job_id: int) -> None:
    if not _unattended().filter(pk=job_id).update(lease_until=Now() + LEASE, tries=F("tries") + 1):
        return
    job = Job.objects.select_related("actor__workspace").get(pk=job_id)
    try:
        job.state, job.message = JobState.DONE, import_string(job.function)(job, **job.arguments)
    except (InputError, PermissionDenied) as error:
        job.state, job.message = JobState.FAILED, str(error)
    except Exception:
        logger.exception("Job %s stopped on an unexpected error", job_id)
        job.state, job.message = JobState.FAILED, "An unexpected error stopped it. See the log."
    job.save(update_fields=["state", "message", "next_url"])


def _unattended() -> QuerySet[Job]:
    return Job.objects.filter(state=JobState.WORKING, lease_until__lte=Now())
