"""The [calibration] and [drift] tables of a study file."""

from collections.abc import Iterator

from django.db.models import QuerySet
from msgspec import Struct

from adjudication.errors import InputError
from adjudication.models import DriftCheck, Member, Run, Schedule
from adjudication.plurals import plural
from reports.monitoring.alerts import mail_alerts
from reports.monitoring.sampling import Size, draw_sample
from reports.monitoring.schedules import (
    Plan,
    active_schedules,
    check_now,
    set_schedule,
    stop_schedule,
)
from reports.monitoring.watching import read_check


class Sampling(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    sample: Size = 100


def monitor(actor: Member, run: Run, sampling: Sampling | None, plan: Plan | None) -> Iterator[str]:
    """Acts on a run that has just completed, and says what it did."""
    if plan:
        yield _watch(actor, run, plan)
    if sampling:
        try:
            size = draw_sample(actor=actor, run=run, size=sampling.sample)
        except InputError as error:
            yield str(error)
        else:
            yield f"{plural(size, 'case')} to grade in `judgeaudit serve`, under My queue."


def is_watched(run: Run) -> bool:
    """While it is, the judge's key has to be kept."""
    return _of_judge(run).exists()


def _watch(actor: Member, run: Run, plan: Plan) -> str:
    """The same file given again is the next check, so CI's own timer can stand in for beat."""
    same_plan = active_schedules(run).filter(every_days=plan.every_days, checks_planned=plan.checks)
    check = DriftCheck.objects.filter(run=run).first()  # the command may have resumed one
    if not check and (schedule := same_plan.first()):
        check = check_now(actor=actor, schedule=schedule, run=run)
    if check:
        read_check(check)
        mail_alerts()
        return f"This run is check {check.number} against {str(check.schedule.baseline).lower()}."
    for earlier in _of_judge(run).filter(baseline__protocol__study=run.protocol.study_id):
        stop_schedule(actor=actor, schedule=earlier)
    schedule = set_schedule(actor=actor, baseline=run, plan=plan)
    return (
        f"This run is the baseline for {plural(plan.checks, 'check')}. The first is due on "
        f"{schedule.next_due:%Y-%m-%d}, if `judgeaudit serve` or Celery beat is running."
    )


def _of_judge(run: Run) -> QuerySet[Schedule]:
    active = Schedule.objects.filter(next_due__isnull=False)
    return active.filter(baseline__judge_version__judge=run.judge_version.judge_id)
