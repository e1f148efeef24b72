"""A run's requests, attempts and readings, as a pack's records."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from adjudication import models
from adjudication.judges.parsing import Reading
from adjudication.judges.trials import Part
from adjudication.models import Run
from reports.packs import records

BATCH = 1000


def calls_of(run: Run, amendments: Sequence[models.Amendment] = ()) -> Iterator[records.Call]:
    lines = {amendment.pk: line for line, amendment in enumerate(amendments)}
    attempts, places = _attempts(run)
    readings: dict[int, dict[int, Reading]] = defaultdict(dict)
    answers, frozen = {}, {}
    fields = ("outcome", "verdict", "score", "reason", "failed_criteria")
    stored = models.Reading.objects.filter(call__run=run).order_by("pk")
    for row in stored.values_list("call", "attempt", "amendment", *fields).iterator(BATCH):
        call, attempt, amendment, outcome, verdict, score, reason, failed = row
        read = Reading.stored(outcome, verdict, score, reason, failed)
        if amendment:
            readings[call][lines[amendment]] = read
        else:
            frozen[call], answers[call] = read, places.get(attempt)
    place = ("position", "trial__item__position", "trial__number")
    rows = run.calls.order_by(*place[1:], "pk")
    for pk, position, item, number, request, *part in rows.values_list(
        "pk", *place, "request__digest", *Part._fields
    ).iterator(BATCH):
        yield records.Call(
            position=position,
            item=item,
            number=number,
            part=Part(*part),
            request=request or "",
            attempts=attempts[pk],
            answer=answers[pk],
            reading=frozen[pk],
            rereadings=readings.get(pk, {}),
        )


def _attempts(run: Run) -> tuple[dict[int, list[records.Attempt]], dict[int, int]]:
    """Each call's attempts, and each attempt's place among them."""
    by_call: dict[int, list[records.Attempt]] = defaultdict(list)
    places = {}
    copied = [name for name in records.Attempt.__struct_fields__ if not name.startswith("reply")]
    stored = models.Attempt.objects.filter(call__run=run).order_by("pk")
    for row in stored.values("pk", "call", "body", *copied).iterator(BATCH):
        fields, body = {name: row[name] for name in copied}, bytes(row["body"])
        try:
            fields["reply"] = body.decode()
        except UnicodeDecodeError:
            fields["reply_base64"] = body
        places[row["pk"]] = len(by_call[row["call"]])
        by_call[row["call"]].append(records.Attempt(**fields))
    return by_call, places


def requests_of(run: Run) -> Iterator[records.Request]:
    sent = models.Request.objects.filter(pk__in=run.calls.values("request")).order_by("pk")
    for digest, body in sent.values_list("digest", "body").iterator(BATCH):
        yield records.Request(digest=digest, body=bytes(body).decode())
