import json

from django.urls import reverse
from playwright.sync_api import expect

from adjudication.models import Run
from adjudication.studies.freezing import freeze_protocol
from tests import vendor
from tests.cast import invoice_study, make_study
from tests.judge_server import Raw


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def test_a_vendors_spreadsheet_goes_out_and_comes_back(owner, page_of, inspect, tmp_path):
    study = invoice_study(owner, 4)
    freeze_protocol(actor=owner, study=study)
    page = page_of(owner, reverse("runs", args=[study.pk]))
    follow(page, "Add a judge.")
    inspect(page, "judge-choices")
    follow(page, "A spreadsheet for the vendor")
    page.get_by_label("Name", exact=True).fill("Checker")
    press(page, "Save")
    follow(page, "studies")
    follow(page, "Invoices")
    follow(page, "Runs")
    inspect(page, "sheet-start")
    press(page, "Start the run")
    inspect(page, "sheet-out")
    with page.expect_download() as download:
        follow(page, "Download workbook 1")
    answers = vendor.by_the_evidence(vendor.rows_of(download.value.path().read_bytes()))
    answers.sort(key=lambda row: row["work"])
    answers[0]["verdict"], answers[1]["verdict"] = "", "Fine"
    returned = tmp_path / "results FINAL.xlsx"
    returned.write_bytes(vendor.sent_back([*answers, answers[-1]], headers={"verdict": "Result"}))

    page.get_by_label("File").set_input_files(returned)
    press(page, "Preview")
    expect(page.locator(".answer")).to_contain_text("22 of the 24 rows that went out")
    page.get_by_label("“fine” means").select_option("pass")
    press(page, "Update the preview")
    expect(page.locator(".answer")).to_contain_text("23 of the 24 rows that went out")
    inspect(page, "sheet-preview")
    press(page, "Take in these answers")
    inspect(page, "sheet-back")
    follow(page, "Read the report")
    expect(page.locator("main")).to_contain_text("vendor-reported")
    expect(page.locator("main")).to_contain_text("the vendor could recognise repeats")
    inspect(page, "sheet-report")
    assert Run.objects.get().calls.filter(readings__outcome="not_returned").count() == 1


def test_a_file_with_other_names_is_imported_through_a_mapping(owner, page_of, inspect, tmp_path):
    study = make_study(owner, decision="pairwise")
    theirs = [
        {
            "idx": n,
            "instruction": f"Add {n} and 2.",
            "left": str(n + 2),
            "right": "Seven",
            "winner": n % 2 + 1,
        }
        for n in range(8)
    ]
    file = tmp_path / "pairs.json"
    file.write_text(json.dumps(theirs))
    page = page_of(owner, reverse("cases", args=[study.pk]))
    page.get_by_role("link", name="Import").first.click()
    inspect(page, "import-start")
    page.get_by_label("File").set_input_files(file)
    press(page, "Preview")
    for column, meaning in {"left": "first", "right": "second", "winner": "expected"}.items():
        page.get_by_label(column, exact=True).select_option(meaning)
    press(page, "Update the preview")
    expect(page.get_by_role("status")).to_contain_text("Say below what they mean")
    inspect(page, "import-problems")
    page.get_by_label("“1” in winner means").select_option("first")
    page.get_by_label("“2” in winner means").select_option("second")
    press(page, "Update the preview")
    inspect(page, "import-preview")
    press(page, "Import")
    expect(page.get_by_role("heading", level=1)).to_have_text("8 cases")
    case = study.cases.get(key="1")
    assert (case.task, case.first, case.expected) == ("Add 1 and 2.", "3", "second")

    file = tmp_path / "Old judge.csv"
    file.write_text("idx,cue,pick\n1,original,A\n1,order,A\n")
    follow(page, "Runs")
    follow(page, "Import recorded calls")
    page.get_by_label("File").set_input_files(file)
    press(page, "Preview")
    page.get_by_label("pick", exact=True).select_option("verdict")
    page.get_by_label("A and B on rows").select_option("shown")
    press(page, "Update the preview")
    inspect(page, "import-records")
    press(page, "Import")
    expect(page.locator("main")).to_contain_text("imported, not pre-registered")


def test_a_judge_is_set_up_tested_and_mended(owner, page_of, inspect, judge_server):
    invoice_study(owner, 1)
    answer = judge_server.answer
    judge_server.answer = lambda _: Raw(400, {"error": {"message": "temperature is unsupported"}})
    page = page_of(owner, reverse("new-judge"))
    follow(page, "vLLM")
    for label, typed in {"Name": "Local", "Address": judge_server.url, "Model": "mock"}.items():
        page.get_by_label(label, exact=True).fill(typed)
    page.get_by_text("More settings").click()
    page.get_by_label("Temperature").fill("0")
    inspect(page, "judge-form")
    press(page, "Save")
    press(page, "Test one case")
    expect(page.locator(".answer")).to_contain_text("temperature is unsupported")
    judge_server.answer = answer
    follow(page, "Edit the judge")
    page.get_by_text("More settings").click()
    page.get_by_label("Temperature").fill("")
    press(page, "Save")
    page.get_by_text("Version 2", exact=True).click()
    inspect(page, "judge")
    press(page, "Test one case")
    expect(page.locator(".answer")).to_contain_text("its reply was read as pass")
    inspect(page, "judge-test")
    follow(page, "Judges")
    inspect(page, "judges")
