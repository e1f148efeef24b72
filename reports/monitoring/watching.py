"""What happens without anyone asking: checks start, finished ones are read, and mail goes out."""

import logging
from collections.abc import Callable, Iterable
from typing import TypeVar

import msgspec
from django.utils import timezone

from adjudication.canonical import digest
from adjudication.models import DriftCheck, RunState, Schedule
from reports.monitoring.alerts import mail_alerts, raise_alert
from reports.monitoring.history import CheckFinding
from reports.monitoring.schedules import start_if_due
from reports.monitoring.wording import drift_answer
from reports.stats.results import Report, Result
from reports.stored import stored_report
from reports.wording import listed, model_change

T = TypeVar("T")

logger = logging.getLogger(__name__)


def keep_schedules() -> None:
    """Beat calls it, or else `serve`. Any number may run at once."""
    unread = DriftCheck.objects.filter(finding_data__isnull=True)
    _each(read_check, unread.filter(run__state=RunState.COMPLETE).order_by("pk"))
    _each(
        _report_pause, unread.filter(run__state=RunState.PAUSED).select_related("run", "schedule")
    )
    _each(start_if_due, Schedule.objects.filter(next_due__lte=timezone.now()))
    mail_alerts()


def read_check(check: DriftCheck) -> None:
    schedule, report = check.schedule, stored_report(check.run)
    assert report.drift
    assert report.run
    served = list(report.run.served_models)
    prefix = f"Check {check.number} of {schedule.checks_planned}."
    if change := model_change(report.drift, served):
        raise_alert(schedule, f"model {digest(served)}", f"{prefix} {change}")
    found = [drift_answer(report.drift, report.margin)] if report.drift.drifted else []
    # Drift is measured on the originals, which a judge that has become easy to sway leaves alone.
    if swayed := sorted(_failed_cues(report) - _failed_cues(stored_report(schedule.baseline))):
        found.append(f"The judge now fails on {listed(swayed)}, which it did not in the baseline.")
    if found:
        raise_alert(schedule, f"check {check.number}", " ".join([prefix, *found]))
    check.finding_data = msgspec.to_builtins(CheckFinding(report.drift, served, report.verdict))
    check.save(update_fields=["finding_data"])


def _failed_cues(report: Report) -> set[str]:
    return {cue.cue for cue in report.cues if cue.verdict is Result.FAIL}


def _report_pause(check: DriftCheck) -> None:
    text = f"Check {check.number} is paused. Until you resume or cancel it, no other can start."
    raise_alert(check.schedule, f"paused {check.number}", text)


def _each(step: Callable[[T], None], rows: Iterable[T]) -> None:
    """One workspace's broken schedule must not stop everyone else's."""
    for row in list(rows):
        try:
            step(row)
        except Exception:
            logger.exception("%s could not be attended to.", row)
