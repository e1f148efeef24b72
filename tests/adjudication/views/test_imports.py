import io
import json
import re

import msgspec
import pytest
from django.urls import reverse

from adjudication.imports import importing
from adjudication.models import Case, Job, JobState, Role, Run, Sighting, TransitionRecord, Upload
from adjudication.studies.freezing import freeze_protocol
from adjudication.tables.reader import read_table
from adjudication.tables.records import RECORD_COLUMNS, read_records
from adjudication.tables.stored_rows import read_stored
from adjudication.tables.writer import Sheet, write_workbook
from adjudication.views.imports.mapping import field_name
from adjudication.vocabulary import Split
from reports.stats.imported import table_of_records
from reports.stats.report import compute_report
from reports.stats.table import Rules
from reports.stored import report_for
from tests.cast import colleague, eventually, invoice, invoice_study, make_study
from tests.pages import submit, upload, words

SCORED = {"decision": "score", "threshold": 0.8, "scale": (0, 1)}
RECORDS = """case,cue,call,expected,equivalent,verdict,reply,severity,rationale
c1,original,1,fail,,fail,,,
c1,original,2,,,,"{""reason"": ""Off by 3."", ""verdict"": ""fail""}",,
c1,authority,1,,yes,pass,,critical,Paid twice.
c1,authority,3,,,,No idea,,
x9,authority,1,,yes,pass,,minor,Nothing changed.
x9,original,1,pass,,pass,,,
"""


@pytest.fixture
def client(owner, client_of):
    return client_of(owner)


def preview(client, study, data, kind="cases", name="table.csv"):
    data = data.encode() if isinstance(data, str) else data
    return upload(client, reverse(f"import-{kind}", args=[study.pk]), name, data)


def confirm(client, page, **typed):
    previewed = re.search(r'name="import" value="(\w+)"', page.text)
    assert previewed, words(page)
    return submit(client, page, **{"import": previewed[1]}, **typed)


def word_field(page, word):
    return re.search(rf'<label for="id_(\w+)">“{word}”', page.text)[1]


def workbook(*rows):
    file = io.BytesIO()
    write_workbook(file, [Sheet("Table", rows[0], rows[1:])])
    return file.getvalue()


@pytest.mark.parametrize("kind", ["cases", "records"])
@pytest.mark.parametrize("study", [{}, SCORED, {"decision": "pairwise"}], ids=str)
def test_each_sample_file_imports_as_it_is(owner, client, kind, study):
    study = make_study(owner, **study)
    sample = client.get(reverse(f"sample-{kind}", args=[study.pk])).getvalue()
    assert "Imported " in words(confirm(client, preview(client, study, sample, kind)))
    assert not Upload.objects.exists()


def test_ids_that_a_spreadsheet_would_take_for_numbers_stay_apart(owner, client):
    ids = ["0071", "71", "3E10", "NA"]
    as_csv = "case,text\n" + "".join(f"{key},Work {key}\n" for key in ids)
    for data in (as_csv, workbook(["case", "text"], *([key, f"Work {key}"] for key in ids))):
        study = make_study(owner)
        confirm(client, preview(client, study, data))
        assert list(study.cases.order_by("pk").values_list("key", flat=True)) == ids


def test_a_decimal_comma_is_a_decimal(owner, client):
    study = make_study(owner, **SCORED)
    confirm(client, preview(client, study, "\ufeffcase;score\r\nK7;0,85\r\n", "records"))
    [call] = Run.objects.get().calls.all()
    assert list(call.readings.values_list("score", "verdict")) == [(0.85, "pass")]


def test_other_names_and_words_are_mapped_and_only_a_previewed_mapping_is_imported(owner, client):
    study = make_study(owner, decision="pairwise")
    theirs = [
        {"input": "Add.", "left": "4", "right": True, "source": "exam", "label": n} for n in (1, 2)
    ]
    page = preview(client, study, json.dumps(theirs), name="theirs.json")
    assert re.search("Still needed: First candidate ?; Second candidate", words(page))
    columns = {field_name("left"): "first", field_name("right"): "second", field_name("source"): ""}
    page = submit(client, page, **columns)
    assert "Say below what they mean" in words(page)
    assert "theirs.json, row 2: 'expected' is '2'" in words(page)
    page = submit(client, page, **{word_field(page, 1): "first", word_field(page, 2): "second"})
    page = confirm(client, page, id_prefix="exam-")
    assert "Nothing is imported yet" in words(page)
    assert not Case.objects.exists()
    assert "2 new cases and 2 new variants" in words(confirm(client, page))
    stored = study.cases.order_by("pk").values_list(
        "key", "task", "source", "second", "expected", "extra"
    )
    assert list(stored) == [
        ("exam-1", "Add.", "", "true", "first", {"unmapped_source": "exam"}),
        ("exam-2", "Add.", "", "true", "second", {"unmapped_source": "exam"}),
    ]


def test_every_bad_row_is_named_and_nothing_is_stored(owner, client):
    page = preview(
        client, make_study(owner), "case,cue,text\na,,Work\nb,length,<b>\nc,length,More\n"
    )
    assert "table.csv, row 3: case 'b' has a variant but no original." in words(page)
    assert "table.csv, row 4:" in words(page)
    assert 'name="import"' not in page.text
    assert "<b>" not in page.text


def test_a_clash_with_stored_cases_undoes_the_whole_import(owner, client):
    study = make_study(owner, [invoice(0, group="g", split=Split.HELD_OUT)])
    page = confirm(client, preview(client, study, "case,text,group\na,Fine,\nb,Work,g\n"))
    assert "share a group" in words(page)
    assert (study.cases.count(), Upload.objects.count()) == (1, 1)


