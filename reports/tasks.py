from celery import shared_task

from reports.monitoring import watching


@shared_task
def keep_schedules() -> None:
    watching.keep_schedules()
