"""What a command shows while a run goes on."""

import time

from django.conf import settings
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from adjudication.heartbeats import live_workers
from adjudication.models import Run, RunState

stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def follow(run: Run) -> None:
    """Shows progress until the run is no longer running."""
    if not (settings.EMBEDDED_WORKER or live_workers().exists()):
        stderr.print("REDIS_URL is set, so this waits for a worker: `celery -A judgeaudit worker`.")
    columns = [BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()]
    message = TextColumn("{task.description}", markup=False)
    with Progress(*columns, message, console=stderr, refresh_per_second=4) as bar:
        task = bar.add_task("", total=run.calls_planned)
        while run.state == RunState.RUNNING:
            time.sleep(0.2)
            run.refresh_from_db(fields=["state", "message", "calls_done", "ended_at"])
            waiting = run.message[:60] if run.state == RunState.RUNNING else ""
            bar.update(task, completed=run.calls_done, description=waiting)
