"""Turns a frozen protocol into trials and calls, in the protocol's seeded order."""

import hashlib
import random
from collections.abc import Callable, Mapping, Sequence

from django.db.models import Count
from more_itertools import chunked

from adjudication.database.bulk import insert
from adjudication.database.statistics import refresh_statistics
from adjudication.errors import InputError
from adjudication.judges.trials import Part
from adjudication.models import Call, Item, Protocol, Request, Run, Trial
from adjudication.protocol import trials_for

MAX_CALLS = 2_000_000
BATCH = 500


def trials_in(protocol: Protocol) -> int:
    counted = protocol.items.values_list("cue", "equivalence").annotate(Count("pk"))
    return sum(n * trials_for(cue, state, protocol.terms.settings) for cue, state, n in counted)


def plan_calls(run: Run) -> int:
    terms = run.protocol.terms
    plan = terms.plan_for(run.judge_version.config)
    counts = {
        pk: trials_for(cue, equivalence, terms.settings)
        for pk, cue, equivalence in run.protocol.items.values_list("pk", "cue", "equivalence")
    }
    return store_calls(run, counts, plan.parts, lambda item, part: plan.request(item.content, part))


def store_calls(
    run: Run,
    counts: Mapping[int, int],
    parts: Sequence[Part],
    request: Callable[[Item, Part], bytes],
) -> int:
    """`counts` gives each item's number of trials, by its id. Returns the number of calls."""
    total = sum(counts.values()) * len(parts)
    if total > MAX_CALLS:
        raise InputError(f"This run would take {total:,} calls, and the limit is {MAX_CALLS:,}.")
    positions = list(range(total))
    random.Random(run.protocol.terms.settings.seed).shuffle(positions)

    workspace_id = run.protocol.study.workspace_id
    items = run.protocol.items.select_related("case", "variant").order_by("position")
    called = (item for item in items.iterator(BATCH) if counts.get(item.pk))
    for batch in chunked(called, max(1, BATCH // len(parts))):
        shown = [(item, part) for item in batch for part in parts]
        ids = _store_requests(workspace_id, [request(*each) for each in shown])
        requests = {(item.pk, part): pk for (item, part), pk in zip(shown, ids, strict=True)}
        trials = [(item.pk, n) for item in batch for n in range(1, counts[item.pk] + 1)]
        trial_ids = insert(Trial, ["item_id", "number"], trials, run_id=run.pk)
        calls = (
            (positions.pop(), trial_id, requests[item_id, part], *part)
            for trial_id, (item_id, _) in zip(trial_ids, trials, strict=True)
            for part in parts
        )
        insert(Call, ["position", "trial_id", "request_id", *Part._fields], calls, run_id=run.pk)
    return total


def _store_requests(workspace_id: int, bodies: Sequence[bytes]) -> list[int]:
    digests = [hashlib.sha256(body).hexdigest() for body in bodies]
    Request.objects.bulk_create(
        (
            Request(workspace_id=workspace_id, digest=digest, body=body)
            for digest, body in sorted(dict(zip(digests, bodies, strict=True)).items())
        ),
        ignore_conflicts=True,
    )
    refresh_statistics(Request, added=len(digests))
    stored = Request.objects.filter(workspace=workspace_id, digest__in=digests)
    ids = dict(stored.values_list("digest", "pk"))
    return [ids[digest] for digest in digests]
