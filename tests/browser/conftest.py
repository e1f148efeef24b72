import os
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from adjudication.people.links import create_login_link

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def chromium():
    """Not for the session: while Playwright's event loop runs, no test can start another."""
    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if path is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def new_page(chromium):
    """Each page is a different person's browser. A script error or a blocked resource fails."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(
            chromium.new_context(**{"viewport": {"width": 1366, "height": 850}} | options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on(
            "console", lambda line: "Content Security" in line.text and errors.append(line.text)
        )
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page_of(worker, live_server, new_page):
    def logged_in(member, path="/", **options):
        page = new_page(**options)
        page.goto(live_server.url + create_login_link(user=member.user, destination=path))
        return page

    return logged_in


@pytest.fixture
def inspect():
    """Checks a page with axe and for sideways scrolling. SCREENSHOTS keeps pictures."""

    def check(page, name):
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
        found = Axe().run(page, options={"preload": False}).response["violations"]
        serious = [v for v in found if v["impact"] in ("serious", "critical")]
        assert [(name, v["id"], v["nodes"][0]["html"]) for v in serious] == []

    return check
