"""A workspace's export as a job. Its zip waits in the database, the one store that all share."""

import tempfile
from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from adjudication.access import require
from adjudication.custody.workspaces import export_workspace
from adjudication.jobs import report_progress, start_job
from adjudication.models import Ability, ExportPiece, Job, JobState, Member

PIECE_BYTES = 8 * 2**20
KEPT_FOR = timedelta(hours=1)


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
        export_workspace(actor=job.actor, file=file, progress=partial(report_progress, job))
        file.seek(0)
        with transaction.atomic():
            _pieces(job.actor).delete()
            for data in iter(partial(file.read, PIECE_BYTES), b""):
                ExportPiece.objects.create(job=job, data=data)
    return "The export is ready, and is kept for an hour."
