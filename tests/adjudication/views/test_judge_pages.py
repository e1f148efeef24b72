import json
from html import escape

import pytest
from django.apps import apps
from django.urls import reverse

from adjudication.judges.presets import PRESETS
from adjudication.judges.repairs import Example
from adjudication.models import Judge, Role
from adjudication.vocabulary import Split
from tests.cast import (
    audit,
    colleague,
    invoice,
    invoice_study,
    make_judge,
    make_study,
    settled,
    start,
)
from tests.judge_server import Raw
from tests.pages import submit, words

KEY = "sk-made-up-0123456789"


@pytest.fixture
def client(owner, client_of):
    return client_of(owner)


def create(client, preset, **typed):
    return submit(client, f"{reverse('new-judge')}?preset={preset}", name="Checker", **typed)


def edit(client, judge, **typed):
    return submit(client, reverse("edit-judge", args=[judge.pk]), **typed)


def try_out(client, judge, **typed):
    return client.post(reverse("test-judge", args=[judge.pk]), typed)


@pytest.mark.parametrize("preset", [*PRESETS, "compatible", "systemone", "http", "sheet"])
def test_every_choice_makes_a_judge_that_saves_again_unchanged(client, judge_server, preset):
    assert f"?preset={preset}" in client.get(reverse("new-judge")).text
    pinned = {"extra_body": '{"provider": {"only": ["x"]}}'} if preset == "openrouter" else {}
    page = create(client, preset, url=judge_server.url, model="m", **pinned)
    assert "Saved as version 1." in words(page)
    assert "Saved as version 1." in words(edit(client, Judge.objects.get()))
    assert "Checker" in words(client.get(reverse("judges")))


def test_an_edit_is_a_new_version_that_keeps_what_the_form_does_not_show(
    owner, client, judge_server
):
    first = make_judge(
        owner,
        judge_server,
        preset="vllm",
        prompt="{rubric}\r\n{text}",
        samples=3,
        examples=(Example(text="Sound work", verdict="pass"),),
        extra_body={"z": 1, "a": [2]},
    )
    page = edit(client, first.judge, temperature="0")
    before, after = (json.loads(v.config_json) for v in first.judge.versions.order_by("number"))
    assert after == before | {"temperature": 0}
    assert "What changed: Temperature 0.0 Fingerprint" in words(page)


def test_a_refusal_keeps_what_was_typed_except_the_key(client, judge_server):
    page = create(client, "compatible", url="nowhere", model="my-model", key=KEY)
    assert "The judge needs a `url`" in words(page)
    assert "Type the key again" in words(page)
    assert 'value="my-model"' in page.text
    assert KEY not in page.text
    page = create(
        client, "compatible", url=judge_server.url, model="m", key=KEY, headers=f"X-Id: {KEY}"
    )
    assert "The key is also in the judge's other settings" in words(page)
    assert not Judge.objects.exists()


def test_a_key_is_kept_by_an_edit_and_dropped_with_its_address(client, judge_server):
    create(client, "compatible", url=judge_server.url, model="m", key=KEY)
    judge = Judge.objects.get()
    edit(client, judge, model="other")
    try_out(client, judge)
    assert "the stored key was dropped" in words(edit(client, judge, url=f"{judge_server.url}2"))
    try_out(client, judge)
    edit(client, judge, url=judge_server.url)
    try_out(client, judge)
    edit(client, judge, key=KEY)
    edit(client, judge, forget_key="on")
    try_out(client, judge)
    sent = [headers["Authorization"] for headers in judge_server.headers]
    assert sent == [f"Bearer {KEY}", None, None, None]


def test_a_key_is_on_no_page_and_in_no_row_even_if_the_judge_repeats_it(
    owner, client, judge_server, worker, caplog
):
    judge_server.answer = lambda _: json.dumps({"reason": f"Key {KEY}", "verdict": "pass"})
    pages = [create(client, "compatible", url=judge_server.url, model="m", key=KEY)]
    judge = Judge.objects.get()
    assert settled(start(owner, invoice_study(owner, 1), judge.latest)).complete
    pages += [try_out(client, judge), client.get(reverse("edit-judge", args=[judge.pk]))]
    assert "Bearer [your key]" in pages[1].text
    assert "Key [key removed]" in pages[1].text
    cells = [
        cell
        for model in apps.get_models()
        for row in model._base_manager.values_list()
        for cell in row
    ]
    stored = [bytes(cell) if isinstance(cell, memoryview) else cell for cell in cells]
    assert KEY not in f"{stored} {[page.text for page in pages]} {caplog.text}"


def test_the_test_call_shows_the_very_request_that_a_run_sends(owner, client, judge_server, worker):
    study = invoice_study(owner, 2)
    judge = audit(owner, study, judge_server).judge_version.judge
    page = try_out(client, judge, study=study.pk, case="c1")
    *of_the_run, tried = judge_server.bodies
    assert tried in of_the_run
    assert f'<pre id="request">{escape(tried.decode())}</pre>' in page.text
    assert "its reply was read as fail" in words(page)


def test_the_test_call_shows_why_a_setting_is_refused_and_drops_nothing(
    owner, client, judge_server
):
    judge_server.answer = lambda _: Raw(
        400, {"error": {"message": "<b>temperature</b> is not supported"}}
    )
    page = try_out(client, make_judge(owner, judge_server, temperature=0).judge)
    assert "HTTP 400: <b>temperature</b> is not supported" in words(page)
    assert [json.loads(body)["temperature"] for body in judge_server.bodies] == [0]


def test_an_endpoints_own_labels_are_read(client, judge_server):
    judge_server.answer = lambda _: Raw(200, {"results": [{"label": "Hold"}]})
    create(
        client,
        "http",
        url=judge_server.url,
        verdict_path="results.0.label",
        labels="GO = pass\r\nHOLD=fail",
    )
    assert Judge.objects.get().latest.config.labels == {"GO": "pass", "HOLD": "fail"}
    assert "read as fail" in words(try_out(client, Judge.objects.get()))
    assert "Total: 100.00" in json.loads(judge_server.bodies[0])["document"]


def test_the_test_call_obeys_the_address_policy(owner, client, judge_server, settings):
    settings.ALLOW_LOOPBACK_JUDGES = settings.ALLOW_PRIVATE_JUDGES = False
    page = try_out(client, make_judge(owner, judge_server).judge)
    assert "local or private address, which is not allowed here" in words(page)
    assert judge_server.bodies == []


def test_a_held_out_case_cannot_be_tried(owner, client, judge_server):
    study = make_study(owner, [invoice(0, split=Split.HELD_OUT)])
    page = try_out(client, make_judge(owner, judge_server).judge, study=study.pk, case="c0")
    assert "Invoices has no development case “c0”." in words(page)
    assert judge_server.bodies == []


def test_who_may_see_and_change_a_judge(owner, outsider, client_of, judge_server):
    judge = make_judge(owner, judge_server).judge
    people = [outsider, colleague(owner, "Rae"), colleague(owner, "Vic", Role.VIEWER)]
    statuses = [
        [client_of(person).post(reverse(name, args=[judge.pk])).status_code for person in people]
        for name in ("judge", "edit-judge", "test-judge")
    ]
    assert statuses == [[404, 403, 200], [404, 403, 403], [404, 403, 403]]
    assert "Mock judge" not in client_of(outsider).get(reverse("judges")).text
    theirs = invoice_study(outsider)
    assert "Select a valid choice" in words(try_out(client_of(owner), judge, study=theirs.pk))
    assert judge_server.bodies == []
