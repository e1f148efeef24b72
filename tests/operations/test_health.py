import json
import logging
import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone

from adjudication import heartbeats
from adjudication.events import log
from adjudication.models import Heartbeat, Run
from adjudication.people.links import create_login_link
from adjudication.sweeping import sweep
from adjudication.views.people import accounts
from judgeaudit.logs import JsonFormatter
from tests.cast import invoice_study, make_judge, start

LONG_AGO = timezone.now() - timedelta(hours=1)


@pytest.fixture
def logged(caplog):
    caplog.set_level(logging.INFO, "judgeaudit")
    caplog.handler.setFormatter(JsonFormatter())
    return lambda: list(map(json.loads, caplog.text.splitlines()))


def test_a_crash_is_logged_without_the_link_or_the_text(owner, client, logged, monkeypatch):
    def crash(link):
        raise ValueError("Confidential invoice")

    monkeypatch.setattr(accounts, "use_up", crash)
    client.raise_request_exception = False
    link = create_login_link(user=owner.user)
    client.get(f"{link}?q=Confidential")
    error, request = logged()
    assert (error["error"], error["route"]) == ("ValueError", "/login/<str:token>/")
    assert error["stack"][-1].endswith("in crash")
    assert error["message"] == "request failed with status 500"
    assert (request["status"], request["route"]) == (500, "/login/<str:token>/")
    assert "Confidential" not in str(logged())
    assert link.split("/")[2] not in str(logged())


def test_what_libraries_fill_in_is_withheld(logged):
    library = logging.getLogger("library")
    library.error("Task %(name)s raised %(exc)s", {"name": "Secret", "exc": KeyError("Secret")})
    library.error("Cannot reach redis://:Secret@redis/0\nSecret")
    library.error(ValueError("Secret"))
    logging.getLogger("adjudication.runs").error("Left run %s: %r", 7, KeyError("Secret"))
    assert [line["message"] for line in logged()] == [
        "Task … raised KeyError",
        "Cannot reach …",
        "ValueError",
        "Left run 7: 'KeyError'",
    ]


def test_work_is_healthy_only_with_a_live_worker(owner, client):
    assert client.get("/health/ready/").json() == {"database": True, "migrations": True}
    sweep()
    heartbeats.beat("machine:1")
    assert client.get("/health/work/").status_code == 200
    Heartbeat.objects.filter(name="machine:1").update(seen_at=LONG_AGO)
    reply = client.get("/health/work/")
    assert (reply.status_code, reply.json()["workers"]) == (503, False)


def test_an_owner_sees_their_own_stuck_runs(owner, outsider, client_of, judge_server):
    for actor in (owner, outsider):
        start(actor, invoice_study(actor), make_judge(actor, judge_server))
    client = client_of(owner)
    assert "No worker is running" in client.get("/workspace/workers/").text
    heartbeats.beat("machine:1")
    assert "nothing is stuck" in client.get("/workspace/workers/").text
    Run.objects.update(lease_until=LONG_AGO)
    assert "1 piece of work is stuck" in client.get("/workspace/workers/").text


def test_an_owner_searches_their_own_audit_log(
    owner, outsider, client_of, django_assert_max_num_queries
):
    for number in range(60):
        log(owner, "froze a protocol", f"<b>Protocol {number}</b>")
    log(outsider, "froze a protocol", "Theirs")
    client = client_of(owner)
    with django_assert_max_num_queries(9):
        page = client.get("/workspace/", {"q": "FROZE"}).text
    assert "60 entries" in page
    assert "&lt;b&gt;Protocol 59" in page
    assert "Theirs" not in page
    assert client.get("/workspace/", {"q": "\0"}).status_code == 200


def test_the_deployment_check_is_clean(command):
    command.env["JUDGEAUDIT_URL"] = "https://audit.example.com"
    checked = command("check", "--deploy", "--fail-level", "WARNING")
    assert (checked.returncode, checked.stderr) == (0, "")


def test_every_setting_is_documented():
    root = Path(__file__).parents[2]
    source = "".join(path.read_text() for path in root.glob("judgeaudit/settings/*.py"))
    read = set(re.findall(r'\.(?:str|int|float|bool|list)\("([A-Z_]+)"', source))
    assert len(read) > 15
    assert read - set(re.findall(r"`([A-Z_]+)`", (root / "docs/settings.md").read_text())) == set()
