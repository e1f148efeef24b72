"""Holds a file while its sender looks at the preview."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from adjudication.access import require
from adjudication.errors import InputError
from adjudication.judges.storable import storable
from adjudication.models import MAX_FILE_NAME, Ability, Member, Purpose, Run, Study, Upload

MAX_UPLOAD_BYTES = 100_000_000
KEPT_FOR = timedelta(days=1)


def hold(
    *, actor: Member, study: Study, purpose: Purpose, name: str, data: bytes, run: Run | None = None
) -> Upload:
    require(actor, Ability.LEAD)
    if len(data) > MAX_UPLOAD_BYTES:
        raise InputError(f"{name}: a page takes files of up to {MAX_UPLOAD_BYTES // 10**6} MB.")
    forget_abandoned()
    return study.uploads.create(
        sender=actor, run=run, purpose=purpose, name=storable(name)[-MAX_FILE_NAME:], data=data
    )


def use_up(upload: Upload) -> None:
    """Call it inside the import's transaction: of two imports of one upload, one goes through."""
    if not _without_data().filter(pk=upload.pk).delete()[0]:
        raise InputError(f"{upload.name} has been imported already.")


def forget_abandoned() -> None:
    _without_data().filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def _without_data() -> QuerySet[Upload]:
    return Upload.objects.defer("data")
