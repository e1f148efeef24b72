"""The broker only wakes workers. The work is in the database, where a sweep finds it again."""

from celery import current_app, signature
from django.conf import settings
from django.db import transaction

SWEEP_SECONDS = 5


def queue(task: str, row_id: int) -> None:
    def send() -> None:
        signature(f"adjudication.tasks.{task}", args=(row_id,)).apply_async(retry=False)

    transaction.on_commit(send, robust=True)


def stand_in_for_beat() -> None:
    """Does each of beat's tasks once, in this thread."""
    for entry in settings.CELERY_BEAT_SCHEDULE.values():
        current_app.tasks[entry["task"]]()
