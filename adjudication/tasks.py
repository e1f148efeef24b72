from typing import Any

from celery import shared_task
from celery.signals import worker_shutting_down

from adjudication import jobs, sweeping
from adjudication.runs import driver


@shared_task
def work_on_run(run_id: int) -> None:
    driver.work_on(run_id)


@shared_task
def work_on_job(job_id: int) -> None:
    jobs.work_on(job_id)


@shared_task
def sweep() -> None:
    sweeping.sweep()


@worker_shutting_down.connect
def _wind_down(**_: Any) -> None:
    driver.shutting_down.set()
