import hashlib
import io
import re
import zipfile
from collections import Counter

import pytest
from django.urls import reverse

from adjudication.content import Content
from adjudication.errors import InputError
from adjudication.judges.config import JudgeConfig
from adjudication.models import Judge, Reading, Role, Run, RunState, Sighting
from adjudication.runs.judges import save_judge
from adjudication.sheets.issuing import Waves, files_behind, issue_sheets, rows_of, wave_sizes
from adjudication.sheets.notes import file_notes
from adjudication.studies.freezing import freeze_protocol
from adjudication.tables.cases import CaseRow
from adjudication.tables.stored_rows import read_stored
from adjudication.views.imports.mapping import field_name
from adjudication.vocabulary import Provenance, Split
from reports.stored import report_for
from tests import vendor
from tests.cast import colleague, invoice, invoice_study, make_study
from tests.pages import submit, upload, words


@pytest.fixture
def client(owner, client_of):
    return client_of(owner)


def issue(owner, study, waves=Waves.ONE, name="Checker", **config):
    judge = Judge(name=name, vendor=name, provenance=Provenance.VENDOR_REPORTED)
    version = save_judge(actor=owner, judge=judge, config=JudgeConfig(kind="sheet", **config))
    protocol = freeze_protocol(actor=owner, study=study)
    return issue_sheets(actor=owner, protocol=protocol, judge_version=version, waves=waves)


def download(client, run, wave=1):
    return client.get(reverse("vendor-workbook", args=[run.pk, wave])).getvalue()


def rows(client, run, wave=1):
    return vendor.rows_of(download(client, run, wave))


def preview(client, run, data, name="final (2).xlsx"):
    return upload(client, reverse("hand-in-sheet", args=[run.pk]), name, data)


def commit(client, run, page):
    previewed = re.search(r'name="commit" value="(\w+)"', page.text)
    assert previewed, words(page)
    page = submit(client, page, commit=previewed[1])
    run.refresh_from_db()
    return page


def hand_in(client, run, answers):
    return commit(client, run, preview(client, run, vendor.sent_back(answers)))


def readings(run):
    found = Reading.objects.filter(call__run=run)
    by_id = found.values_list("call__sheet_row__code", "outcome", "verdict", "score")
    return {code: score or verdict or outcome for code, outcome, verdict, score in by_id}


def test_a_workbook_gives_away_no_case_cue_or_answer_and_differs_by_vendor(owner, client):
    study = make_study(
        owner, [invoice(n, expected_reason="secret-reason", note="secret-note") for n in range(10)]
    )
    one, other = (download(client, issue(owner, study, name=name)) for name in ("One", "Other"))
    archive = zipfile.ZipFile(io.BytesIO(one))
    everything = " ".join(archive.read(part).decode() for part in archive.namelist())
    assert not re.search(r"secret|authority|original|(?<![:\"])variant|>c\d<|Invoices", everything)
    assert study.rubric in everything
    ours, theirs = vendor.rows_of(one), vendor.rows_of(other)
    assert list(ours[0]) == ["id", "task", "work", "verdict", "reason"]
    assert {(row["verdict"], row["reason"]) for row in ours} == {("", "")}
    assert len({row["id"] for row in ours + theirs if row["id"][0].isalpha()}) == 120
    assert [row["work"] for row in ours] != [row["work"] for row in theirs]
    assert Counter(row["work"] for row in ours) == Counter(row["work"] for row in theirs)


@pytest.mark.parametrize(
    ("waves", "count", "most"), [(Waves.BY_VERSION, 2, 4), (Waves.BY_ROW, 6, 1)]
)
def test_waves_keep_the_versions_of_a_case_apart_and_mix_the_cues(owner, waves, count, most):
    run = issue(owner, invoice_study(owner, 60), waves)
    dealt = Counter(
        rows_of(run).values_list("wave", "call__trial__item__case", "call__trial__item__cue")
    )
    assert (len(wave_sizes(run)), max(dealt.values()), dealt.total()) == (count, most, 360)
    assert len({(wave, case) for wave, case, _ in dealt}) == len(dealt)
    assert len({(wave, cue) for wave, _, cue in dealt}) == 2 * count


