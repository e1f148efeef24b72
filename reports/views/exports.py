"""A study's tables as files, and the links from which spreadsheets refresh them."""

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from adjudication.models import Ability, Feed, Member, Run, RunState, Study, TableName
from adjudication.people.tokens import managed_by
from adjudication.views.forms import errors_onto, posted
from adjudication.views.people.tokens import lifetime_field
from adjudication.views.runs.pages import RUNS
from adjudication.views.scoping import scoped
from adjudication.vocabulary import Split
from reports.exports.export import Export
from reports.exports.tables import OF_RUN, OF_STUDY, create_feed, export_table

HOLDS = {
    TableName.CASES: "Each case and variant, in the columns that an import reads.",
    TableName.DECISIONS: "Who decided each pair, when and why.",
    TableName.CALLS: "Each call with its outcome and verdict, in the columns that an audit reads.",
    TableName.TRANSITIONS: "Each changed verdict, with its severity and rationale.",
    TableName.CUES: "The report's counts, intervals and ledger for each cue.",
}
KINDS = {"csv": "CSV", "xlsx": "Excel", "jsonl": "JSON Lines"}


class FeedForm(forms.Form):
    table = forms.ChoiceField()
    days = lifetime_field()


@never_cache
@scoped(Study, Ability.READ_RESULTS)
def study_tables(request: HttpRequest, actor: Member, study: Study) -> HttpResponse:
    runs = RUNS.filter(protocol__study=study, state=RunState.COMPLETE).order_by("-pk")
    return _tables(request, actor, study, None, runs=runs)


@never_cache
@scoped(RUNS, Ability.READ_RESULTS)
def run_tables(request: HttpRequest, actor: Member, run: Run) -> HttpResponse:
    return _tables(request, actor, run.protocol.study, run)


def _tables(
    request: HttpRequest, actor: Member, study: Study, run: Run | None, **more: object
) -> HttpResponse:
    tables = list(map(TableName, OF_RUN if run else OF_STUDY))
    form, link = FeedForm(posted(request)), ""
    form.fields["table"].choices = [(table.value, table.label) for table in tables]  # type: ignore[attr-defined]
    if form.is_valid():
        with errors_onto(form):
            secret = create_feed(actor=actor, subject=run or study, **form.cleaned_data)
            link = request.build_absolute_uri(reverse("feed", args=[secret, "csv"]))
    texts = run.protocol.items if run else study.cases.filter(current=True)
    context = {
        "study": study,
        "run": run,
        "tables": [(table, HOLDS[table]) for table in tables],
        "kinds": KINDS,
        "has_held_out": texts.filter(split=Split.HELD_OUT).exists(),
        "form": form,
        "link": link,
        "feeds": managed_by(actor, Feed).filter(study=study, run=run).select_related("member"),
    }
    return render(request, "exports/tables.html", context | more)


def _download(
    request: HttpRequest, actor: Member, subject: Study | Run, table: str, kind: str
) -> HttpResponseBase:
    export = Export(actor=actor, held_out=request.GET.get("held_out") == "true")
    return export_table(export, subject, table, kind)


study_download = require_GET(scoped(Study)(_download))
run_download = require_GET(scoped(RUNS)(_download))
