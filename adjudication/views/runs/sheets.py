"""The vendor's spreadsheet: workbooks out, answers back."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from adjudication.canonical import digest
from adjudication.errors import InputError
from adjudication.imports.uploads import hold, use_up
from adjudication.models import Ability, Member, Purpose, Reach, Resubmission, Run, RunFile, Upload
from adjudication.review.sightings import require_unhidden, saw_held_out, saw_verdicts
from adjudication.sheets.issuing import export_workbook, files_behind, wave_sizes
from adjudication.sheets.notes import cover_of
from adjudication.sheets.previews import (
    MAX_WORDS,
    Returned,
    examine,
    rule_of,
    unknown_words,
    waves_by_code,
)
from adjudication.sheets.returns import close_without_the_rest, take_back
from adjudication.tables.returned_workbook import (
    AnswerSheet,
    answer_sheets,
    read_cover,
    read_returned,
)
from adjudication.tables.vendor_workbook import COVER, answer_column
from adjudication.tables.writer import MEDIA_TYPES
from adjudication.views.downloads import attachment
from adjudication.views.forms import posted
from adjudication.views.imports.forms import EncodingForm, FileForm
from adjudication.views.imports.mapping import ChoosingForm, field_name
from adjudication.views.scoping import scoped
from adjudication.vocabulary import ORIGINAL, DecisionKind, Split

SHEET_RUNS = Run.objects.filter(
    judge_version__judge__provenance="vendor_reported", resubmission=None
)


def files_context(run: Run) -> dict[str, Any]:
    """What the page of a run shows if its verdicts come in files."""
    resubmission = Resubmission.objects.filter(run=run).first()
    files = files_behind(run) if resubmission else run.files.order_by("wave", "version")
    listed = list(files.defer("data", "rows_json").select_related("author"))
    back = {file.wave for file in listed}
    cases = run.protocol.items.filter(cue=ORIGINAL)
    return {
        "waves": [(wave, size, wave in back) for wave, size in wave_sizes(run).items()],
        "files": [(file, cover_of(file)) for file in listed],
        "first_run": resubmission and resubmission.of,
        "retests": [each.run for each in run.resubmissions.select_related("run").order_by("pk")],
        "held_out": cases.filter(split=Split.HELD_OUT).count(),
        "confidential": cases.filter(case__confidential=True).count(),
        "file_form": FileForm(),
    }


@scoped(SHEET_RUNS, Ability.LEAD)
def workbook(request: HttpRequest, actor: Member, run: Run, wave: int) -> FileResponse:
    data = export_workbook(actor=actor, run=run, wave=wave)
    judge = run.judge_version.judge
    name = f"cases-for-{slugify(judge.vendor or judge.name)[:50]}-{run.pk}-{wave}.xlsx"
    return attachment(data, name, MEDIA_TYPES["xlsx"])


@require_POST
@scoped(SHEET_RUNS, Ability.LEAD)
def hand_in(request: HttpRequest, actor: Member, run: Run) -> HttpResponse:
    form = FileForm(request.POST, request.FILES)
    if not form.is_valid():
        raise InputError(*map(str, form.errors["file"]))
    file = form.name_and_data()
    held = hold(actor=actor, study=run.protocol.study, run=run, purpose=Purpose.ANSWERS, **file)
    return redirect("returned-sheet", held.pk)


@scoped(Upload.objects.select_related("study", "run"), Ability.LEAD)
def preview(request: HttpRequest, actor: Member, upload: Upload) -> HttpResponse:
    run = upload.run
    if run is None or upload.sender_id != actor.pk:
        raise Http404
    encoding, form = EncodingForm(posted(request)), ChoosingForm(posted(request))
    context: dict[str, Any] = {"study": upload.study, "run": run, "upload": upload, "form": form}
    try:
        context["encoding"] = encoding
        tables = read_returned(bytes(upload.data), upload.name, encoding.chosen())
        context["encoding"] = encoding if any(table.code_page for table in tables) else None
        sheets = _choose_columns(form, run, answer_sheets(tables, waves_by_code(run), rule_of(run)))
        meanings = _choose_meanings(form, run, sheets)
        context["unknown_words"] = [word for word, meaning in meanings.items() if not meaning]
        returned = examine(run, sheets, read_cover(tables), meanings)
        previewed = digest([form.data, encoding.chosen(), [wave.again for wave in returned.waves]])
        if request.POST.get("commit") == previewed:
            return _commit(request, actor, upload, run, returned)
        cover = [(label, returned.cover.get(key)) for key, label in COVER.items()]
        context |= {"returned": returned, "previewed": previewed, "cover": cover}
    except InputError as error:
        context["problems"] = error.problems
    return render(request, "sheets/preview.html", context)


@require_POST
@scoped(SHEET_RUNS, Ability.LEAD)
def close(request: HttpRequest, actor: Member, run: Run) -> HttpResponse:
    close_without_the_rest(actor=actor, run=run)
    return redirect("run", run.pk)


@scoped(RunFile, Ability.LEAD)
def kept_file(request: HttpRequest, actor: Member, file: RunFile) -> FileResponse:
    run = file.run
    require_unhidden(actor, run)
    saw_verdicts(actor, run, "the file that they came in")
    how = "downloaded a file with their verdicts"
    saw_held_out(actor, run.protocol.study, how, reach=Reach.MEMBER, run=run)
    return attachment(bytes(file.data), file.name, "application/octet-stream")


def _choose_columns(form: ChoosingForm, run: Run, sheets: list[AnswerSheet]) -> list[AnswerSheet]:
    if not sheets:
        raise InputError(
            f"None of the ids that went out for {run} is in this file. Is it another run's?"
        )
    answers = answer_column(run.protocol.terms.decision)
    chosen = []
    for number, sheet in enumerate(sheets, 1):
        columns = [("", "None"), *((name, name) for name in sheet.other_columns)]
        where = f", on sheet {number} with ids" if len(sheets) > 1 else ""
        answer = form.offer(
            f"answers{number}", f"The column of {answers}s{where}", columns, sheet.answer_column
        )
        reason = form.offer(
            f"reasons{number}", f"The column of reasons{where}", columns, sheet.reason_column
        )
        chosen.append(replace(sheet, answer_column=answer, reason_column=reason))
    return chosen


def _choose_meanings(form: ChoosingForm, run: Run, sheets: list[AnswerSheet]) -> dict[str, str]:
    decision = run.protocol.terms.decision
    if decision is DecisionKind.SCORE:
        return {}
    choices = [
        ("", "no verdict"),
        *((verdict.value, verdict.value) for verdict in decision.verdicts),
    ]
    return {
        word: form.offer(field_name(word), f"“{word[:60]}” means", choices)
        for word in unknown_words(run, sheets)[:MAX_WORDS]
    }


def _commit(
    request: HttpRequest, actor: Member, upload: Upload, run: Run, returned: Returned
) -> HttpResponse:
    with transaction.atomic():
        use_up(upload)
        into = take_back(
            actor=actor, run=run, returned=returned, name=upload.name, data=bytes(upload.data)
        )
    retest = f" The resubmission is {into}, a retest." if into != run else ""
    messages.success(request, f"Took in {upload.name}.{retest}")
    return redirect("run", run.pk)
