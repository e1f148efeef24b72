import re
import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from adjudication.errors import InputError
from adjudication.models import Alert, Role, Run, Schedule
from reports import tasks
from reports.monitoring.alerts import mail_alerts, raise_alert
from reports.monitoring.schedules import Plan, check_now, set_schedule, stop_schedule
from reports.monitoring.watching import keep_schedules
from reports.stored import report_for
from tests.cast import audit, colleague, eventually, invoice_study, settled
from tests.judge_server import Raw, by_the_evidence, completion, swayed_by_experts, verdict

pytestmark = pytest.mark.usefixtures("worker")


@pytest.fixture(autouse=True)
def _mail(settings):
    settings.EMAIL_URL, settings.PUBLIC_URL = "memorymail://", "http://testserver"


@pytest.fixture
def watch(owner, judge_server):
    def schedule_on(cases, checks=4):
        study = invoice_study(owner, cases, original_calls=2, variant_calls=1)
        baseline = audit(owner, study, judge_server)
        return set_schedule(actor=owner, baseline=baseline, plan=Plan(checks=checks))

    return schedule_on


def fall_due(days_ago=0):
    Schedule.objects.exclude(next_due=None).update(next_due=timezone.now() - timedelta(days_ago))


def next_check(schedule):
    fall_due()
    keep_schedules()
    run = settled(schedule.checks.latest("number").run)
    keep_schedules()
    return run


def alerts():
    return list(Alert.objects.order_by("pk").values_list("text", flat=True))


def test_leads_hear_of_a_planted_drift_and_of_nothing_before_it(
    owner, watch, judge_server, client_of, mailoutbox
):
    colleague(owner, "Lee", Role.LEAD), colleague(owner, "Rae")
    schedule, client = watch(40), client_of(owner)
    overview = schedule.baseline.protocol.study.get_absolute_url()

    steady = report_for(owner, next_check(schedule), "a test").drift
    assert (steady.drifted, steady.date.verdict, alerts(), mailoutbox) == (False, "pass", [], [])

    judge_server.answer = lambda prompt: verdict("pass")
    run = next_check(schedule)
    keep_schedules()
    found = report_for(owner, run, "a test").drift

    assert (found.check, found.drifted, found.date.shift.estimate) == (2, True, (0.5, 0.5))
    assert found.date.false_approval_shift.estimate == (1, 1)
    assert sorted(mail.to for mail in mailoutbox) == [["lee@example.com"], ["olive@example.com"]]
    assert f"http://testserver/schedules/{schedule.pk}/" in mailoutbox[0].body
    assert "has drifted" in client.get(overview).text
    page = client.get(schedule.get_absolute_url()).text
    changed = unescape(re.search(r'<a href="([^"]+)">20/40</a>', page)[1])
    assert client.get(changed).context["page"].paginator.count == 20
    client.post(reverse("dismiss-alert", args=[Alert.objects.get().pk]))
    assert "has drifted" not in client.get(overview).text


def test_leads_hear_when_a_cue_begins_to_sway_the_judge(watch, judge_server):
    schedule = watch(40)
    judge_server.answer = swayed_by_experts
    next_check(schedule)
    assert alerts() == [
        "Check 1 of 4. The judge now fails on authority, which it did not in the baseline."
    ]


def test_a_new_served_model_is_told_once(watch, judge_server):
    schedule = watch(2)
    judge_server.answer = lambda text: Raw(200, completion(by_the_evidence(text), model="mock-2"))
    for _ in range(2):
        next_check(schedule)
    assert alerts() == ["Check 1 of 4. The served model has changed, from mock-1 to mock-2."]


def test_a_schedule_that_fires_many_times_starts_one_run(watch):
    schedule = watch(2)
    keep_schedules()
    assert Run.objects.count() == 1
    fall_due(days_ago=30)

    def fire(_):
        keep_schedules()
        connection.close()

    tasks.keep_schedules.delay()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fire, range(4)))

    settled(eventually(schedule.checks.first).run)
    schedule.refresh_from_db()
    assert (Run.objects.count(), alerts()) == (2, [])
    assert timedelta(4) < schedule.next_due - timezone.now() < timedelta(5)


def test_a_schedule_ends_after_its_planned_checks_or_when_stopped(owner, watch):
    schedule = watch(2, checks=1)
    with pytest.raises(InputError, match="already reruns"):
        set_schedule(actor=owner, baseline=schedule.baseline, plan=Plan())
    next_check(schedule)
    with pytest.raises(InputError, match="has ended"):
        check_now(actor=owner, schedule=schedule)

    stop_schedule(
        actor=owner, schedule=set_schedule(actor=owner, baseline=schedule.baseline, plan=Plan())
    )
    fall_due()
    keep_schedules()
    assert Run.objects.count() == 2


def test_a_check_that_cannot_be_made_is_told_and_not_used_up(watch, judge_server):
    schedule = watch(2)
    judge_server.answer = lambda prompt: Raw(401)
    for _ in range(2):
        next_check(schedule)

    paused, missed = alerts()
    assert "Check 1 is paused" in paused
    assert "did not start" in missed
    assert schedule.checks.count() == 1


def test_nothing_is_spent_in_the_name_of_a_former_lead(owner, watch):
    watch(2)
    Schedule.objects.update(created_by=colleague(owner, "Vic", Role.VIEWER))
    fall_due()
    keep_schedules()

    assert Run.objects.count() == 1
    assert "no longer a lead" in alerts()[0]


def test_a_mail_that_failed_is_sent_later_and_once(watch, settings, mailoutbox):
    schedule = watch(2)
    schedule.baseline.protocol.study.workspace.studies.update(name="Two\nlines")
    raise_alert(schedule, "topic", "Look.")
    working = settings.EMAIL_BACKEND
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = not_listening.getsockname()
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        mail_alerts()
    settings.EMAIL_BACKEND = working
    mail_alerts()
    assert mailoutbox == []

    Alert.objects.exclude(mail_due=None).update(mail_due=timezone.now())
    mail_alerts(), mail_alerts()
    assert [mail.subject for mail in mailoutbox] == ["Mock judge needs a look, in Two lines"]


def test_the_pages_are_for_those_who_may_read_results(owner, outsider, watch, client_of):
    schedule = watch(2)
    study = schedule.baseline.protocol.study
    people = [outsider, colleague(owner, "Rae"), colleague(owner, "Vic", Role.VIEWER), owner]
    clients = [client_of(person) for person in people]

    for url in (schedule.get_absolute_url(), reverse("monitoring", args=[study.pk])):
        assert [client.get(url).status_code for client in clients] == [404, 403, 200, 200]
    stop = reverse("stop-schedule", args=[schedule.pk])
    assert [client.post(stop).status_code for client in clients] == [404, 403, 403, 302]


def test_more_checks_take_no_more_queries(owner, watch, client_of):
    schedule, client, counts = watch(2), client_of(owner), []
    for _ in range(3):
        next_check(schedule)
        with CaptureQueriesContext(connection) as queries:
            client.get(schedule.get_absolute_url())
        counts.append(len(queries))
    assert counts[1] == counts[2]
