import atexit
from contextlib import ExitStack
from typing import Any

from celery import shared_task
from celery.signals import worker_ready, worker_shutting_down

from adjudication import heartbeats, jobs, sweeping
from adjudication.broker import SWEEP_SECONDS, stand_in_for_beat
from adjudication.repeating import repeating
from adjudication.runs import driver

_for_life = ExitStack()
# Any later, its thread is frozen, and waiting for it would keep the worker from ever exiting.
atexit.register(_for_life.close)


@shared_task
def work_on_run(run_id: int) -> None:
    driver.work_on(run_id)


@shared_task
def work_on_job(job_id: int) -> None:
    jobs.work_on(job_id)


@shared_task
def sweep() -> None:
    sweeping.sweep()


@worker_ready.connect
def _start_beating(**_: Any) -> None:
    _for_life.enter_context(repeating(_beat, SWEEP_SECONDS))


def _beat() -> None:
    heartbeats.beat(heartbeats.this_worker())
    # Beat has died, or its messages wait behind long runs on every thread.
    if not heartbeats.swept_lately():
        stand_in_for_beat()


@worker_shutting_down.connect
def _wind_down(**_: Any) -> None:
    driver.shutting_down.set()