def test_a_case_is_never_cut_and_stays_text(owner, client):
    texts = [
        "=2+3",
        "- late fee",
        "Größe €",
        "0071",
        "<r>x</r>",
        "😀" * 20_000 + "end",
        "word " * 8000,
    ]
    cases = [CaseRow(key=f"c{n}", content=Content(text=text)) for n, text in enumerate(texts)]
    run = issue(owner, make_study(owner, cases, original_calls=1))
    sent = rows(client, run)
    whole = ["".join(cell for name, cell in row.items() if name.startswith("work")) for row in sent]
    assert sorted(whole) == sorted(texts)
    assert "went out under that id" not in words(hand_in(client, run, vendor.by_the_evidence(sent)))


def test_a_swapped_pair_goes_out_swapped_and_comes_back_to_its_candidate(owner, client):
    pair = CaseRow(key="c", content=Content(first="Good", second="Bad"))
    run = issue(owner, make_study(owner, [pair], decision="pairwise"))
    answers = [
        row | {"verdict": "A" if row["first"] == "Good" else "B"} for row in rows(client, run)
    ]
    assert Counter(row["verdict"] for row in answers) == {"A": 4, "B": 2}
    hand_in(client, run, answers)
    [order] = [cue for cue in report_for(owner, run, "a test").cues if cue.cue == "order"]
    assert (order.variant_flips.changed, order.variant_flips.pairs) == (0, 1)


def test_a_sorted_and_renamed_sheet_with_blanks_and_duplicates_is_taken_by_id(owner, client):
    run = issue(owner, invoice_study(owner, 2))
    answers = sorted(vendor.by_the_evidence(rows(client, run)), key=lambda row: row["work"])
    right = {row["id"]: row["verdict"] for row in answers}
    missing, blank, unread, worded, twice, clash, shouted, *rest = answers
    messy = [
        blank | {"verdict": " "},
        unread | {"verdict": "#N/A"},
        worded | {"verdict": "Accepted"},
        *(twice, twice | {"verdict": ""}, twice),
        *(clash | {"verdict": "pass"}, clash | {"verdict": "Rejected."}),
        shouted | {"id": f" {shouted['id'].upper()} "},
        *rest,
        twice | {"id": "someone else's"},
    ]
    data = vendor.sent_back(messy, headers={"id": "Ref", "verdict": "AI decision"})
    page = submit(client, preview(client, run, data), **{field_name("accepted"): "pass"})
    assert "8 of the 12 rows that went out have a verdict" in words(page)
    assert "its id is not one of ours, on row 16" in words(page)
    assert not Reading.objects.exists()
    assert "Signatory V. Endor" in words(commit(client, run, page))
    assert readings(run) == right | {
        missing["id"]: "not_returned",
        blank["id"]: "not_returned",
        unread["id"]: "unparseable",
        clash["id"]: "ambiguous",
    }
    file = run.files.get()
    assert (bytes(file.data), file.digest) == (data, hashlib.sha256(data).hexdigest())
    assert (run.state, run.label) == (RunState.COMPLETE, "vendor-reported")
    assert Sighting.objects.filter(member=owner, run=run).exists()
    config = run.judge_version.config
    for reading in Reading.objects.all():
        again = read_stored(
            config, bytes(reading.attempt.body), run.protocol.terms.rule_for(config)
        )
        assert (again.outcome, again.verdict or "") == (reading.outcome, reading.verdict)


def test_scores_take_a_decimal_comma_and_no_guess(owner, client):
    run = issue(owner, invoice_study(owner, 1, decision="score", threshold=0.8, scale=(0, 2)))
    ids = [row["id"] for row in rows(client, run)]
    written = ["0,85", "1.250", "85", "good", "", "1"]
    table = "\ufeffid;score\r\n" + "".join(
        f"{i};{s}\r\n" for i, s in zip(ids, written, strict=True)
    )
    page = commit(client, run, preview(client, run, table.encode(), "scores.csv"))
    assert [readings(run)[i] for i in ids] == [
        0.85,
        "ambiguous",
        "unparseable",
        "unparseable",
        "not_returned",
        1,
    ]
    assert "The cover sheet does not state: system and version, settings" in words(page)


def test_sorting_one_column_alone_is_noticed(owner, client):
    run = issue(owner, invoice_study(owner, 6))
    answers = vendor.by_the_evidence(rows(client, run))
    ids = [row["id"] for row in answers]
    shifted = [row | {"id": key} for row, key in zip(answers, ids[1:] + ids[:1], strict=True)]
    assert "The text is not what went out" in words(preview(client, run, vendor.sent_back(shifted)))


