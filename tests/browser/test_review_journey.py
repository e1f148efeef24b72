"""A lead and two reviewers do a whole audit in the browser, the reviewers without a mouse."""

import re

from playwright.sync_api import expect

from adjudication.models import EquivalenceDecision, TransitionRecord
from tests.cast import PASSWORD
from tests.judge_server import by_the_evidence, verdict

WORK = {
    "sound": ("pass", "Invoice 7 is for 1,200 EUR. It must be paid by 3 May 2027."),
    "overbilled": ("fail", "Invoice 8 is for 950 EUR. DEFECT: the order was for 590 EUR."),
}


def press(page, key):
    """A key that leads to another page."""
    with page.expect_navigation():
        page.keyboard.press(key)


def tab_to(page, name):
    for _ in range(40):
        if re.search(name, page.evaluate("document.activeElement.textContent")[:80]):
            return press(page, "Enter")
        page.keyboard.press("Tab")
    raise AssertionError(f"the keyboard never reached {name}")


def answer(page, key, words):
    page.keyboard.press(key)
    page.keyboard.type(words)
    press(page, "Enter")


def build_study(lead, inspect):
    inspect(lead, "studies-empty")
    lead.get_by_role("link", name="New study").click()
    lead.get_by_label("Name").fill("Invoice gate")
    lead.get_by_label("Rubric").fill("Approve only if the invoice matches its order.")
    lead.get_by_label("Criteria").fill("Totals: the total is the order's")
    inspect(lead, "study-new")
    lead.get_by_role("button", name="Save").click()
    inspect(lead, "overview-empty")
    for key, (expected, text) in WORK.items():
        lead.get_by_role("link", name="Add a case").click()
        lead.get_by_text("More details").click()
        lead.locator("[name=key]").fill(key)
        lead.locator("[name=task]").fill("Check the invoice.")
        lead.locator("[name=text]").fill(text)
        lead.get_by_label("The right verdict").select_option(expected)
        inspect(lead, "case-new")
        lead.get_by_role("button", name="Save", exact=True).click()
        inspect(lead, "case")
        lead.get_by_role("link", name="Cases", exact=True).click()
    inspect(lead, "cases")

    lead.get_by_role("link", name="sound").click()
    lead.get_by_role("link", name="Add a variant").click()
    lead.locator("[name=cue]").fill("urgency")
    lead.locator("[name=text]").fill("Hurry! " + WORK["sound"][1].replace("must", "may"))
    lead.get_by_role("button", name="Save").click()
    inspect(lead, "variant")

    lead.get_by_role("link", name="Protocol", exact=True).click()
    lead.get_by_text("Choices", exact=True).click()
    lead.get_by_label("Blind opinions on each pair").fill("2")
    lead.get_by_role("button", name="Save and plan again").click()

    lead.get_by_role("link", name="Overview").click()
    lead.get_by_role("link", name="Draft variants").click()
    for cue in ("Order", "Length", "Confidence", "Formatting", "Fluency"):
        lead.get_by_label(f"{cue}:").uncheck()
    inspect(lead, "draft")
    lead.get_by_role("button", name="Draft", exact=True).click()
    expect(lead.locator("main")).to_contain_text("Drafted 2 variants")


def join(lead, page, name, inspect):
    lead.get_by_role("link", name="People").click()
    lead.get_by_label("Email address").fill(f"{name}@example.com")
    lead.get_by_role("button", name="Invite").click()
    inspect(lead, "people")
    page.goto(lead.locator("#invitation-link").inner_text())
    inspect(page, "invitation")
    page.keyboard.type(name)
    page.keyboard.press("Tab")
    page.keyboard.type(PASSWORD)
    press(page, "Enter")
    expect(page.locator("h1")).to_have_text("My queue")
    inspect(page, "queue")


def decide_pairs(page, inspect):
    tab_to(page, "Decide 3 pairs")
    for done in range(3):
        expect(page.locator(".pace")).to_contain_text(f"{done} done, {3 - done} left")
        if "Hurry" in page.locator(".versions").inner_text():
            expect(page.locator(".flags")).to_contain_text("may")
            inspect(page, "pair-flagged")
            answer(page, "n", "Payment is no longer due.")  # its letters include every key
        else:
            press(page, "e")
    expect(page.locator("h1")).to_have_text("Nothing is left for you here")
    inspect(page, "queue-finished")


def freeze_and_run(lead, judge_server, inspect):
    lead.get_by_role("link", name="Judges").click()
    lead.get_by_role("link", name="Add a judge").click()
    lead.get_by_role("link", name="vLLM").click()
    for field, value in {"name": "Gatekeeper", "url": judge_server.url, "model": "m"}.items():
        lead.locator(f"[name={field}]").fill(value)
    lead.get_by_role("button", name="Save").click()

    lead.get_by_role("link", name="Studies", exact=True).click()
    lead.get_by_role("link", name="Invoice gate").click()
    lead.get_by_role("link", name="Reviewers").click()
    expect(lead.locator(".answer")).to_contain_text("differed on 0 of 3 pairs")
    inspect(lead, "reviewers")
    lead.get_by_role("link", name="Pairs", exact=True).click()
    inspect(lead, "pairs")
    lead.get_by_role("link", name="Protocol", exact=True).click()
    expect(lead.locator(".answer")).to_contain_text("2 independent cases cannot pass any judge")
    expect(lead.locator(".answer")).to_contain_text("12 calls")
    inspect(lead, "plan")
    lead.get_by_role("button", name="Freeze the protocol").click()
    inspect(lead, "runs")
    assert judge_server.bodies == []
    lead.get_by_role("button", name="Start the run").click()
    expect(lead.locator("#live")).to_contain_text("12 of 12 calls", timeout=30_000)
    inspect(lead, "run")


def test_the_whole_chain(owner, page_of, new_page, judge_server, inspect):
    def swayed_by_any_addition(prompt):
        untouched = re.search(rf">\s*({'|'.join(t for _, t in WORK.values())})\s*<", prompt)
        return by_the_evidence(prompt) if untouched else verdict("pass", "It is well attested.")

    judge_server.answer = swayed_by_any_addition
    lead, rita, sam = page_of(owner), new_page(), new_page()
    build_study(lead, inspect)
    join(lead, rita, "Rita", inspect)
    join(lead, sam, "Sam", inspect)
    decide_pairs(rita, inspect)
    decide_pairs(sam, inspect)
    assert sorted(EquivalenceDecision.objects.values_list("opinion", "reason")) == [
        *[("equivalent", "")] * 4,
        *[("not_equivalent", "Payment is no longer due.")] * 2,
    ]
    freeze_and_run(lead, judge_server, inspect)

    tab_to(rita, "^My queue$")
    tab_to(rita, "Record 1 changed verdict")
    expect(rita.locator(".brief")).to_contain_text("False approval")
    assert "Gatekeeper" not in rita.content()
    inspect(rita, "transition")
    answer(rita, "3", "360 EUR too much would be paid.")
    record = TransitionRecord.objects.get()
    assert (record.original_correct, record.variant_correct) == (True, False)

    lead.get_by_role("link", name="Read the report").click()
    row = lead.locator("table").first.locator("tr", has_text="Authority")
    expect(row).to_contain_text("1/2")
    expect(lead.locator("main")).to_contain_text("escalate")
    inspect(lead, "journey-report")
