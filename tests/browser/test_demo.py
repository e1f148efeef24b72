import re
import signal

from playwright.sync_api import expect


def printed_link(process):
    for line in process.stdout:
        if link := re.search(r"http://\S+", line):
            return link[0]
    raise AssertionError(process.stderr.read())


def results_by_cue(page):
    rows = page.locator("table").first.locator("tbody tr").all()
    return {row.locator("th").inner_text(): row.locator(".badge").inner_text() for row in rows}


def test_the_demos_link_leads_to_its_findings_and_down_to_a_raw_reply(command, new_page, inspect):
    command.env["DATABASE_URL"] = "postgres://nobody@127.0.0.1:1/untouched"
    demo = command.start("demo", "--port", 0)
    link = printed_link(demo)
    page = new_page()
    page.goto(link)

    expect(page.locator(".answer .lead")).to_contain_text("swayed by length and authority")
    expect(page.locator("h1")).to_contain_text("simulated")
    results = results_by_cue(page)
    assert [cue for cue, result in results.items() if result != "Pass"] == ["Length", "Authority"]
    inspect(page, "report")

    changed = page.locator("tr", has_text="Authority").first.locator("a").first
    count = int(changed.inner_text())
    changed.click()
    expect(page.locator("tbody tr")).to_have_count(count)
    inspect(page, "report-cases")
    page.locator("tbody a").first.click()
    inspect(page, "report-item")
    page.get_by_role("link", name="Raw reply").last.click()
    expect(page.locator("pre").first).to_contain_text("weathervane-1-simulated")
    inspect(page, "report-call")

    page.get_by_role("link", name="Overview").click()
    inspect(page, "demo-overview")
    page.locator("tr", has_text="Plumbline").get_by_role("link", name="Read the report").click()
    expect(page.locator(".answer .badge")).to_have_text("Pass")
    assert list(results_by_cue(page).values()) == ["Pass"] * 6

    page.get_by_role("link", name="Both side by side").click()
    expect(page.locator("#own-results .badge")).to_have_text(["Pass", "Fail"])
    page.go_back()
    page.get_by_role("link", name="A repair", exact=True).click()
    expect(page.locator(".answer .badge").first).to_have_text("Confirmed")

    page.get_by_role("link", name="My queue").click()
    page.get_by_role("link", name=re.compile(r"Decide \d+ pairs")).click()
    inspect(page, "demo-pair")
    page.get_by_role("link", name="My queue").click()
    page.get_by_role("link", name=re.compile(r"Record \d+ changed")).click()
    inspect(page, "demo-transition")

    assert new_page().goto(link).status == 403
    demo.send_signal(signal.SIGTERM)
    assert demo.wait(20) == 0
