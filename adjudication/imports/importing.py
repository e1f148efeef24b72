"""Imports an uploaded table of cases or of records: at once if it is small, or else as a job."""

from functools import partial
from typing import Any

import msgspec
from django.db import transaction
from django.urls import reverse
from django.utils.text import get_text_list
from msgspec import Struct

from adjudication.errors import InputError
from adjudication.imports.recorded import RecordOptions, import_records, records_for
from adjudication.imports.uploads import use_up
from adjudication.jobs import report_progress, start_job
from adjudication.models import Job, Member, Origin, Purpose, Upload
from adjudication.plurals import plural
from adjudication.progress import Progress, no_progress
from adjudication.studies.cases import save_cases
from adjudication.studies.merging import Changes
from adjudication.tables.cases import CASE_COLUMNS, read_cases
from adjudication.tables.mapping import ColumnMapping, apply_mapping
from adjudication.tables.reader import read_table
from adjudication.tables.records import RECORD_COLUMNS
from adjudication.tables.table import Table

LONG_FROM_BYTES = 500_000


class ImportOptions(Struct, frozen=True, kw_only=True):
    mapping: ColumnMapping
    records: RecordOptions | None = None


class Imported(Struct):
    message: str
    url: str


def columns_for(upload: Upload) -> tuple[str, ...]:
    return CASE_COLUMNS if upload.purpose == Purpose.CASES else RECORD_COLUMNS


def table_as_written(upload: Upload, encoding: str) -> Table:
    mapping = ColumnMapping(encoding=encoding)
    return read_table(bytes(upload.data), upload.name, known=columns_for(upload), mapping=mapping)


def import_upload(
    *, actor: Member, upload: Upload, options: ImportOptions, progress: Progress = no_progress
) -> Imported:
    study = upload.study
    table = apply_mapping(table_as_written(upload, options.mapping.encoding), options.mapping)
    if options.records is None:
        rows = read_cases(table, study.kind)
        with transaction.atomic():
            use_up(upload)
            changes = save_cases(
                actor=actor, study=study, rows=rows, origin=Origin.FILE, progress=progress
            )
        return Imported(
            f"Imported {upload.name}: {in_words(changes)}.", reverse("cases", args=[study.pk])
        )
    records = records_for(study, table, options.records)
    with transaction.atomic():
        use_up(upload)
        run = import_records(
            actor=actor,
            study=study,
            records=records,
            options=options.records,
            name=upload.name,
            data=bytes(upload.data),
            progress=progress,
        )
    return Imported(f"Imported {plural(run.calls_done, 'call')} as {run}.", run.get_absolute_url())


def start_import(*, actor: Member, upload: Upload, options: ImportOptions) -> Job:
    return start_job(
        actor,
        f"Importing {upload.name}",
        reverse("upload", args=[upload.pk]),
        _import_as_job,
        upload_id=upload.pk,
        options=msgspec.to_builtins(options),
    )


def in_words(changes: Changes) -> str:
    again = sum(case.version > 1 for case in changes.new_cases)
    parts = [
        (len(changes.new_cases) - again, "new case", ""),
        (again, "case", " with a new text"),
        (len(changes.edited_cases), "case", " with other details"),
        (len(changes.new_variants), "new variant", ""),
        (len(changes.edited_variants), "variant", " with other notes"),
    ]
    said = [plural(count, noun) + rest for count, noun, rest in parts if count]
    return get_text_list(said, "and") or "no new or changed case"


def _import_as_job(job: Job, *, upload_id: int, options: dict[str, Any]) -> str:
    upload = Upload.objects.filter(pk=upload_id).first()
    if upload is None:
        job.next_url = reverse("studies")
        raise InputError("This file has been imported already.")
    imported = import_upload(
        actor=job.actor,
        upload=upload,
        options=msgspec.convert(options, ImportOptions),
        progress=partial(report_progress, job),
    )
    job.next_url = imported.url
    return imported.message
