"""The pair screen loses no word, and works on small screens and without colour."""

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from adjudication.content import Content
from adjudication.models import EquivalenceDecision
from adjudication.tables.cases import CaseRow, VariantRow
from tests.browser.test_review_journey import answer, press
from tests.cast import PASSWORD, colleague, make_study

TERMS = "Either party may end the lease with 30 days of notice."
RENT = "The rent is 1,450 EUR a month, and is due on the first."


@pytest.fixture
def desk(worker, owner, page_of):
    rows = [
        CaseRow(
            key=f"lease-{n}",
            content=Content(task="Summarise the lease.", source=TERMS, text=f"{RENT}\n{TERMS}"),
            variants=[
                VariantRow(
                    cue="order", content=Content(text=f"{TERMS}\n**{RENT.replace('450', '540')}**")
                )
            ],
        )
        for n in range(3)
    ]
    url = reverse("next-pair", args=[make_study(owner, rows).pk])
    rita = colleague(owner, "Rita")
    return lambda **options: page_of(rita, url, **options)


def test_a_reason_outlives_a_login_that_runs_out(desk):
    page = desk()
    pair = page.url
    Session.objects.all().delete()
    answer(page, "n", "The rent differs.")
    page.locator("[name=login]").fill("rita@example.com")
    page.locator("[name=password]").fill(PASSWORD)
    press(page, "Enter")

    assert page.url == pair
    expect(page.get_by_label("Reason")).to_have_value("The rent differs.")
    page.keyboard.press("n")
    press(page, "Enter")
    assert EquivalenceDecision.objects.get().reason == "The rent differs."


def test_a_draft_follows_its_reviewer_to_another_browser(desk):
    page = desk()
    page.keyboard.press("u")
    page.keyboard.type("Need to see the annex")
    expect(page.locator("#status")).to_have_text("Draft saved.")
    expect(desk().get_by_label("Reason")).to_have_value("Need to see the annex")
    assert not EquivalenceDecision.objects.exists()


def test_going_back_corrects_with_history_and_then_resumes(desk):
    page = desk()
    first = page.url
    press(page, "e")
    second = page.url
    press(page, "b")
    assert page.url == first
    answer(page, "n", "I missed the amount.")
    assert page.url == second
    press(page, "b")
    expect(page.locator(".history strong")).to_have_text(["Equivalent", "Not equivalent"])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("zoomed", {"viewport": {"width": 640, "height": 400}, "device_scale_factor": 2}),
        ("tablet", {"viewport": {"width": 768, "height": 1024}, "has_touch": True}),
        ("no-colour", {"forced_colors": "active"}),
        ("dark", {"color_scheme": "dark"}),
    ],
)
def test_the_screen_works_however_it_is_seen(desk, inspect, name, options):
    page = desk(**options)
    inspect(page, f"desk-{name}")
    page.keyboard.press("v")
    marks = [page.locator(f".raw {tag}").first for tag in ("del", "ins", "mark")]
    shapes = {
        mark.evaluate("m => getComputedStyle(m).textDecoration.split(' rgb')[0]") for mark in marks
    }
    assert len(shapes) == 3
    page.get_by_role("button", name="E Equivalent").click()
    expect(page.locator(".pace")).to_contain_text("1 done, 2 left")
