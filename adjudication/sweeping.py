from adjudication import jobs
from adjudication.runs import leases


def sweep() -> None:
    """Finds all the work that no worker is doing. Beat calls it, or else the embedded worker."""
    leases.wake_unattended()
    jobs.wake_unattended()
