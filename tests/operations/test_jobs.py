import threading
from datetime import timedelta

from django.db import OperationalError
from django.utils import timezone

from adjudication import jobs
from adjudication.models import Job, JobState
from tests.cast import eventually

may_finish = threading.Event()


def wait_for_the_test(job):
    jobs.report_progress(job, 1, 2)
    assert may_finish.wait(60)
    return "Done."


def lose_the_database(job):
    raise OperationalError


def expire():
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))


def test_a_working_job_shows_progress_and_keeps_its_lease(worker, owner, monkeypatch):
    monkeypatch.setattr(jobs, "RENEW_SECONDS", 0.02)
    job = jobs.start_job(owner, "Waiting", "/", wait_for_the_test)
    eventually(Job.objects.filter(done=1, total=2).exists)
    expire()
    jobs.work_on(job.pk)
    eventually(Job.objects.filter(lease_until__gt=timezone.now() + jobs.LEASE / 2).exists)
    may_finish.set()
    assert eventually(Job.objects.filter(state=JobState.DONE).first).tries == 1


def test_an_interrupted_job_is_tried_three_times(transactional_db, owner):
    function = f"{__name__}.{lose_the_database.__name__}"
    job = Job.objects.create(actor=owner, title="Doomed", function=function)
    seen = []
    for _ in range(4):
        expire()
        jobs.work_on(job.pk)
        jobs.work_on(job.pk)  # too soon: the lease still holds
        seen.append(Job.objects.values_list("state", "tries").get())
    assert seen == [("working", 1), ("working", 2), ("working", 3), ("failed", 3)]
