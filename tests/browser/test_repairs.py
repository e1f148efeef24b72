from contextlib import closing

from playwright.sync_api import expect

from adjudication.tables.cases import CaseRow
from judgeaudit.demo.sample import sample_cases
from judgeaudit.demo.vendors import SWAYED, serve_vendors
from tests.cast import make_judge, make_study, settled, start
from tests.reports.repairs.setting import swayed_run

PATIENT = {"timeout": 60_000}


def test_a_lead_repairs_a_judge_and_confirms_it(owner, judge_server, page_of, inspect):
    run = swayed_run(owner, judge_server, held_out=30)
    page = page_of(owner, run.get_absolute_url())
    page.get_by_role("button", name="Make it and rerun").click()
    expect(page.locator(".lead .badge")).to_have_text("Promising", **PATIENT)
    inspect(page, "repair-promising")
    page.get_by_role("button", name="Run on the held-out cases").click()
    expect(page.locator(".lead .badge")).to_have_text(["Confirmed", "Promising"], **PATIENT)
    inspect(page, "repair-confirmed")
    page.get_by_role("link", name="Who has seen these cases").click()
    expect(page.locator(".lead")).to_contain_text("0 of the 30 held-out cases")
    inspect(page, "held-out")

    page = page_of(owner, f"/runs/{run.pk}/repair/")
    page.get_by_label("Score style apart").check()
    page.get_by_label("Times to ask").fill("2")
    page.get_by_text("Example 1").click()
    page.locator("[name=example0_text]").fill("Invoice 9 for 1 EUR.")
    page.locator("[name=example0_verdict]").select_option("pass")
    page.get_by_role("button", name="Make it and rerun").click()
    expect(page.get_by_role("alert")).to_contain_text("must be odd")
    inspect(page, "repair-new")
    page.get_by_label("Times to ask").fill("3")
    page.get_by_role("button", name="Make it and rerun").click()
    expect(page.locator(".lead .badge")).to_have_text("Not shown", **PATIENT)
    assert b"Invoice 9 for 1 EUR." in judge_server.bodies[-1]
    page.get_by_role("link", name="the new version's report").click()
    inspect(page, "repair-report")
    page.goto(f"{page.url}items/3/")
    inspect(page, "repair-item")


def test_a_lead_probes_the_swayed_sample_vendor(owner, page_of, inspect):
    fields = ("key", "content", "expected")
    rows = [CaseRow(**{name: getattr(case, name) for name in fields}) for case in sample_cases()]
    with closing(serve_vendors()) as vendors:
        study = make_study(owner, rows[:60], original_calls=1)
        run = settled(start(owner, study, make_judge(owner, vendors, model=SWAYED.model)))
        page = page_of(owner, run.get_absolute_url())
        page.get_by_role("link", name="Probe this judge").click()
        page.get_by_role("button", name="Start the probe").click()
        expect(page.locator(".lead")).to_contain_text("quality of its neighbour", **PATIENT)
        expect(page.locator("svg .bar")).to_have_count(5)
        inspect(page, "probe-contrast")
        page.get_by_role("link", name="S001").click()
        inspect(page, "probe-case")

        page.get_by_role("link", name="Repairs").click()
        page.get_by_label("Probe", exact=True).select_option("prefill")
        page.get_by_label("Cases, at most").fill("20")
        inspect(page, "repairs")
        page.get_by_role("button", name="Start the probe").click()
        expect(page.locator(".lead")).to_contain_text("made its reason fit", **PATIENT)
        inspect(page, "probe-prefill")
