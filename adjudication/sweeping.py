from django.contrib.sessions.backends.db import SessionStore

from adjudication import heartbeats, jobs
from adjudication.custody import exports
from adjudication.imports import uploads
from adjudication.runs import leases


def sweep() -> None:
    """Finds all the work that no worker is doing. Beat calls it, or else the embedded worker."""
    heartbeats.beat(heartbeats.SWEEP)
    heartbeats.forget_the_silent()
    leases.wake_unattended()
    jobs.wake_unattended()
    exports.forget_old_exports()
    uploads.forget_abandoned()
    SessionStore.clear_expired()
