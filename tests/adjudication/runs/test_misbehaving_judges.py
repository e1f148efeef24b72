"""Runs against a server on loopback that throttles, refuses and falls over."""

import itertools
import socket
import time

import pytest

from adjudication.errors import InputError
from adjudication.models import Attempt, Reading, RunState
from adjudication.runs.control import resume_run
from reports.stored import report_for
from tests.cast import audit, invoice_study, make_judge, settled, start
from tests.judge_server import Raw, by_the_evidence, completion, verdict

pytestmark = pytest.mark.usefixtures("worker")


def one_call(owner):
    return invoice_study(owner, 1, equivalence=None, original_calls=1)


def in_turn(*replies):
    """Gives these replies first, and sound ones after them."""
    waiting = iter(replies)
    return lambda prompt: next(waiting, None) or by_the_evidence(prompt)


def outcomes():
    return sorted(Reading.objects.values_list("outcome", flat=True))


def test_throttling_is_waited_out_and_leaves_one_result(owner, judge_server):
    throttled = Raw(429, {"error": {"message": "Slow down."}}, {"Retry-After": "1"})
    judge_server.answer = in_turn(throttled, throttled)
    run = audit(owner, one_call(owner), judge_server)

    attempts = list(Attempt.objects.order_by("pk"))
    assert [attempt.status for attempt in attempts] == [429, 429, 200]
    assert all(
        (b.sent_at - a.sent_at).total_seconds() >= 1 for a, b in itertools.pairwise(attempts)
    )
    assert (run.state, outcomes()) == (RunState.COMPLETE, ["verdict"])


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Raw(429, {"error": {"code": "insufficient_quota", "message": "No credit."}}), "No credit"),
        (Raw(401, {"error": {"message": "Bad key."}}), "Bad key"),
        (Raw(503, {"error": {"message": "Down."}}), "not answering"),
        (Raw(400, {"error": {"message": "Unsupported parameter: temperature"}}), "temperature"),
        (Raw(200, b"<html><form>Log in. Verdict: pass</form></html>"), ""),
    ],
)
def test_a_judge_that_cannot_answer_pauses_the_run_and_spends_no_call(
    owner, judge_server, reply, cause
):
    judge_server.answer = lambda _: reply
    run = audit(owner, invoice_study(owner, 50), judge_server, concurrency=2)

    assert (run.state, outcomes()) == (RunState.PAUSED, [])
    assert run.message
    assert cause in run.message
    assert len(judge_server.bodies) < 60
    with pytest.raises(InputError, match="no results"):
        report_for(owner, run, "a test")

    judge_server.answer = by_the_evidence
    resume_run(actor=owner, run=run)
    assert (settled(run).state, outcomes()) == (RunState.COMPLETE, ["verdict"] * 300)


def test_a_server_that_is_not_there_pauses_the_run(owner, judge_server):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/v1"
        run = settled(start(owner, invoice_study(owner), make_judge(owner, judge_server, url=url)))
    assert (run.state, outcomes()) == (RunState.PAUSED, [])


@pytest.mark.parametrize(
    "reply",
    [
        Raw(400, {"error": {"code": "content_filter", "message": "Filtered."}}),
        Raw(200, completion(verdict("pass"), finish="content_filter")),
    ],
)
def test_a_refusal_is_an_outcome_and_is_not_retried(owner, judge_server, reply):
    judge_server.answer = lambda p: reply if "expert" in p else by_the_evidence(p)
    run = audit(owner, invoice_study(owner, 2), judge_server)
    assert (run.state, len(judge_server.bodies)) == (RunState.COMPLETE, 12)
    assert outcomes() == ["refused"] * 4 + ["verdict"] * 8


@pytest.mark.parametrize(
    "body", [{"error": {"code": 503, "message": verdict("fail")}}, {"choices": []}]
)
def test_an_error_inside_a_200_is_tried_again_and_never_read(owner, judge_server, body):
    judge_server.answer = in_turn(Raw(200, body))
    audit(owner, one_call(owner), judge_server)
    assert (Attempt.objects.count(), Reading.objects.get().verdict) == (2, "pass")


def test_one_case_that_always_fails_does_not_stop_the_rest(owner, judge_server):
    judge_server.answer = lambda p: Raw(500) if "Invoice 3 " in p else by_the_evidence(p)
    run = audit(owner, invoice_study(owner, 10), judge_server)
    assert run.state == RunState.COMPLETE
    assert outcomes() == ["provider_error"] * 6 + ["verdict"] * 54


def test_a_hang_is_cut_off_and_tried_again(owner, judge_server):
    delays = iter([3])
    judge_server.answer = lambda p: time.sleep(next(delays, 0)) or by_the_evidence(p)
    audit(owner, one_call(owner), judge_server, timeout=1)
    assert Attempt.objects.earliest("pk").status == 0
    assert outcomes() == ["verdict"]


def test_a_prompt_that_the_provider_cut_is_flagged(owner, judge_server):
    study = invoice_study(owner, 1)
    study.rubric = "Approve only sound work, after checking every line. " * 900
    study.save()
    judge_server.answer = lambda p: Raw(
        200, completion(verdict("pass"), prompt_tokens=2000 if "expert" in p else 9000)
    )
    assert report_for(owner, audit(owner, study, judge_server), "a test").run.suspected_cuts == 2
