"""Stores calls that are made elsewhere: by a vendor, or before the study existed."""

from collections.abc import Sequence

from django.db.models import F
from django.utils import timezone
from more_itertools import chunked

from adjudication.database.bulk import insert
from adjudication.errors import InputError
from adjudication.judges import parsing
from adjudication.models import (
    Attempt,
    Call,
    JudgeVersion,
    Member,
    Protocol,
    Reading,
    Run,
    RunState,
    Trial,
)
from adjudication.progress import Progress, no_progress
from adjudication.runs.planning import MAX_CALLS

BATCH = 5000

Place = tuple[int, int]  # an item's id, and the number of its trial
Answer = tuple[int, bytes, parsing.Reading]  # a call's id, what is kept of it, and how that reads


def open_run(
    actor: Member, protocol: Protocol, version: JudgeVersion, places: Sequence[Place]
) -> tuple[Run, list[int]]:
    """A run that no worker takes up, and the id of the call for each of `places`."""
    if len(places) > MAX_CALLS:
        raise InputError(f"This run would take {len(places):,} calls; the limit is {MAX_CALLS:,}.")
    run = protocol.runs.create(
        judge_version=version,
        provenance=version.judge.provenance,
        state=RunState.WITH_VENDOR,
        calls_planned=len(places),
        started_by=actor,
    )
    trials = insert(Trial, ["item_id", "number"], places, run_id=run.pk)
    return run, insert(Call, ["position", "trial_id"], enumerate(trials), run_id=run.pk)


def conclude(run: Run, answers: Sequence[Answer], progress: Progress = no_progress) -> None:
    now = timezone.now()
    for number, batch in enumerate(chunked(answers, BATCH)):
        progress(number * BATCH, len(answers))
        kept = ((call, body) for call, body, _ in batch)
        attempts = insert(Attempt, ["call_id", "body"], kept, status=0, sent_at=now, duration_ms=0)
        insert(
            Reading,
            ["call_id", "attempt_id", "outcome", "verdict", "score", "reason", "failed_criteria"],
            (
                (call, attempt, r.outcome, r.verdict or "", r.score, r.reason, r.failed_criteria)
                for (call, _, r), attempt in zip(batch, attempts, strict=True)
            ),
        )
    run.calls.filter(done=False, readings__isnull=False).update(done=True)
    Run.objects.filter(pk=run.pk).update(calls_done=F("calls_done") + len(answers))
    run.refresh_from_db(fields=["calls_done"])
