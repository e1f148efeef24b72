import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import Error, close_old_connections, connection

logger = logging.getLogger(__name__)


@contextmanager
def repeating(action: Callable[[], object], seconds: float) -> Iterator[None]:
    """Calls `action` in a thread, at once and then every so often, until the block ends."""
    stop = threading.Event()

    def repeat() -> None:
        while True:
            try:
                close_old_connections()
                action()
            except Error as error:
                logger.warning("The database could not be reached: %r", error)
            except Exception:
                logger.exception("A repeated chore failed, and will be tried again")
            if stop.wait(seconds):
                return connection.close()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
