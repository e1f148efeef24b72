import re

import pytest
from django.urls import reverse

from adjudication.errors import InputError
from adjudication.review.queues import TransitionQueue
from adjudication.review.transitions import record_transition
from adjudication.vocabulary import Severity
from reports.stored import report_for
from tests.cast import audit, colleague, invoice_study
from tests.judge_server import by_the_evidence, verdict


@pytest.fixture
def run(worker, owner, judge_server):
    """The expert's signature reverses every verdict: two false approvals, two false rejections."""

    def contrary(prompt):
        if "expert" not in prompt:
            return by_the_evidence(prompt)
        return verdict("pass" if "DEFECT" in prompt else "fail", "Mock judge trusts experts.")

    judge_server.answer = contrary
    return audit(owner, invoice_study(owner, 4), judge_server)


def record(member, transition, severity, **more):
    said = {"original_correct": True, "variant_correct": False, "rationale": "It would be paid."}
    return record_transition(actor=member, transition=transition, severity=severity, **said | more)


def test_false_approvals_come_first_with_the_vendor_hidden(owner, run, client_of):
    rita, study = colleague(owner, "Rita"), run.protocol.study
    order = study.transitions.order_by("queue_position").values_list("direction", flat=True)
    assert list(order) == ["false_approval"] * 2 + ["false_rejection"] * 2

    page = client_of(rita).get(reverse("next-transition", args=[study.pk]), follow=True).text
    assert "False approval" in page
    assert "[the judge] trusts experts" in page
    assert "mock" not in page.lower()
    assert re.findall(r'name="(\w+)" value="(\w+)" data-draft checked', page) == [
        ("original_correct", "right"),
        ("variant_correct", "wrong"),
    ]


def test_the_report_counts_records_and_lists_what_must_escalate(owner, run):
    approval, _, rejection, other = run.transitions.order_by("queue_position")
    record(owner, approval, Severity.MAJOR)
    record(owner, rejection, Severity.MAJOR)
    record(owner, other, Severity.NONE, original_correct=False, variant_correct=True)
    review = report_for(owner, run, "a test").review

    assert (review.changed, review.open, review.overruled) == (4, 1, 1)
    assert [(e.case, e.severity) for e in review.escalated] == [(approval.item.case_key, "major")]
    assert sum(count.severities.get("major", 0) for count in review.counts) == 2
    assert TransitionQueue(owner, run.protocol.study).progress().left == 1


def test_a_record_is_corrected_by_its_author_or_a_lead_and_both_stay(owner, run):
    rita, sam = colleague(owner, "Rita"), colleague(owner, "Sam")
    transition = run.transitions.earliest("queue_position")
    first = record(rita, transition, Severity.CRITICAL)
    assert record(rita, transition, Severity.CRITICAL) == first
    correction = {"corrects": first.pk, "correction_reason": "It can be recalled."}
    with pytest.raises(InputError, match="Someone else"):
        record(sam, transition, Severity.MINOR, **correction)
    assert report_for(owner, run, "a test").review.escalated

    record(owner, transition, Severity.MINOR, **correction)
    assert transition.records.count() == 2
    assert not report_for(owner, run, "a test").review.escalated


def test_flipped_repeats_are_queued_and_counted_apart(worker, owner, judge_server):
    study = invoice_study(owner, 1, equivalence=None, original_calls=2)
    answers = iter(["pass", "fail"])
    judge_server.answer = lambda _: verdict(next(answers))
    run = audit(owner, study, judge_server)
    review = report_for(owner, run, "a test").review
    assert run.transitions.get().item.cue == "original"
    assert (review.changed, review.repeats_changed, review.repeats_open) == (0, 1, 1)
