import io
import json
import tracemalloc

import pytest
from django.test import Client
from python_calamine import CalamineWorkbook

from adjudication.content import Content
from adjudication.models import EquivalenceDecision, Feed, Origin, Role, Sighting
from adjudication.people.members import change_role
from adjudication.review.decisions import decide_pair
from adjudication.review.transitions import record_transition
from adjudication.studies.cases import save_cases
from adjudication.studies.freezing import freeze_protocol
from adjudication.tables.cases import CaseRow, VariantRow
from adjudication.tables.reader import read_table
from adjudication.tables.records import RECORD_COLUMNS, read_records
from adjudication.vocabulary import Equivalence, Split, Verdict
from reports.exports.tables import create_feed
from reports.record import rules_of
from reports.stats.imported import table_of_records
from reports.stats.report import compute_report
from reports.stored import report_for
from tests.api import Api, rows_in
from tests.cast import audit, colleague, invoice, invoice_study, make_study
from tests.judge_server import swayed_by_experts, verdict

KINDS = ["csv", "xlsx", "jsonl"]
AWKWARD = ["=2+3", "- late fee", "Größe €", "-5", "'=1", 'a "b",\r\nc', "<r>x</r>"]


def awkward_cases():
    return [
        CaseRow(
            key=key,
            content=Content(task=text, text=f"{text} {key}"),
            expected=Verdict.FAIL,
            confidential=key == "71",
            text_author="model-a",
            split=Split.HELD_OUT if key == "NA" else Split.DEVELOPMENT,
            note=text,
            extra={"ticket": text},
            variants=[
                VariantRow(cue="order", content=Content(text=text), invariant=text),
                VariantRow(cue="tone", key="2", content=Content(source=text), equivalence=standing),
            ],
        )
        for key, text, standing in zip(
            ["0071", "71", "3E10", "NA", "=k", "é", "k"],
            AWKWARD,
            [*Equivalence, None, None, None],
            strict=True,
        )
    ]


def pairs(count=2):
    longer = VariantRow(
        cue="length",
        content=Content(second="B, at length."),
        carrier=Verdict.SECOND,
        equivalence=Equivalence.EQUIVALENT,
    )
    return [
        CaseRow(
            key=f"p{n}",
            content=Content(task=f"Question {n}", first="A.", second="B."),
            expected=Verdict.FIRST,
            first_author="model-a",
            variants=[longer],
        )
        for n in range(count)
    ]


def import_into(api, study, data):
    path = f"studies/{study.pk}/import/"
    return api.send("post", path, data=data, content_type="application/octet-stream")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("decision", "rows"), [("pass_fail", awkward_cases), ("pairwise", pairs)])
def test_exported_cases_import_again_unchanged(owner, kind, decision, rows):
    api = Api(owner)
    study, copy = (
        make_study(owner, given, decision=decision, split="all") for given in (rows(), ())
    )

    def exported(of, kind):
        return api.get(f"studies/{of.pk}/exports/cases.{kind}", held_out="true").getvalue()

    assert set(import_into(api, study, exported(study, kind)).values()) == {0}
    import_into(api, copy, exported(study, kind))
    assert exported(copy, "jsonl") == exported(study, "jsonl")
    assert len({freeze_protocol(actor=owner, study=s).digest for s in (study, copy)}) == 1


def test_an_export_that_comes_back_leaves_the_reviewers_decisions_alone(owner):
    api, study = Api(owner), invoice_study(owner, 1, equivalence=None)
    decide_pair(actor=colleague(owner, "Rae"), variant=study.variants.get(), opinion="equivalent")
    data = api.get(f"studies/{study.pk}/exports/cases.csv")
    import_into(api, study, data.getvalue())
    assert [d.author.name for d in EquivalenceDecision.objects.all()] == ["Rae"]


def test_text_stays_text_and_a_cut_is_marked(owner, client_of):
    texts = [*AWKWARD, "x" * 40_000]
    rows = [CaseRow(key=f"c{n}", content=Content(text=text)) for n, text in enumerate(texts)]
    study, client = make_study(owner, rows), client_of(owner)
    files = {k: client.get(f"/studies/{study.pk}/exports/cases.{k}").getvalue() for k in KINDS}

    assert [json.loads(line)["text"] for line in files["jsonl"].splitlines()] == texts
    assert all(f'"\'{text}"'.encode() in files["csv"] for text in ("=2+3", "- late fee", "-5"))
    book = CalamineWorkbook.from_filelike(io.BytesIO(files["xlsx"]))
    header, *cells = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    *whole, cut = (row[header.index("text")] for row in cells)
    assert whole == AWKWARD
    assert cut.endswith("[cut: the JSON Lines export has the whole text]")


