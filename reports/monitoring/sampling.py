"""Draws a run's verdicts for people to grade."""

import secrets
from typing import Annotated

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from msgspec import Meta

from adjudication.access import require
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.models import Ability, Member, Run, SampledCase, Study
from reports.record import frozen_table, rules_of
from reports.stats.calibration import draw
from reports.stats.verdicts import gather

MAX_SAMPLE = 10_000

Size = Annotated[int, Meta(ge=1, le=MAX_SAMPLE)]


@transaction.atomic
def draw_sample(*, actor: Member, run: Run, size: int) -> int:
    """Brings the run's sample up to `size`, as far as its cases allow, and returns its size.

    The seed is the protocol's, so that nobody can draw again until the sample suits them.
    """
    require(actor, Ability.LEAD)
    if not 1 <= size <= MAX_SAMPLE:
        raise InputError(f"A sample has between 1 and {MAX_SAMPLE:,} cases.")
    lock(run)
    if not run.complete:
        raise InputError(f"{run} is not complete, so its verdicts cannot be sampled.")
    protocol, drawn = run.protocol, run.sampled_cases.count()
    order = draw(gather(frozen_table(run), rules_of(run)), protocol.terms.settings.seed)
    if not order:
        raise InputError(f"No first call of {run} ended in a verdict, so there is none to sample.")
    ids = dict(protocol.items.filter(variant=None).values_list("position", "pk"))
    added = SampledCase.objects.bulk_create(
        SampledCase(
            study_id=protocol.study_id,
            run=run,
            item_id=ids[position],
            queue_position=secrets.randbits(30),
        )
        for position in order[drawn:size]
    )
    if added:
        log(actor, "drew a sample to grade", run, size=drawn + len(added))
    return drawn + len(added)


def sampled_runs(study: Study) -> QuerySet[Run]:
    """With how many cases were `sampled` and are `graded`, which gives no verdict away."""
    has_grade = Q(sampled_cases__grades__isnull=False)
    runs = Run.objects.filter(sampled_cases__study=study).select_related("judge_version__judge")
    return runs.annotate(
        sampled=Count("sampled_cases", distinct=True),
        graded=Count("sampled_cases", filter=has_grade, distinct=True),
    ).order_by("-pk")
