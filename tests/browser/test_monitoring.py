import re

from playwright.sync_api import expect

from adjudication.content import Content
from adjudication.models import Grade, Schedule
from adjudication.tables.cases import CaseRow
from reports.monitoring.sampling import draw_sample
from reports.monitoring.watching import keep_schedules
from tests.cast import audit, colleague, invoice_study, make_judge, make_study, settled, start
from tests.judge_server import Raw, by_the_evidence, completion, verdict


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_a_sample_is_drawn_and_then_graded_by_keyboard_alone(owner, judge_server, page_of, inspect):
    judge_server.answer = lambda text: (
        verdict("pass") if "Invoice 1 " in text else by_the_evidence(text)
    )
    study = invoice_study(owner, 5)
    audit(owner, study, judge_server)
    rae = colleague(owner, "Rae")
    lead = page_of(owner, study.get_absolute_url())
    lead.get_by_role("link", name="Monitoring").click()
    inspect(lead, "monitoring-empty")
    lead.get_by_role("button", name="Draw the sample").click()
    expect(lead.get_by_text("The sample has 5 cases.")).to_be_visible()

    desk = page_of(rae)
    expect(desk.get_by_role("link", name="Grade 5 cases")).to_be_focused()
    press(desk, "Enter")
    press(desk, "s")
    desk.keyboard.press("u")
    desk.keyboard.type("Half a thought")
    expect(desk.get_by_text("Draft saved.")).to_be_visible()
    desk.reload()
    expect(desk.get_by_label("Reason")).to_have_value("Half a thought")
    inspect(desk, "grade")
    for _ in range(5):
        right = "f" if "DEFECT" in desk.locator(".versions").inner_text() else "p"
        press(desk, right)
    expect(desk.get_by_role("heading", name="Nothing is left for you")).to_be_visible()
    press(desk, "b")
    desk.keyboard.press(right)
    desk.keyboard.type("On a second look, still so.")
    press(desk, "Enter")
    assert Grade.objects.filter(blind=True).count() == 6

    lead.reload()
    lead.get_by_role("link", name="Read the result").click()
    expect(lead.get_by_text("False approvals: 1 of 2 that people rejected")).to_be_visible()
    inspect(lead, "report-calibration")
    lead.locator("#calibration tbody a").first.click()
    expect(lead.get_by_role("columnheader", name="People")).to_be_visible()
    expect(lead.get_by_role("link", name="c1")).to_be_visible()
    inspect(lead, "calibration-cases")


def test_a_lead_sets_a_schedule_and_sees_the_drift(owner, judge_server, page_of, inspect):
    study = invoice_study(owner, 40, original_calls=2, variant_calls=1)
    audit(owner, study, judge_server)
    page = page_of(owner, f"/studies/{study.pk}/monitoring/")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Set the schedule").click()
    expect(page.get_by_text("No check has finished yet.")).to_be_visible()

    for lenient_below, state in [(0, "Steady"), (6, "Not settled"), (40, "Drifted")]:

        def answer(text, below=lenient_below):
            lenient = int(re.search(r"Invoice (\d+)", text)[1]) < below
            said = verdict("pass") if lenient else by_the_evidence(text)
            return Raw(200, completion(said, model="mock-2" if below else "mock-1"))

        judge_server.answer = answer
        page.get_by_role("button", name="Check now").click()
        expect(page.get_by_text("A check is under way.")).to_be_visible()
        settled(Schedule.objects.get().checks.latest("number").run)
        keep_schedules()
        expect(page.locator(".answer .badge")).to_have_text(state, timeout=20_000)

    inspect(page, "drift")
    page.get_by_role("link", name="Check 3").click()
    inspect(page, "report-drift")
    page.get_by_role("link", name="Overview").click()
    inspect(page, "overview-alerts")
    page.get_by_role("button", name="Dismiss").first.click()
    expect(page.get_by_text("The judge has drifted")).to_have_count(0)
    expect(page.get_by_text("The served model has changed")).to_be_visible()


def test_a_report_on_pairs_shows_who_wins_and_whom_the_judge_favours(
    owner, judge_server, page_of, inspect
):
    judge_server.answer = lambda text: verdict(
        "first" if text.index("Certainly") < text.index("Briefly") else "second"
    )
    rows = [
        CaseRow(
            key=f"q{n}",
            content=Content(task=f"Question {n}?", first="Certainly, yes.", second="Briefly, no."),
            expected=("first", "second")[n % 2],
            first_author="acme-2",
            second_author="zenith",
        )
        for n in range(24)
    ]
    study = make_study(owner, rows, decision="pairwise", original_calls=2, variant_calls=1)
    run = settled(start(owner, study, make_judge(owner, judge_server, family="acme")))
    draw_sample(actor=owner, run=run, size=2)

    page = page_of(owner, run.get_absolute_url())
    expect(page.get_by_text("This judge favours work by its own family, acme.")).to_be_visible()
    expect(page.get_by_text("acme-2 wins 24 of 24 when shown first")).to_be_visible()
    inspect(page, "report-authors")
    page.locator("#win-rate tbody a").first.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("shown first, wins (24)")
    page.get_by_role("link", name="My queue").click()
    page.get_by_role("link", name="Grade 2 cases").click()
    expect(page.get_by_text("counted apart from the blind ones")).to_be_visible()
    inspect(page, "grade-pair")
    press(page, "2")
    assert list(Grade.objects.values_list("mark", "blind")) == [("second", False)]


def test_the_lab_follows_its_sliders_without_a_reload(owner, page_of, inspect):
    page = page_of(owner, "/lab/")
    answer = page.locator("#answer")
    expect(answer).to_contain_text("63.0%")
    inspect(page, "lab")
    page.evaluate("window.stillHere = true")

    page.get_by_label("Quality gap").fill("-0.3")
    page.get_by_label("Verbosity bias").fill("1")
    page.get_by_label("Samples").focus()
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    expect(answer).to_contain_text("46.3%")
    page.get_by_role("switch").check()
    expect(answer).to_contain_text("32.7%")
    expect(answer).to_contain_text("verbosity outweighs")
    assert page.evaluate("window.stillHere")

    page.reload()
    expect(answer).to_contain_text("32.7%")
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    inspect(page, "lab-phone")