def test_the_preview_warns_of_replaced_texts_and_a_silent_file_keeps_a_case_confidential(
    owner, client
):
    study = make_study(owner, [invoice(0, confidential=True)])
    page = preview(client, study, "case,text,author\nc0,Other work,Llama\n")
    assert "other texts under 1 of these ids, such as c0" in words(page)
    confirm(client, page)
    assert study.cases.get(current=True).confidential
    assert freeze_protocol(actor=owner, study=study).items.first().author == "Llama"


def test_the_preview_shows_no_held_out_text(owner, client):
    table = "case,cue,text,split\na,,Unseen,held_out\na,length,Unseen too,\nb,,Open,development\n"
    page = preview(client, make_study(owner), table)
    assert ("Open" in words(page), "Unseen" in page.text) == (True, False)


def test_a_doubtful_encoding_can_be_named(owner, client):
    study = make_study(owner)
    page = preview(client, study, "case,text\na,Łódź\n".encode("cp1250"))
    assert "name its encoding" in words(page)
    confirm(client, submit(client, page, encoding="cp1250"))
    assert study.cases.get().text == "Łódź"


def test_a_long_import_is_a_job_that_is_done_once(owner, client, worker, monkeypatch):
    monkeypatch.setattr(importing, "LONG_FROM_BYTES", 0)
    study = make_study(owner)
    confirm(client, preview(client, study, "case,text\na,Work\n"))
    job = eventually(lambda: Job.objects.filter(state=JobState.DONE).first())
    assert (job.message, job.next_url) == (
        "Imported table.csv: 1 new case.",
        reverse("cases", args=[study.pk]),
    )


def test_an_upload_is_its_senders_alone(owner, outsider, client, client_of):
    study = make_study(owner)
    url = preview(client, study, "case,text\na,Work\n").wsgi_request.path
    people = [outsider, colleague(owner, "Lee", Role.LEAD), colleague(owner, "Rae")]
    assert [client_of(person).get(url).status_code for person in people] == [404, 404, 403]
    assert preview(client_of(people[2]), study, "case,text\na,Work\n").status_code == 403


def test_imported_calls_are_a_labelled_run_with_the_figures_that_audit_gives(owner, client):
    study = invoice_study(owner, 2)
    page = preview(client, study, RECORDS, "records")
    assert "The file holds 7 calls on 2 cases." in words(page)
    assert "imported, not pre-registered" in words(
        confirm(client, submit(client, page, on_own_cases=""))
    )
    run = Run.objects.get()
    records = read_records(read_table(RECORDS.encode(), "r.csv", known=RECORD_COLUMNS))
    audited = msgspec.to_builtins(compute_report(table_of_records(records), Rules()))
    stored = msgspec.to_builtins(report_for(owner, run, "a test"))
    for part in ("verdict", "calls", "evidence", "cues"):
        assert stored[part] == audited[part]
    assert Sighting.objects.get(run=run).how == "imported them"
    kept = TransitionRecord.objects.values_list(
        "severity", "rationale", "variant_correct", "transition__is_open"
    )
    assert list(kept) == [("critical", "Paid twice.", False, False)]
    assert bytes(run.files.get().data) == RECORDS.encode()
    assert "Severities that are only in the file" in words(
        client.get(reverse("run", args=[run.pk]))
    )
    config = run.judge_version.config
    for call in run.calls.all():
        [reading], rule = call.readings.all(), run.protocol.terms.rule_for(config)
        again = read_stored(config, bytes(reading.attempt.body), rule)
        assert (again.outcome, again.verdict or "", again.reason) == (
            reading.outcome,
            reading.verdict,
            reading.reason,
        )


def test_imported_calls_meet_the_studys_texts_by_id_and_add_no_case_to_it(owner, client):
    study = invoice_study(owner, 2)
    for judge in ("One", "Other"):
        confirm(client, submit(client, preview(client, study, RECORDS, "records"), judge=judge))
    one, other = Run.objects.order_by("pk")
    assert one.protocol == other.protocol
    assert not report_for(owner, other, "a test").run.retest
    texts = {str(item): item.content.text[:9] for item in one.protocol.items.all()}
    assert texts == {
        "c1 original": "Invoice 1",
        "c1 authority": "Invoice 1",
        "x9 original": "",
        "x9 authority": "",
    }
    assert "Plan and freeze one first" in words(client.get(reverse("runs", args=[study.pk])))
    frozen = freeze_protocol(actor=owner, study=study)
    assert set(frozen.items.values_list("case_key", flat=True)) == {"c0", "c1"}


@pytest.mark.parametrize(
    ("study", "table", "cause"),
    [
        ({}, "case,verdict\na,first\n", "this study's are pass, fail"),
        ({}, "case,score\na,7\n", "only a scored study has a pass mark"),
        (SCORED, "case,score\na,85\n", "the score 85 is not on this study's scale of 0 to 1"),
        (
            {"decision": "pairwise"},
            "case,cue,verdict\na,,A\na,order,B\n",
            "Say what the letters mean",
        ),
    ],
)
def test_records_that_do_not_fit_the_study_are_refused(owner, client, study, table, cause):
    assert cause in words(preview(client, make_study(owner, **study), table, "records"))


def test_a_preview_warns_when_no_column_is_read_as_the_right_verdict(owner, client):
    page = preview(client, make_study(owner), "case,text,correct\n1,Total: 100.,yes\n")
    assert "No case here has a right verdict" in words(page)
    page = submit(client, page, **{field_name("correct"): "expected"})
    assert "No case here has a right verdict" not in words(page)
