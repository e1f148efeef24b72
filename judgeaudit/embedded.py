"""What one machine needs in place of a deployment: migrations, and a worker in this process."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import call_command
from filelock import FileLock

from adjudication.broker import SWEEP_SECONDS
from adjudication.repeating import repeating
from adjudication.runs.driver import shutting_down
from judgeaudit.celery import app
from judgeaudit.health import is_migrated


def migrate() -> None:
    with FileLock(settings.HOME / "migrate.lock"):
        if not is_migrated():
            call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def worker(sweep: Callable[[], None]) -> Iterator[None]:
    """Calls `sweep` as beat would. With Redis, the work itself goes to the deployment's workers."""
    shutting_down.clear()
    app.loader.import_default_modules()
    controller = _start_worker() if settings.EMBEDDED_WORKER else None
    try:
        with repeating(sweep, SWEEP_SECONDS):
            yield
    finally:
        shutting_down.set()
        if controller:
            controller.pool.stop()


def _start_worker() -> Any:
    # A page gives up the interpreter at each query, and would wait 5 ms for a busy run each time.
    sys.setswitchinterval(0.0003)
    ready = threading.Event()
    controller = app.WorkController(
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
        ready_callback=lambda _: ready.set(),
    )
    threading.Thread(target=controller.start, name="worker", daemon=True).start()
    ready.wait(30)
    return controller
