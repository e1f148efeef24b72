"""Importing a table in the browser: upload, map, preview, import."""

from collections import Counter
from pathlib import PurePath
from typing import Any

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from adjudication.canonical import digest
from adjudication.errors import InputError
from adjudication.imports import importing
from adjudication.imports.importing import ImportOptions
from adjudication.imports.recorded import RecordOptions, records_for
from adjudication.imports.recorded_items import matching_cases
from adjudication.imports.uploads import hold
from adjudication.models import Ability, Member, Purpose, Study, Upload
from adjudication.plurals import plural
from adjudication.studies.cases import changes_from
from adjudication.tables.cases import read_cases
from adjudication.tables.mapping import apply_mapping
from adjudication.tables.samples import sample_cases, sample_records
from adjudication.tables.table import Table
from adjudication.tables.writer import csv_chunks
from adjudication.views.downloads import attachment
from adjudication.views.forms import errors_onto, posted
from adjudication.views.imports.forms import EncodingForm, FileForm, RecordsForm
from adjudication.views.imports.mapping import MappingForm
from adjudication.views.scoping import scoped
from adjudication.vocabulary import ORIGINAL, Split

SHOWN_CASES = 5
Context = dict[str, Any]


@scoped(Study, Ability.LEAD)
def start(request: HttpRequest, actor: Member, study: Study, purpose: Purpose) -> HttpResponse:
    form = FileForm(posted(request), request.FILES or None)
    if form.is_valid():
        with errors_onto(form):
            held = hold(actor=actor, study=study, purpose=purpose, **form.name_and_data())
            return redirect("upload", held.pk)
    return render(request, "imports/start.html", {"study": study, "form": form, "purpose": purpose})


@scoped(Study, Ability.LEAD)
def sample(request: HttpRequest, actor: Member, study: Study, purpose: Purpose) -> FileResponse:
    if purpose is Purpose.CASES:
        header, *rows = sample_cases(study.kind)
    else:
        header, *rows = sample_records(study.kind, study.settings.scale)
    return attachment(b"".join(csv_chunks(header, rows)), f"sample-{purpose}.csv")


@scoped(Upload.objects.filter(run=None).select_related("study"), Ability.LEAD)
def preview(request: HttpRequest, actor: Member, upload: Upload) -> HttpResponse:
    if upload.sender_id != actor.pk:
        raise Http404
    context: Context = {"study": upload.study, "upload": upload}
    try:
        options = _choices(request, upload, context)
        # Only what has been previewed is imported.
        if options and request.POST.get("import") == digest(options):
            return _import(request, actor, upload, options)
        if options:
            table = apply_mapping(context["table"], options.mapping)
            if options.records:
                context |= _of_records(upload.study, table, options.records)
            else:
                context |= _of_cases(actor, upload.study, table)
            context["previewed"] = digest(options)
    except InputError as error:
        context["problems"] = error.problems
    return render(request, "imports/preview.html", context)


def _choices(request: HttpRequest, upload: Upload, context: Context) -> ImportOptions | None:
    """Fills `context` step by step, so that a refusal leaves the forms that can mend it."""
    study, sent = upload.study, posted(request)
    encoding = context["encoding"] = EncodingForm(sent)
    written = context["table"] = importing.table_as_written(upload, encoding.chosen())
    form = context["form"] = MappingForm(sent, written, importing.columns_for(upload), study)
    mapping = form.mapping(encoding.chosen())
    if upload.purpose == Purpose.CASES:
        return ImportOptions(mapping=mapping)
    at_first = {"judge": PurePath(upload.name).stem, "on_own_cases": "on"}
    more = context["records_form"] = RecordsForm(sent or at_first, study)
    return ImportOptions(mapping=mapping, records=more.options()) if more.is_valid() else None


def _of_cases(actor: Member, study: Study, table: Table) -> Context:
    rows = read_cases(table, study.kind)
    changes = changes_from(actor=actor, study=study, rows=rows)
    return {
        "answer": f"The file holds {importing.in_words(changes)}.",
        "without_verdicts": not any(row.expected for row in rows),
        "replaced": [case.key for case in changes.retired_cases],
        "cases": [row for row in rows if row.split != Split.HELD_OUT][:SHOWN_CASES],
    }


def _of_records(study: Study, table: Table, options: RecordOptions) -> Context:
    """Counts, and no verdict: a sight of those is on the record only once they are imported."""
    records = records_for(study, table, options)
    cues = Counter(records.items["cue"])
    cases = cues.pop(ORIGINAL)
    matched = len(matching_cases(study, records)) if options.on_own_cases else 0
    calls = plural(len(records.calls), "call")
    return {
        "answer": f"The file holds {calls} on {plural(cases, 'case')}.",
        "outcomes": Counter(records.calls["outcome"]).most_common(),
        "cues": cues.most_common(),
        "matched": matched,
        "textless": cases - matched,
    }


def _import(
    request: HttpRequest, actor: Member, upload: Upload, options: ImportOptions
) -> HttpResponse:
    if len(upload.data) >= importing.LONG_FROM_BYTES:
        return redirect(importing.start_import(actor=actor, upload=upload, options=options))
    imported = importing.import_upload(actor=actor, upload=upload, options=options)
    messages.success(request, imported.message)
    return redirect(imported.url)
