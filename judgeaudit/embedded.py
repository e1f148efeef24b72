"""What one machine needs in place of a deployment: migrations, and a worker in this process."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, close_old_connections, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from adjudication.broker import SWEEP_SECONDS
from adjudication.runs.driver import shutting_down
from judgeaudit.celery import app

logger = logging.getLogger(__name__)


def migrate() -> None:
    with FileLock(settings.HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def worker(sweep: Callable[[], None]) -> Iterator[None]:
    """Calls `sweep` as beat would. With Redis, the work itself goes to the deployment's workers."""
    shutting_down.clear()
    controller = _start_worker() if settings.EMBEDDED_WORKER else None
    sweeper = threading.Thread(target=_keep_sweeping, args=[sweep], daemon=True)
    sweeper.start()
    try:
        yield
    finally:
        shutting_down.set()
        sweeper.join()
        if controller:
            controller.pool.stop()


def _start_worker() -> Any:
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


def _keep_sweeping(sweep: Callable[[], None]) -> None:
    while True:
        try:
            close_old_connections()
            sweep()
        except DatabaseError as error:
            logger.warning("The sweep could not reach the database: %r", error)
        if shutting_down.wait(SWEEP_SECONDS):
            return connection.close()
