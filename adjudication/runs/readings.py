"""From stored attempts to readings, and from readings to one result a trial."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from adjudication.judges import parsing
from adjudication.judges.exchange import Response
from adjudication.judges.trials import CallReading, trial_readings
from adjudication.models import Amendment, Attempt, Reading, Run
from adjudication.vocabulary import Outcome, Verdict


class TrialResult(NamedTuple):
    item: int  # its position in the protocol
    call: int
    outcome: str
    verdict: str  # the slot as shown
    score: float | None


def reading_row(
    call_id: int, attempt: Attempt | None, read: parsing.Reading, amendment: Amendment | None = None
) -> Reading:
    return Reading(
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


def trial_results(readings: QuerySet[Reading]) -> Iterator[TrialResult]:
    place = ("call__trial__item__position", "call__trial__number", "call__swapped")
    rows = readings.order_by(*place).values_list(*place, "outcome", "verdict", "score")
    calls = (
        CallReading(
            (item, number),
            swapped,
            parsing.Reading(Outcome(outcome), Verdict(verdict) if verdict else None, score),
        )
        for item, number, swapped, outcome, verdict, score in rows.iterator(5000)
    )
    for (item, number), read in trial_readings(calls):
        yield TrialResult(item, number, read.outcome.value, str(read.verdict or ""), read.score)
