"""From stored attempts to readings, and from readings to one result a trial."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet

from adjudication.database.bulk import unsaved
from adjudication.judges import parsing
from adjudication.judges.exchange import Response
from adjudication.judges.trials import CallReading, Part
from adjudication.models import Amendment, Attempt, Call, Reading, Run


class TrialResult(NamedTuple):
    item: int  # its position in the protocol
    call: int
    outcome: str
    verdict: str  # the slot as shown
    score: float | None


def reading_row(
    call_id: int, attempt: Attempt | None, read: parsing.Reading, amendment: Amendment | None = None
) -> Reading:
    return unsaved(
        Reading,
        call_id=call_id,
        attempt=attempt,
        amendment=amendment,
        outcome=read.outcome,
        verdict=read.verdict or "",
        score=read.score,
        reason=read.reason,
        failed_criteria=list(read.failed_criteria),
    )


def response_of(attempt: Attempt) -> Response:
    return Response(attempt.status, attempt.headers, bytes(attempt.body), attempt.error)


def readings_of(run: Run, amendment: Amendment | None = None) -> QuerySet[Reading]:
    return Reading.objects.filter(call__run=run, amendment=amendment)


def call_readings(readings: QuerySet[Reading]) -> Iterator[CallReading]:
    part = [f"call__{name}" for name in Part._fields]
    for item, number, outcome, verdict, score, *which in _in_order(readings, *part):
        read = parsing.Reading.stored(outcome, verdict, score)
        yield CallReading((item, number), Part(*which), read)


def trial_results(readings: QuerySet[Reading]) -> Iterator[TrialResult]:
    """`readings` are of one run."""
    for call in Call.objects.filter(pk__in=readings.values("call")[:1]):
        run, made_here = call.run, call.request_id is not None
        plan = run.protocol.terms.plan_for(run.judge_version.config) if made_here else None
        if plan is None or len(plan.parts) == 1:  # each call is a trial by itself
            yield from map(TrialResult._make, _in_order(readings))
            return
        for (item, number), read in plan.trial_readings(call_readings(readings)):
            yield TrialResult(item, number, read.outcome.value, str(read.verdict or ""), read.score)


def _in_order(readings: QuerySet[Reading], *more: str) -> Iterator[Any]:
    place = ("call__trial__item__position", "call__trial__number")
    rows = readings.order_by(*place).values_list(*place, "outcome", "verdict", "score", *more)
    return rows.iterator(5000)