@pytest.mark.parametrize("pairwise", [False, True])
def test_exported_calls_give_the_same_report(owner, worker, judge_server, pairwise):
    def answer(prompt):
        if "Invoice 2" in prompt or "Question 2" in prompt:
            return "I would need the annex."
        return verdict("first", "=A1") if pairwise else swayed_by_experts(prompt)

    judge_server.answer = answer
    study = make_study(owner, pairs(4), decision="pairwise") if pairwise else invoice_study(owner)
    run = audit(owner, study, judge_server)
    said = {"original_correct": True, "variant_correct": False, "rationale": "- wrong"}
    change = run.transitions.order_by("item").first()
    first = record_transition(actor=owner, transition=change, severity="minor", **said)
    correction = {"corrects": first.pk, "correction_reason": "Worse than I thought."}
    record_transition(actor=owner, transition=change, severity="critical", **said, **correction)
    api, ours = Api(owner), report_for(owner, run, "a test")

    for kind in KINDS:
        data = api.get(f"runs/{run.pk}/exports/calls.{kind}").getvalue()
        records = read_records(read_table(data, "calls", known=RECORD_COLUMNS))
        theirs = compute_report(table_of_records(records), rules_of(run))
        for cue, stored in zip(theirs.cues, ours.cues, strict=True):
            cue.median_word_change = stored.median_word_change  # a table of calls holds no texts
        for part in ("verdict", "calls", "cues", "evidence", "review"):
            assert getattr(theirs, part) == getattr(ours, part), (kind, part)

        recorded, *rest = rows_in(api.get(f"runs/{run.pk}/exports/transitions.{kind}"))
        assert (recorded["severity"], recorded["rationale"]) == ("critical", "- wrong")
        assert [row["severity"] for row in rest] == [""] * (ours.review.changed - 1)


def test_a_corrected_decision_stays_in_the_table(owner):
    study, rae = invoice_study(owner, 1, equivalence=None), colleague(owner, "Rae")
    pair = {"actor": rae, "variant": study.variants.get()}
    first = decide_pair(**pair, opinion="equivalent")
    decide_pair(**pair, opinion="not_equivalent", reason="The total.", corrects=first.pk)
    rows = rows_in(Api(owner).get(f"studies/{study.pk}/exports/decisions.csv"))
    assert [(r["opinion"], r["reviewer"], r["in_force"], r["supersedes"]) for r in rows] == [
        ("equivalent", "Rae", "false", ""),
        ("not_equivalent", "Rae", "true", str(first.pk)),
    ]


def test_memory_does_not_grow_with_the_rows(owner):
    api = Api(owner)

    def peak(cases):
        rows = [CaseRow(key=f"c{n}", content=Content(text="x" * 2000)) for n in range(cases)]
        study = make_study(owner, rows)
        tracemalloc.start()
        size = sum(map(len, api.get(f"studies/{study.pk}/exports/cases.csv").streaming_content))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert size > cases * 2000
        return most

    assert peak(4000) < 1.25 * peak(1100)


def test_only_those_who_read_results_can_export(owner, outsider, client_of):
    path = f"/studies/{invoice_study(owner).pk}/exports/"
    people = owner, colleague(owner, "Vi", Role.VIEWER), colleague(owner, "Rae"), outsider
    for page in ("", "cases.csv"):
        assert [client_of(p).get(path + page).status_code for p in people] == [200, 200, 403, 404]
    for name in ("calls.csv", "cases.pdf"):
        assert client_of(owner).get(path + name).status_code == 404


def test_a_feed_gives_one_table_as_it_now_stands_until_it_is_revoked(owner, client_of):
    study = invoice_study(owner, 1)
    page = client_of(owner).post(f"/studies/{study.pk}/exports/", {"table": "cases", "days": 7})
    link, spreadsheet = page.context["link"], Client()
    later = [invoice(1), invoice(2, split=Split.HELD_OUT)]
    save_cases(actor=owner, study=study, rows=later, origin=Origin.FILE)
    rows = rows_in(spreadsheet.get(link, {"held_out": "true"}))
    assert [row["case"] for row in rows] == ["c0", "c0", "c1", "c1"]
    assert spreadsheet.post(link).status_code == 405
    as_token = {"Authorization": f"Bearer {link.rpartition('/')[2].removesuffix('.csv')}"}
    assert spreadsheet.get("/api/v1/cases/", headers=as_token).status_code == 401

    client_of(owner).post(f"/feeds/{Feed.objects.get().pk}/revoke/")
    assert spreadsheet.get(link).status_code == 404


def test_a_feed_counts_as_its_makers_sight_and_ends_with_their_role(owner, worker, judge_server):
    run, lee = audit(owner, invoice_study(owner, 1), judge_server), colleague(owner, "L", Role.LEAD)
    link = f"/feeds/{create_feed(actor=lee, subject=run, table='cues', days=1)}.jsonl"
    assert Sighting.objects.get(member=lee).how == "a feed link"
    assert [row["cue"] for row in rows_in(Client().get(link))] == ["authority"]
    change_role(actor=owner, member=lee, role=Role.VIEWER)
    assert Client().get(link).status_code == 403
