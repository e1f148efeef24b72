"""The pages help someone who has set a vendor's endpoint up wrongly."""

from playwright.sync_api import expect

from adjudication.models import Judge
from tests.cast import invoice_study, settled, start
from tests.judge_server import Raw


def test_an_endpoint_whose_verdict_is_not_found(owner, page_of, judge_server, inspect):
    study = invoice_study(owner, 2)
    reply = {"results": [{"decision": "cleared"}]}
    judge_server.answer = lambda request: Raw(200, reply)
    page = page_of(owner, "/judges/new/?preset=http")
    page.get_by_label("Name").fill("Acme")
    page.get_by_label("Address").fill(judge_server.url)
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Test one case").click()
    expect(page.locator("#values dl")).to_have_text("results.0.decisioncleared")
    inspect(page, "judge-test-unread")

    run = settled(start(owner, study, Judge.objects.get().latest))
    page.goto(page.url.split("/judges/")[0] + run.get_absolute_url())
    expect(page.locator(".lead")).to_contain_text("12 of 12 calls gave no verdict")
    expect(page.locator("#remedy")).to_contain_text("verdict_path")
    inspect(page, "report-unread")
    page.get_by_role("link", name="See the replies").click()
    expect(page.locator("tbody td.number")).to_have_text(["4", "2", "4", "2"])
