"""What the drill does, and what it checks."""

import statistics
import sys
import threading
import time
from collections import Counter

import msgspec
from django.db import connection, transaction
from django.db.models import Count, Sum

from adjudication import heartbeats
from adjudication.models import Call, EquivalenceDecision, Reading, Role, Run, RunState
from adjudication.people.accounts import create_user, create_workspace
from adjudication.people.links import create_login_link
from adjudication.vocabulary import Equivalence
from benchmarks.drill_judge import ANSWERING, HANGING, THROTTLING
from benchmarks.drill_reviewer import Reviewer
from reports.stored import report_for
from tests import cast

CALLS_A_CASE = {"original_calls": 3, "variant_calls": 2}
OUTAGE_SECONDS = 3
TIMEOUT_SECONDS = 5


class Drill:
    def __init__(self, size, deployment, database, broker, judge):
        self.size, self.deployment, self.judge = size, deployment, judge
        self.database, self.broker = database, broker
        self.deadline = time.monotonic() + size.patience
        self.owner, self.neighbour = _founder("Big"), _founder("Small")
        self.faults, self.finished = [], threading.Event()

    def perform(self):
        size = self.size
        self.workers = [self.deployment.start("worker") for _ in range(size.workers)]
        self.deployment.start("beat")
        self.deployment.start("web")
        cases = size.calls // size.runs // sum(CALLS_A_CASE.values())
        study = cast.invoice_study(self.owner, cases, **CALLS_A_CASE)
        self.deployment.wait_for("/health/work/")
        self._until(lambda: heartbeats.live_workers().count() == size.workers)

        undisturbed = self._start(self.owner, study, "Undisturbed", concurrency=128)
        self._wait_for([undisturbed])
        answered_before = self.judge.requests[ANSWERING]
        reviewers = self._reviewers()
        with transaction.atomic():  # so that none begins before all are planned
            self.runs = [self._start(self.owner, study, f"Disturbed {n}") for n in range(size.runs)]
        started = time.monotonic()
        for reviewer in reviewers:
            reviewer.start()
        small, small_seconds = self._small_run()
        not_starved = small.complete and self._done() < size.calls / 2
        self._strike()
        self._wait_for(self.runs)
        seconds = time.monotonic() - started
        self.finished.set()
        for reviewer in reviewers:
            reviewer.join()

        acknowledged = Counter(reason for r in reviewers for reason in r.acknowledged)
        stored = Counter(
            EquivalenceDecision.objects.filter(declared_in_file=False).values_list(
                "reason", flat=True
            )
        )
        waits = [wait for reviewer in reviewers for wait in reviewer.seconds]
        planned = sum(run.calls_planned for run in self.runs)
        answered = self.judge.requests[ANSWERING] - answered_before - small.calls_planned
        expected = self._results(undisturbed)
        return {
            "checks": {
                "every fault struck while calls were open": all(
                    f["calls_done"] < planned for f in self.faults
                ),
                "every call has exactly one outcome": self._outcomes_a_call() == {1: planned},
                "every report equals the undisturbed one": all(
                    self._results(run) == expected for run in self.runs
                ),
                "no acknowledged decision is lost or doubled": bool(stored)
                and stored == acknowledged,
                "every reviewer decided": all(reviewer.acknowledged for reviewer in reviewers),
                "the small run was not starved": not_starved,
            },
            "calls": planned,
            "seconds": round(seconds),
            "calls_asked_again": answered - planned,
            "requests_throttled": self.judge.requests[THROTTLING],
            "requests_hung": self.judge.requests[HANGING],
            "decisions": len(waits),
            "decision_ms_median_and_95th": [
                round(1000 * statistics.quantiles(waits, n=20)[n]) for n in (9, 18)
            ],
            "reviewers_failed_requests": sum(reviewer.failed_requests for reviewer in reviewers),
            "small_run_seconds": round(small_seconds, 1),
            "database_mb": _database_megabytes(),
            "faults": self.faults,
        }

    def _strike(self):
        faults = {
            "a worker is killed": self._kill_a_worker,
            "the judge throttles": lambda: self.judge.misbehave(THROTTLING, OUTAGE_SECONDS),
            "Redis is flushed": self.broker.flush,
            "the judge hangs": lambda: self.judge.misbehave(HANGING, OUTAGE_SECONDS),
            "Redis is killed and restarted": lambda: _restart(self.broker),
            "PostgreSQL is crashed and restarted": lambda: _restart(self.database),
            "every worker is killed": lambda: self._replace(*self.workers),
        }
        first = self._done()
        for number, (name, fault) in enumerate(faults.items(), 1):
            due = first + (0.8 * self.size.calls - first) * number / len(faults)
            self._until(lambda due=due: self._done() >= due)
            fault()
            connection.close()
            ended, done = time.monotonic(), self._done()
            self._until(lambda done=done: self._done() > done or done == self.size.calls)
            pause = round(time.monotonic() - ended, 1)
            self.faults.append(
                {"fault": name, "calls_done": done, "seconds_to_next_outcome": pause}
            )
            print(self.faults[-1], file=sys.stderr)

    def _kill_a_worker(self):
        holder = self._until(lambda: self._rows().exclude(leased_by="").first()).leased_by
        self._replace(*(w for w in self.workers if holder.endswith(f":{w.pid}")))

    def _replace(self, *workers):
        assert workers
        for worker in workers:
            self.deployment.kill(worker)
        self.workers = [w for w in self.workers if w not in workers]
        self.workers += [self.deployment.start("worker") for _ in workers]

    def _small_run(self):
        study = cast.invoice_study(self.neighbour, 10, **CALLS_A_CASE)
        busy = min(self.size.runs, self.size.workers)
        self._until(lambda: self._rows().exclude(leased_by="").count() == busy)
        started, run = time.monotonic(), self._start(self.neighbour, study, "Small", concurrency=8)
        self._wait_for([run])
        return run, time.monotonic() - started

    def _reviewers(self):
        pairs = 40 * self.size.reviewers
        study = cast.invoice_study(
            self.owner, pairs, equivalence=Equivalence.UNRESOLVED, reviewers_per_pair=2
        )
        reviewers = []
        for number in range(self.size.reviewers):
            member = cast.colleague(self.owner, f"Reviewer{number}", Role.REVIEWER)
            link = create_login_link(user=member.user)
            reviewers.append(
                Reviewer(
                    self.deployment.url,
                    link,
                    study.pk,
                    thinking=self.size.thinking,
                    stop=self.finished,
                )
            )
        return reviewers

    def _start(self, actor, study, name, concurrency=None):
        version = cast.make_judge(actor, self.judge, name)
        concurrency = concurrency or self.size.concurrency
        return cast.start(actor, study, version, concurrency=concurrency, timeout=TIMEOUT_SECONDS)

    def _wait_for(self, runs):
        unfinished = Run.objects.filter(pk__in=[r.pk for r in runs]).exclude(
            state=RunState.COMPLETE
        )
        self._until(lambda: not unfinished.exists())
        for run in runs:
            run.refresh_from_db()

    def _until(self, condition):
        while not (found := condition()):
            paused = Run.objects.filter(state=RunState.PAUSED).values_list("message", flat=True)
            if paused or time.monotonic() > self.deadline:
                log = self.deployment.log("worker")[-6000:]
                raise RuntimeError(f"The work has stopped. {list(paused)}\n{log}")
            time.sleep(0.1)
        return found

    def _rows(self):
        return Run.objects.filter(pk__in=[run.pk for run in self.runs])

    def _done(self):
        return self._rows().aggregate(done=Sum("calls_done"))["done"]

    def _outcomes_a_call(self):
        calls = Call.objects.filter(run__in=self.runs).annotate(outcomes=Count("readings"))
        return Counter(calls.values_list("outcomes", flat=True))

    def _results(self, run):
        """The report but for the run's own name and dates, and each trial's outcome and verdict."""
        report = msgspec.to_builtins(report_for(self.owner, run, "the drill")) | {"run": None}
        columns = ("call__trial__item", "call__trial__number", "outcome", "verdict")
        return report, sorted(Reading.objects.filter(call__run=run).values_list(*columns))


def _founder(name):
    user = create_user(email=f"{name.lower()}@example.com")
    return create_workspace(user=user, name=name, owner_name=name)


def _restart(service):
    service.stop()
    time.sleep(OUTAGE_SECONDS)
    service.start()


def _database_megabytes():
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())")
        return cursor.fetchone()[0] // 10**6
