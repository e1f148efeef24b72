"""Turns a frozen protocol into trials and calls, in the protocol's seeded order."""

import hashlib
import random
from collections.abc import Sequence

from django.db.models import Count
from more_itertools import chunked

from adjudication.errors import InputError
from adjudication.judges.config import JudgeConfig
from adjudication.judges.exchange import build_request
from adjudication.models import Call, Item, Protocol, Request, Run, Trial
from adjudication.protocol import Settings, Terms
from adjudication.vocabulary import ORIGINAL, Equivalence

MAX_CALLS = 2_000_000
BATCH = 500


def trials_for(cue: str, equivalence: str, settings: Settings) -> int:
    if cue == ORIGINAL:
        return settings.original_calls
    provisional = settings.provisional and equivalence == Equivalence.UNRESOLVED
    return settings.variant_calls if equivalence == Equivalence.EQUIVALENT or provisional else 0


def trials_in(protocol: Protocol) -> int:
    counted = protocol.items.values_list("cue", "equivalence").annotate(Count("pk"))
    return sum(n * trials_for(cue, state, protocol.terms.settings) for cue, state, n in counted)


def plan_calls(run: Run) -> int:
    terms, config = run.protocol.terms, run.judge_version.config
    items = run.protocol.items.select_related("case", "variant").order_by("position")
    counts = {
        pk: trials_for(cue, equivalence, terms.settings)
        for pk, cue, equivalence in items.values_list("pk", "cue", "equivalence")
    }
    orders = [False, True] if config.both_orders else [False]
    total = sum(counts.values()) * len(orders)
    if total > MAX_CALLS:
        raise InputError(f"This run would take {total:,} calls, and the limit is {MAX_CALLS:,}.")
    positions = list(range(total))
    random.Random(terms.settings.seed).shuffle(positions)

    workspace_id = run.protocol.study.workspace_id
    for batch in chunked((item for item in items.iterator(BATCH) if counts[item.pk]), BATCH):
        shown = [(item, swapped) for item in batch for swapped in orders]
        ids = _store_requests(workspace_id, [_request(terms, config, *each) for each in shown])
        requests = {(item.pk, swapped): pk for (item, swapped), pk in zip(shown, ids, strict=True)}
        trials = Trial.objects.bulk_create(
            Trial(run_id=run.pk, item_id=item.pk, number=number)
            for item in batch
            for number in range(1, counts[item.pk] + 1)
        )
        Call.objects.bulk_create(
            Call(
                run_id=run.pk,
                position=positions.pop(),
                trial_id=trial.pk,
                swapped=swapped,
                request_id=requests[trial.item_id, swapped],
            )
            for trial in trials
            for swapped in orders
        )
    return total


def _request(terms: Terms, config: JudgeConfig, item: Item, swapped: bool) -> bytes:
    content = item.content.swapped() if swapped else item.content
    return build_request(config, terms.question(content))


def _store_requests(workspace_id: int, bodies: Sequence[bytes]) -> list[int]:
    digests = [hashlib.sha256(body).hexdigest() for body in bodies]
    Request.objects.bulk_create(
        (
            Request(workspace_id=workspace_id, digest=digest, body=body)
            for digest, body in sorted(dict(zip(digests, bodies, strict=True)).items())
        ),
        ignore_conflicts=True,
    )
    stored = Request.objects.filter(workspace=workspace_id, digest__in=digests)
    ids = dict(stored.values_list("digest", "pk"))
    return [ids[digest] for digest in digests]
