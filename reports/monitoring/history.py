"""A schedule's checks, with what each one found."""

from typing import NamedTuple

import msgspec
from msgspec import Struct

from adjudication.models import Member, Run, Schedule
from reports.stats.results import Drift, Result
from reports.stored import open_results

SCHEDULES = Schedule.objects.select_related(
    "baseline__protocol__study", "baseline__judge_version__judge"
)


class CheckFinding(Struct):
    drift: Drift
    served_models: list[str]
    audit: Result


class Entry(NamedTuple):
    number: int
    run: Run
    finding: CheckFinding | None


def history_for(actor: Member, schedule: Schedule, how: str) -> list[Entry]:
    """All checks have the baseline's cases, so sight of it stands for sight of them."""
    open_results(actor, schedule.baseline, how)
    return [
        Entry(check.number, check.run, msgspec.convert(check.finding_data, CheckFinding | None))
        for check in schedule.checks.select_related("run").order_by("number")
    ]
