from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from rest_framework.throttling import UserRateThrottle

from adjudication.errors import InputError
from adjudication.models import ApiToken, Event, Role, Scope
from adjudication.people.members import change_role, remove_member
from reports.api.urls import RESOURCES
from tests.api import Api
from tests.cast import audit, colleague, invoice_study
from tests.judge_server import swayed_by_experts


def test_only_a_hash_of_a_token_is_kept(owner):
    api = Api(owner, [Scope.RUNS])
    assert api.get("me/") == {
        "member": owner.pk,
        "name": "Olive",
        "role": "owner",
        "workspace": "Acme",
        "scopes": ["runs"],
    }
    assert api.secret not in str([*ApiToken.objects.values(), *Event.objects.values()])
    assert ApiToken.objects.get().last_used_at


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer jat_guess", "Bearer é", "Basic eDp5"])
def test_a_request_without_a_good_token_is_refused(owner, header):
    response = Client().get("/api/v1/studies/", headers={"Authorization": header})
    assert (response.status_code, response.json()["code"]) == (401, "unauthenticated")
    assert response["WWW-Authenticate"] == "Bearer"


def test_a_token_ends_when_it_is_revoked_or_expires_or_its_maker_leaves(owner, client_of):
    lee = colleague(owner, "Lee", Role.LEAD)
    revoked, expired, orphaned = Api(owner), Api(owner), Api(lee)
    first, second, third = ApiToken.objects.order_by("pk")
    assert client_of(lee).post(f"/tokens/{first.pk}/revoke/").status_code == 403
    assert [api.rows("studies/") for api in (revoked, expired, orphaned)] == [[], [], []]

    client_of(owner).post(f"/tokens/{first.pk}/revoke/")
    ApiToken.objects.filter(pk=second.pk).update(expires_at=timezone.now() - timedelta(seconds=1))
    remove_member(actor=owner, member=lee)
    for api in (revoked, expired, orphaned):
        api.get("studies/", 401)
    third.refresh_from_db()
    assert third.revoked_at


def test_a_token_writes_only_within_its_scopes_and_its_makers_role(owner):
    lee = colleague(owner, "Lee", Role.LEAD)
    study = {"name": "S", "rubric": "R"}
    assert Api(lee, []).post("studies/", 403, **study)["problems"] == [
        "This token lacks the scope “studies”."
    ]
    Api(lee, [Scope.RUNS, Scope.REVIEW]).post("studies/", 403, **study)
    api = Api(lee, [Scope.STUDIES])
    api.post("studies/", 201, **study)
    change_role(actor=owner, member=lee, role=Role.VIEWER)
    api.post("studies/", 403, **study)
    with pytest.raises(InputError, match="does not allow a token"):
        Api(lee, [Scope.RUNS])


def test_no_write_is_open_to_a_token_that_only_reads(owner):
    api, paths = Api(owner, []), Client().get("/api/v1/schema/").json()["paths"]
    writes = [(m, path) for path, methods in paths.items() for m in methods if m != "get"]
    assert len(writes) > 20
    for method, path in writes:
        refusal = api.send(method, path.removeprefix("/api/v1/").format(id=1), 403)
        assert "None" not in refusal["problems"][0], path


def test_a_browser_session_needs_its_csrf_token_to_write(owner):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(owner.user)
    assert browser.get("/api/v1/studies/").status_code == 200
    sent = browser.post("/api/v1/studies/", {"name": "S", "rubric": "R"}, "application/json")
    assert sent.status_code == 403

    browser.get("/tokens/")
    header = {"X-CSRFToken": browser.cookies["csrftoken"].value}
    path = f"/api/v1/studies/{invoice_study(owner, 0).pk}/import/"
    assert browser.post(path, "case,text\na,b", "text/csv", headers=header).status_code == 200
    assert browser.post(path, "[" * 100_000, "application/json", headers=header).status_code == 422
    assert browser.post(path, {"file": "in a form"}, headers=header).status_code == 415


def test_another_workspace_is_simply_missing(owner, outsider, worker, judge_server):
    judge_server.answer = swayed_by_experts
    study = invoice_study(owner)
    run = audit(owner, study, judge_server)
    # The token keeps to its own workspace, even though its maker belongs to both.
    owner.workspace.members.create(user=outsider.user, name="Oz", role=Role.OWNER)
    ours, theirs = Api(owner), Api(outsider)
    paths = [f"runs/{run.pk}/{part}" for part in ("report/", "calls/", "transitions/")]
    paths += [f"runs/{run.pk}/exports/calls.csv", f"studies/{study.pk}/exports/cases.csv"]
    paths += [f"transitions/{run.transitions.first().pk}/"]
    for name, resource in RESOURCES.items():
        if hasattr(resource, "list"):
            own = {row["id"] for row in ours.rows(f"{name}/")}
            assert not own & {row["id"] for row in theirs.rows(f"{name}/")}
            paths += [f"{name}/{pk}/" for pk in sorted(own)[:1]]
    missing = theirs.get("studies/999999/", 404)
    for path in paths:
        ours.get(path)
        assert theirs.get(path, 404) == missing, path
    assert theirs.post("cases/", 404, study=study.pk, text="x") == missing
    assert theirs.post("protocols/", 404, study=study.pk) == missing
    assert theirs.rows("cases/", study=study.pk) == []


def test_too_many_requests_are_told_how_long_to_wait(owner, monkeypatch):
    monkeypatch.setitem(UserRateThrottle.THROTTLE_RATES, "user", "2/min")
    first, second = Api(owner), Api(owner)
    first.get("me/"), second.get("me/")
    response = first.client.get("/api/v1/me/")
    assert (response.status_code, response.json()["code"]) == (429, "throttled")
    assert 0 < int(response["Retry-After"]) <= 60
