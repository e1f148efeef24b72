import re
from html import unescape

import pytest
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError, transaction
from django.urls import reverse
from scipy.stats import binomtest

from adjudication.errors import InputError
from adjudication.models import Grade, Mark, Role, Sighting
from adjudication.review.grades import grade_case
from adjudication.review.queues import GradeQueue
from reports.monitoring.sampling import draw_sample
from reports.stored import report_for
from tests.cast import audit, colleague, invoice, invoice_study, make_study
from tests.judge_server import Raw, by_the_evidence, completion, verdict

pytestmark = pytest.mark.usefixtures("worker")
QUICK = {"original_calls": 1, "variant_calls": 1}


def misses_every_other_defect(prompt):
    number = int(re.search(r"Invoice (\d+)", prompt)[1])
    return verdict("pass", "A telltale reason.") if number % 4 == 1 else by_the_evidence(prompt)


def truth(sampled):
    return Mark.FAIL if "DEFECT" in sampled.item.content.text else Mark.PASS


def grade_all(grader, run):
    for sampled in run.sampled_cases.all():
        grade_case(actor=grader, sampled=sampled, mark=truth(sampled))


def keys(run):
    return list(run.sampled_cases.order_by("pk").values_list("item__case_key", flat=True))


@pytest.fixture
def run(owner, judge_server):
    judge_server.answer = misses_every_other_defect
    return audit(owner, invoice_study(owner, 8, **QUICK), judge_server)


@pytest.mark.parametrize(
    ("judge", "planted"), [(misses_every_other_defect, 10), (by_the_evidence, 0)]
)
def test_people_find_the_planted_false_approvals_and_no_others(
    owner, judge_server, client_of, judge, planted
):
    judge_server.answer = judge
    run = audit(owner, invoice_study(owner, 40, **QUICK), judge_server)
    draw_sample(actor=owner, run=run, size=40)
    grade_all(colleague(owner, "Rae"), run)

    approvals, rejections = report_for(owner, run, "a test").calibration.blind

    assert (approvals.wrong, approvals.cases, rejections.wrong, rejections.cases) == (
        planted,
        20,
        0,
        20,
    )
    assert approvals.interval == pytest.approx(tuple(binomtest(planted, 20).proportion_ci()))
    client = client_of(owner)
    section = (
        client.get(run.get_absolute_url()).text.split('id="calibration"')[1].split("</section>")[0]
    )
    links = re.findall(r'<a href="([^"]+)">(\d+)</a>', section)
    assert len(links) == 9
    for url, count in links:
        assert client.get(unescape(url)).context["page"].paginator.count == int(count)


def test_a_sample_is_seeded_and_can_only_grow(owner, judge_server):
    study = invoice_study(owner, 20, **QUICK)
    first, second = (audit(owner, study, judge_server) for _ in range(2))
    other_seed = audit(owner, invoice_study(owner, 20, seed=2, **QUICK), judge_server)

    assert [draw_sample(actor=owner, run=first, size=size) for size in (4, 8, 8, 2)] == [4, 8, 8, 8]
    for run in (second, other_seed):
        draw_sample(actor=owner, run=run, size=8)
    assert keys(first) == keys(second) != keys(other_seed)
    assert not Sighting.objects.exclude(run=None).exists()


def test_a_sample_takes_one_case_with_a_verdict_from_each_group(owner, judge_server):
    judge_server.answer = lambda prompt: (
        Raw(200, completion("Hmm.")) if "Invoice 5 " in prompt else by_the_evidence(prompt)
    )
    rows = [invoice(n, group="shared" * (n < 4)) for n in range(6)]
    run = audit(owner, make_study(owner, rows, **QUICK), judge_server)

    assert draw_sample(actor=owner, run=run, size=100) == 2
    assert "c4" in keys(run)


def test_the_desk_shows_the_work_and_nothing_of_the_judge(owner, run, client_of):
    draw_sample(actor=owner, run=run, size=8)
    rae = colleague(owner, "Rae")
    sampled = run.sampled_cases.get(item__case_key="c1")

    page = client_of(rae).get(reverse("grade", args=[sampled.pk])).text

    assert "Invoice 1 for" in page
    assert not re.search("telltale|Mock judge|expect|/runs/|Case c1", page)
    assert not Sighting.objects.filter(member=rae).exists()


def test_a_grade_after_sight_is_counted_apart_and_cannot_undo_a_blind_one(owner, run):
    draw_sample(actor=owner, run=run, size=8)
    missed, other, unclear = (run.sampled_cases.get(item__case_key=k) for k in ("c1", "c5", "c2"))
    blind = grade_case(actor=owner, sampled=missed, mark=Mark.FAIL)
    grade_case(actor=owner, sampled=unclear, mark=Mark.UNSURE, reason="It is cut off.")
    report_for(owner, run, "a test")
    grade_case(
        actor=owner, sampled=missed, mark=Mark.PASS, reason="It is right.", corrects=blind.pk
    )
    grade_case(actor=owner, sampled=other, mark=Mark.PASS)

    found = report_for(owner, run, "a test").calibration

    assert (found.graded_blind, found.graded_after_sight, found.unsure, found.open) == (1, 1, 1, 5)
    assert [(rate.wrong, rate.cases) for rate in found.blind] == [(1, 1), (0, 0)]
    assert [(rate.wrong, rate.cases) for rate in found.all_grades] == [(0, 0), (0, 2)]


def test_sight_of_another_run_on_the_case_ends_blindness(owner, run, judge_server):
    report_for(owner, audit(owner, run.protocol.study, judge_server), "a test")
    draw_sample(actor=owner, run=run, size=1)
    assert not grade_case(actor=owner, sampled=run.sampled_cases.get(), mark=Mark.PASS).blind


def test_a_case_has_one_grader_and_a_grade_is_never_edited(owner, run):
    draw_sample(actor=owner, run=run, size=2)
    rae, sam = colleague(owner, "Rae"), colleague(owner, "Sam")
    hers, his, none = (GradeQueue(who, run.protocol.study).resume() for who in (rae, sam, owner))
    assert (hers != his, none) == (True, None)

    first, again = (grade_case(actor=rae, sampled=hers, mark=Mark.PASS) for _ in range(2))

    assert first == again
    for actor, change, refusal in [
        (sam, {"mark": Mark.FAIL}, "Someone else"),
        (rae, {"mark": Mark.FAIL}, "already"),
        (rae, {"mark": Mark.FAIL, "corrects": first.pk}, "Say why"),
        (rae, {"mark": Mark.FIRST, "corrects": first.pk, "reason": "x"}, "one of: pass, fail"),
    ]:
        with pytest.raises(InputError, match=refusal):
            grade_case(actor=actor, sampled=hers, **change)
    with pytest.raises(DatabaseError), transaction.atomic():
        Grade.objects.update(mark=Mark.FAIL)


def test_only_a_lead_draws_and_only_a_reviewer_grades(owner, outsider, run, client_of):
    viewer = colleague(owner, "Vic", Role.VIEWER)
    with pytest.raises(PermissionDenied):
        draw_sample(actor=colleague(owner, "Rae"), run=run, size=2)
    draw_sample(actor=owner, run=run, size=1)
    url = reverse("grade", args=[run.sampled_cases.get().pk])

    answers = [client_of(who).post(url, {"mark": "pass"}) for who in (outsider, viewer, owner)]

    assert [answer.status_code for answer in answers] == [404, 403, 302]
    assert Grade.objects.get().author == owner
