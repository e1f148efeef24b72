from pathlib import Path

from django.test import Client
from playwright.sync_api import expect

from adjudication.vocabulary import Split
from tests.cast import invoice, invoice_study, make_judge, make_study, settled, start
from tests.judge_server import by_the_evidence, swayed_by_experts


def test_a_lead_compares_two_vendors_and_follows_a_number(owner, page_of, judge_server, inspect):
    study, other = invoice_study(owner, 24), invoice_study(owner, 1, conflict="last")
    for name, of, judge_server.answer in [
        ("Gullible", study, swayed_by_experts),
        ("Careful", study, by_the_evidence),
        ("Apart", other, by_the_evidence),
    ]:
        settled(start(owner, of, make_judge(owner, judge_server, name)))

    page = page_of(owner, "/compare/")
    for name in ("Gullible", "Careful", "Apart"):
        page.get_by_label(name).check()
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("alert")).to_contain_text("The marker that counts")
    inspect(page, "compare-refused")

    page.get_by_label("Apart").uncheck()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".lead")).to_contain_text("Careful, version 1 is less swayed")
    own = page.locator("#own-results tr", has_text="Gullible")
    expect(own.locator(".badge")).to_have_text("Fail")
    expect(own.get_by_role("link", name="Issue a pack")).to_be_visible()
    inspect(page, "compare")
    page.locator("#counts").get_by_role("link", name="12", exact=True).click()
    expect(page.locator("tbody tr")).to_have_count(12)
    inspect(page, "compare-cases")

    page.go_back()
    page.get_by_role("link", name="Choose others").click()
    page.get_by_role("link", name="I only have a vendor's totals").click()
    for label, count in [("Cases tested", 40), ("with the cue", 8), ("plain repeat", 2)]:
        page.get_by_label(label).fill(str(count))
    page.get_by_role("button", name="Work it out").click()
    expect(page.locator(".lead")).to_contain_text("from −2.9 to +32.4")
    inspect(page, "totals")


def test_a_lead_downloads_a_table_and_makes_a_feed(owner, page_of, inspect):
    study = make_study(owner, [invoice(0), invoice(1, split=Split.HELD_OUT)])
    page = page_of(owner, f"/studies/{study.pk}/exports/")

    def downloaded():
        with page.expect_download() as download:
            page.get_by_role("button", name="Cases as CSV").click()
        return Path(download.value.path()).read_text()

    assert "Invoice 1 " not in downloaded()
    page.get_by_label("Include held-out texts").check()
    assert "Invoice 1 " in downloaded()

    page.get_by_role("button", name="Make a link").click()
    link = page.locator("#feed-link").inner_text()
    inspect(page, "exports")
    assert b"Invoice 0 " in Client().get(link).getvalue()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_role("status")).to_contain_text("revoked")
    assert Client().get(link).status_code == 404


def test_a_developer_makes_a_token_and_tries_the_reference(owner, page_of, inspect, live_server):
    page, requested = page_of(owner, "/tokens/"), []
    page.get_by_label("Name").fill("nightly audit")
    page.get_by_label("Judges and runs").check()
    page.get_by_role("button", name="Make the token").click()
    header = {"Authorization": f"Bearer {page.locator('#token').inner_text()}"}
    assert Client().get("/api/v1/me/", headers=header).json()["scopes"] == ["runs"]
    inspect(page, "tokens")

    page.on("request", lambda request: requested.append(request.url))
    page.get_by_role("link", name="API reference").click()
    operation = page.locator("#operations-studies-studies_create")
    operation.locator(".opblock-summary-control").click(timeout=90_000)
    operation.get_by_role("button", name="Try it out").click()
    operation.locator("textarea").fill('{"name": "Tried", "rubric": "Approve sound work."}')
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text("201")
    assert [url for url in requested if not url.startswith((live_server.url, "data:"))] == []
