"""Ends a run, and queues each changed verdict for people to record."""

import secrets
from collections.abc import Iterator

from django.utils import timezone

from adjudication.database.bulk import insert_objects
from adjudication.database.statistics import refresh_statistics
from adjudication.directions import Direction, direction_of
from adjudication.judges.orders import candidate
from adjudication.models import Attempt, Reading, Run, RunState, Transition
from adjudication.runs.readings import readings_of, trial_results
from adjudication.vocabulary import ORIGINAL, Equivalence


def complete_run(run: Run) -> None:
    run.state, run.message, run.ended_at = RunState.COMPLETE, "", timezone.now()
    run.save(update_fields=["state", "message", "ended_at"])
    for filled in (Attempt, Reading):
        refresh_statistics(filled, added=run.calls_done)
    if not run.probe_data:
        insert_objects(list(_transitions(run)), study_id=run.protocol.study_id, run_id=run.pk)


def _transitions(run: Run) -> Iterator[Transition]:
    protocol = run.protocol
    early = trial_results(readings_of(run).filter(call__trial__number__lte=2))
    shown = {(result.item, result.call): result.verdict for result in early}
    items = protocol.items.filter(equivalence=Equivalence.EQUIVALENT).order_by("position")
    before = ""
    for pk, position, cue, expected in items.values_list("pk", "position", "cue", "expected"):
        if cue == ORIGINAL:  # it comes just before its variants
            before = shown.get((position, 1), "")
        compared = shown.get((position, 2 if cue == ORIGINAL else 1), "")
        after = candidate(compared, protocol.terms.decision, cue)
        if before and after and before != after:
            direction = direction_of(before=before, after=after, expected=expected)
            yield Transition(
                item_id=pk,
                before=before,
                after=after,
                direction=direction,
                # False approvals first. Within a direction at random, which hides the vendor.
                queue_position=list(Direction).index(direction) << 24 | secrets.randbits(24),
            )
