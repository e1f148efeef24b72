"""Changes a run's speed, caps and prices, whatever state it is in."""

import msgspec
from django.db import transaction

from adjudication.access import require
from adjudication.database.locking import lock
from adjudication.events import log
from adjudication.limits import Limits
from adjudication.models import Ability, Member, Run


@transaction.atomic
def change_limits(*, actor: Member, run: Run, limits: Limits) -> None:
    """A worker that holds the run lets go of it, and takes it up again under these."""
    require(actor, Ability.LEAD)
    limits.check()
    lock(run)
    if limits != run.limits:
        run.limits_data = msgspec.to_builtins(limits)
        run.save(update_fields=["limits_data"])
        log(actor, "changed a run's limits", run, **run.limits_data)