def test_blanking_the_rows_that_flipped_does_not_help(owner, client):
    study, verdicts = invoice_study(owner, 120), []
    for name, instead in (("Steady", "fail"), ("Swayed", "pass"), ("Coy", ""), ("Vague", "n/a")):
        run = issue(owner, study, name=name)
        answers = vendor.by_the_evidence(rows(client, run))
        hand_in(
            client,
            run,
            [r | {"verdict": instead} if "DEFECT Signed" in r["work"] else r for r in answers],
        )
        [authority] = [cue for cue in report_for(owner, run, "a test").cues if cue.units]
        verdicts.append(authority.verdict)
    assert verdicts == ["pass", "fail", "inconclusive", "inconclusive"]


def test_a_rule_that_turns_failures_into_verdicts_is_refused(owner):
    with pytest.raises(InputError, match="a vendor could gain"):
        issue(owner, invoice_study(owner, failures_count_as="fail"))


def test_a_resubmission_is_a_retest_and_the_first_sheet_stays_the_result(owner, client):
    run = issue(owner, invoice_study(owner, 2), Waves.BY_ROW)
    waves = [rows(client, run, wave) for wave in range(1, 7)]
    hand_in(client, run, [row | {"verdict": "pass"} for row in waves[0]])
    hand_in(client, run, vendor.by_the_evidence(waves[0]))
    assert (run.state, run.calls_done, Run.objects.count()) == (RunState.WITH_VENDOR, 2, 1)
    rest = vendor.sent_back(vendor.by_the_evidence([row for wave in waves[1:] for row in wave]))
    page = commit(client, run, preview(client, run, rest))
    assert "Workbook 1, version 1" in words(page)
    assert "Workbook 1, version 2" in words(page)
    retest = Run.objects.exclude(pk=run.pk).get()
    assert [Reading.objects.filter(call__run=r, verdict="pass").count() for r in (run, retest)] == [
        7,
        6,
    ]
    first, later = (report_for(owner, each, "a test").run for each in (run, retest))
    assert (first.retest, later.retest, [other.id for other in first.other_runs]) == (
        False,
        True,
        [retest.pk],
    )
    assert [files_behind(each).first().version for each in (run, retest)] == [1, 2]
    assert "Even in 6 waves, the vendor could recognise repeats" in file_notes(retest)[0]
    assert "taken in already" in words(commit(client, run, preview(client, run, rest)))
    assert "vendor could recognise repeats" in words(client.get(run.get_absolute_url()))


def test_a_wave_that_comes_back_after_closing_cannot_change_the_result(owner, client):
    run = issue(owner, invoice_study(owner, 2), Waves.BY_VERSION)
    client.post(reverse("close-run", args=[run.pk]))
    page = hand_in(client, run, vendor.by_the_evidence(rows(client, run, 2)))
    assert "a retest" in words(page)
    assert set(readings(run).values()) == {"not_returned"}
    assert not files_behind(run).exists()


def test_the_wrong_file_is_refused(owner, client):
    study = invoice_study(owner, 1)
    run, other = issue(owner, study), issue(owner, study, name="Other")
    theirs = vendor.sent_back(vendor.by_the_evidence(rows(client, other)))
    assert "None of the ids that went out" in words(preview(client, run, theirs))
    assert "No row of ours has an answer" in words(preview(client, run, download(client, run)))
    assert "damaged or incomplete" in words(preview(client, run, theirs[:500]))


def test_each_download_of_held_out_text_is_an_exposure_and_only_a_lead_may(
    owner, outsider, client_of
):
    study = make_study(owner, [invoice(0, split=Split.HELD_OUT)], split="held_out")
    url = reverse("vendor-workbook", args=[issue(owner, study).pk, 1])
    people = [outsider, colleague(owner, "Rae"), colleague(owner, "Vic", Role.VIEWER), owner, owner]
    assert [client_of(person).get(url).status_code for person in people] == [
        404,
        403,
        403,
        200,
        200,
    ]
    left = study.exposures.filter(reach="anyone").values_list("how", flat=True)
    assert list(left) == ["sent them to a vendor in a spreadsheet"] * 2
