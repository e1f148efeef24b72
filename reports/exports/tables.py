"""The one way to an exported table, for a page, the API or a feed link."""

from collections.abc import Callable
from tempfile import TemporaryFile
from typing import Any

from django.db import transaction
from django.http import FileResponse, Http404, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header

from adjudication.access import require
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.models import Ability, Feed, Member, Reach, Run, Study, TableName
from adjudication.people.tokens import issue_secret
from adjudication.review.sightings import saw_held_out
from adjudication.tables.writer import MEDIA_TYPES, Sheet, csv_chunks, jsonl_chunks, write_workbook
from reports.exports import of_run, of_study
from reports.exports.export import Export
from reports.stored import open_results

Tables = dict[str, Callable[[Export, Any], Sheet]]

OF_STUDY: Tables = {
    TableName.CASES: of_study.cases_sheet,
    TableName.DECISIONS: of_study.decisions_sheet,
}
OF_RUN: Tables = {
    TableName.CALLS: of_run.calls_sheet,
    TableName.TRANSITIONS: of_run.transitions_sheet,
    TableName.CUES: of_run.cues_sheet,
}
FEED = "a feed link"


def export_table(export: Export, subject: Study | Run, table: str, kind: str) -> HttpResponseBase:
    """`kind` is csv, xlsx or jsonl. What the file could show is recorded before its first byte."""
    if kind not in MEDIA_TYPES:
        raise Http404
    _admit(export, subject, table)
    response = _stream((OF_STUDY | OF_RUN)[table](export, subject), kind)
    if not export.shared:  # a spreadsheet's every refresh would drown the log
        log(export.actor, "exported a table", subject, table=table, held_out=export.held_out)
    name = f"{subject._meta.model_name}-{subject.pk}-{table}.{kind}"
    response["Content-Disposition"] = content_disposition_header(True, name)
    add_never_cache_headers(response)
    return response


@transaction.atomic
def create_feed(*, actor: Member, subject: Study | Run, table: str, days: int) -> str:
    """Returns the link's secret, which nobody can read again."""
    require(actor, Ability.LEAD)
    if table not in _tables_of(subject):
        raise InputError(f"{subject} has no table called “{table}”.")
    _admit(Export(actor=actor, how=FEED), subject, table)
    run = subject if isinstance(subject, Run) else None
    feed = Feed(member=actor, study=_study_of(subject), run=run, table=table)
    if run:
        saw_held_out(actor, feed.study, "made a feed of their results", reach=Reach.ANYONE, run=run)
    log(actor, "created a feed link", feed)
    return issue_secret(feed, days)


def read_feed(feed: Feed, kind: str) -> HttpResponseBase:
    require(feed.member, Ability.LEAD)
    export = Export(actor=feed.member, how=FEED, shared=True)
    return export_table(export, feed.run or feed.study, feed.table, kind)


def _admit(export: Export, subject: Study | Run, table: str) -> None:
    require(export.actor, Ability.READ_RESULTS)
    if table not in _tables_of(subject):
        raise Http404
    run = subject if isinstance(subject, Run) else None
    if run:
        open_results(export.actor, run, export.how)
    if export.held_out:
        saw_held_out(export.actor, _study_of(subject), "exported them", reach=Reach.ANYONE, run=run)


def _tables_of(subject: Study | Run) -> Tables:
    return OF_RUN if isinstance(subject, Run) else OF_STUDY


def _study_of(subject: Study | Run) -> Study:
    return subject.protocol.study if isinstance(subject, Run) else subject


def _stream(sheet: Sheet, kind: str) -> HttpResponseBase:
    if kind == "xlsx":  # a zip ends with its index, so it goes by way of the disk
        file = TemporaryFile()  # noqa: SIM115 (the response closes it)
        write_workbook(file, [sheet])
        file.seek(0)
        return FileResponse(file, content_type=MEDIA_TYPES[kind])
    chunks = (csv_chunks if kind == "csv" else jsonl_chunks)(sheet.columns, sheet.rows)
    return StreamingHttpResponse(chunks, content_type=f"{MEDIA_TYPES[kind]}; charset=utf-8")
