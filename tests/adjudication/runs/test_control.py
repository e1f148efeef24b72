"""Limits, caps, pausing, cancelling, and the lease that keeps two workers apart."""

import itertools
import threading
import time

import pytest
from django.utils import timezone

from adjudication.errors import InputError
from adjudication.limits import Limits
from adjudication.models import Attempt, Reading, Run, RunState
from adjudication.runs.control import cancel_run, pause_run, resume_run
from adjudication.runs.leases import Batch, Lease, LeaseLostError, wake
from tests.cast import audit, eventually, invoice_study, make_judge, settled, start
from tests.judge_server import Raw, by_the_evidence, completion


def test_concurrency_holds_however_many_workers_are_woken(worker, owner, judge_server):
    in_flight, seen = set(), []

    def answer(prompt):
        in_flight.add(threading.get_ident())
        time.sleep(0.02)
        seen.append(len(in_flight))
        in_flight.discard(threading.get_ident())
        return by_the_evidence(prompt)

    judge_server.answer = answer
    run = start(owner, invoice_study(owner, 10), make_judge(owner, judge_server), concurrency=3)
    for _ in range(5):
        wake(run.pk)
    assert settled(run).complete
    assert (max(seen), len(judge_server.bodies)) == (3, 60)


def test_the_rate_limit_spaces_requests(worker, owner, judge_server):
    audit(owner, invoice_study(owner, 1), judge_server, calls_per_minute=600)
    times = sorted(Attempt.objects.values_list("sent_at", flat=True))
    assert (times[-1] - times[0]).total_seconds() >= 0.49


@pytest.mark.parametrize(
    ("cap", "word"),
    [
        ({"cap_calls": 5}, "5 calls"),
        ({"cap_tokens": 5 * 205}, "tokens"),
        ({"cap_cost": 1, "input_price": 1000}, "cost"),
    ],
)
def test_a_cap_pauses_the_run_until_it_is_raised(worker, owner, judge_server, cap, word):
    judge_server.answer = lambda p: Raw(200, completion(by_the_evidence(p), prompt_tokens=200))
    run = audit(owner, invoice_study(owner, 2), judge_server, concurrency=1, **cap)
    assert (run.state, run.calls_done, len(judge_server.bodies)) == (RunState.PAUSED, 5, 5)
    assert word in run.message

    resume_run(actor=owner, run=run, limits=Limits())
    assert (settled(run).complete, len(judge_server.bodies)) == (True, 12)


def held_at(call, judge_server):
    """Holds that request and those after it, and slows them once the event is set."""
    go, numbers = threading.Event(), itertools.count(1)

    def answer(prompt):
        if next(numbers) >= call:
            go.wait(30)
            time.sleep(0.02)
        return by_the_evidence(prompt)

    judge_server.answer = answer
    return go


def test_pausing_keeps_what_was_in_flight_and_resuming_asks_nothing_twice(
    worker, owner, judge_server
):
    go = held_at(10, judge_server)
    run = start(owner, invoice_study(owner, 30), make_judge(owner, judge_server), concurrency=2)
    eventually(lambda: len(judge_server.bodies) >= 10)
    pause_run(actor=owner, run=run)
    go.set()
    assert settled(run).calls_done == len(judge_server.bodies) < 180

    resume_run(actor=owner, run=run, limits=Limits(concurrency=16))
    assert settled(run).complete
    assert len(judge_server.bodies) == Reading.objects.count() == 180


def test_a_cancelled_run_stops_for_good(worker, owner, judge_server):
    go = held_at(3, judge_server)
    study, version = invoice_study(owner, 30), make_judge(owner, judge_server)
    run = start(owner, study, version, concurrency=1)
    with pytest.raises(InputError, match="unfinished"):
        start(owner, study, version)
    cancel_run(actor=owner, run=run)
    go.set()
    assert settled(run).state == RunState.CANCELLED
    assert len(judge_server.bodies) < 180
    with pytest.raises(InputError, match="cannot be resumed"):
        resume_run(actor=owner, run=run)


def test_a_worker_whose_lease_ran_out_can_store_nothing(owner, judge_server):
    run = start(owner, invoice_study(owner), make_judge(owner, judge_server))
    first = Lease.take(run.pk)
    assert Lease.take(run.pk) is None
    Run.objects.update(lease_until=run.started_at.replace(year=2000))
    second = Lease.take(run.pk)

    with pytest.raises(LeaseLostError):
        first.store(Batch(), timezone.now(), "")
    assert second.store(Batch(), timezone.now(), "")
