"""A workspace's export as a job. Its zip waits in the database, the one store that all share."""

import re
import tempfile
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from typing import IO

import msgspec
from django.db import transaction
from django.db.models import Field, Model, QuerySet
from django.urls import reverse
from django.utils import timezone

from adjudication.access import owned, require
from adjudication.custody.archive import dump_rows, new_archive, snapshot
from adjudication.custody.belongings import belongings
from adjudication.events import log
from adjudication.jobs import report_progress, start_job
from adjudication.models import (
    Ability,
    ExportPiece,
    Job,
    JobState,
    Member,
    Reach,
    Run,
    Study,
    User,
)
from adjudication.progress import Progress
from adjudication.review.sightings import saw_held_out, saw_verdicts

PIECE_BYTES = 8 * 2**20
KEPT_FOR = timedelta(hours=1)
_SECRET = re.compile(r"^encrypted_|token(?!s$|_id$)|^password")
_HOW = "exported the workspace"
_ABOUT = (
    "Each file under tables/ is a table of the database, one JSON object a row. Columns that end "
    "in _id refer to another table's id. Bytes, such as requests and replies, are in base64. "
    "Keys and the hashes of links and tokens are left out."
)


def start_export(*, actor: Member) -> Job:
    require(actor, Ability.ADMINISTER)
    url = reverse("workspace-data", args=[actor.workspace_id])
    return start_job(actor, "Exporting the workspace", url, _export)


def ready_export(actor: Member) -> Job | None:
    """Only their own, since it was their sight of the verdicts that went on the record."""
    jobs = Job.objects.filter(pk__in=_pieces(actor).values("job"), state=JobState.DONE)
    return jobs.order_by("pk").last()


def zip_of(job: Job) -> Iterator[bytes]:
    pieces = ExportPiece.objects.filter(job=job).order_by("pk")
    for pk in list(pieces.values_list("pk", flat=True)):
        yield bytes(pieces.get(pk=pk).data)


def forget_old_exports() -> None:
    old = ExportPiece.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    for job_id in set(old.values_list("job", flat=True)):
        ExportPiece.objects.filter(job=job_id).delete()


def _pieces(actor: Member) -> QuerySet[ExportPiece]:
    return ExportPiece.objects.filter(job__actor=actor)


def _export(job: Job) -> str:
    with tempfile.TemporaryFile() as file:
        _write_zip(job.actor, file, partial(report_progress, job))
        file.seek(0)
        with transaction.atomic():
            _pieces(job.actor).delete()
            for data in iter(partial(file.read, PIECE_BYTES), b""):
                ExportPiece.objects.create(job=job, data=data)
    return "The export is ready, and is kept for an hour."


def _write_zip(actor: Member, file: IO[bytes], progress: Progress) -> None:
    require(actor, Ability.ADMINISTER)
    _note_what_is_seen(actor)
    with new_archive(file) as archive, snapshot():
        tables = [t for t in belongings(actor.workspace) if t.model not in (Job, ExportPiece)]
        rows: dict[str, int] = {}
        for table in tables:
            progress(len(rows), len(tables))
            rows[table.model._meta.label_lower] = dump_rows(archive, table, _shown(table.model))
        people = User.objects.filter(memberships__workspace=actor.workspace)
        dump_rows(archive, people, [User._meta.pk, User._meta.get_field("email")])
        about = {"workspace": actor.workspace.name, "at": timezone.now(), "about": _ABOUT}
        summary = msgspec.json.encode(about | {"rows": rows})
        archive.writestr("workspace.json", msgspec.json.format(summary))


def _shown(model: type[Model]) -> list[Field]:
    return [field for field in model._meta.concrete_fields if not _SECRET.search(field.attname)]


@transaction.atomic
def _note_what_is_seen(actor: Member) -> None:
    log(actor, _HOW, actor.workspace)
    runs = Run.with_probes.filter(protocol__study__workspace=actor.workspace_id, calls_done__gt=0)
    for run in runs.select_related("protocol"):
        saw_verdicts(actor, run, _HOW)
    for study in owned(actor, Study):
        saw_held_out(actor, study, _HOW, reach=Reach.ANYONE)
