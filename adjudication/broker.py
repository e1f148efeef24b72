"""The broker only wakes workers. The work is in the database, where a sweep finds it again."""

from celery import signature
from django.db import transaction

SWEEP_SECONDS = 5


def queue(task: str, row_id: int) -> None:
    def send() -> None:
        signature(f"adjudication.tasks.{task}", args=(row_id,)).apply_async(retry=False)

    transaction.on_commit(send, robust=True)
