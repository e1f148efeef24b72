"""The one way in for cases and their variants, from a file, a form or the API."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Count
from django.utils import timezone
from more_itertools import chunked

from adjudication.access import require
from adjudication.database.bulk import insert, insert_objects
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.models import (
    Ability,
    Case,
    EquivalenceDecision,
    Member,
    Origin,
    Reach,
    Study,
    Variant,
)
from adjudication.progress import Progress, no_progress
from adjudication.review.declarations import declare
from adjudication.review.sightings import saw_held_out
from adjudication.studies.merging import DETAILS, Changes, Merge
from adjudication.studies.variants import BATCH, retire, store_variants
from adjudication.tables.cases import CaseRow
from adjudication.vocabulary import Equivalence, Split

_DECIDED = set(Equivalence) - {Equivalence.UNRESOLVED}


@transaction.atomic
def save_cases(
    *,
    actor: Member,
    study: Study,
    rows: Sequence[CaseRow],
    origin: Origin,
    mirror: bool = False,
    progress: Progress = no_progress,
) -> Changes:
    """Adds what is new, and makes a new version of each text that differs.

    With `mirror`, what an earlier file brought and `rows` lack is retired.
    """
    require(actor, Ability.LEAD if origin is Origin.FILE else Ability.LOG_CASES)
    lock(study)
    merge = Merge(actor, study, origin, mirror)
    merge.add(rows, progress)
    if mirror:
        merge.retire_all_but({row.key for row in rows})
    changes = merge.changes
    _write(actor, study, changes)
    _check_splits(study)
    if any(row.split == Split.HELD_OUT for row in rows):
        how = "imported them" if origin is Origin.FILE else "wrote them"
        saw_held_out(actor, study, how, reach=Reach.NOBODY)
    if counts := changes.counts():
        log(actor, "saved cases", study, **counts, **merge.edits_to_log())
    return changes


def changes_from(*, actor: Member, study: Study, rows: Sequence[CaseRow]) -> Changes:
    """What importing `rows` would do."""
    merge = Merge(actor, study, Origin.FILE, mirror=False)
    merge.add(rows)
    return merge.changes


@transaction.atomic
def retire_text(*, actor: Member, text: Case | Variant) -> None:
    """Takes a case or a variant out of later protocols. Earlier ones keep it."""
    require(actor, Ability.LEAD)
    lock(text.study)
    if isinstance(text, Case):
        text.variants.update(current=False)
    type(text).objects.filter(pk=text.pk).update(current=False)
    log(actor, f"retired a {text._meta.verbose_name}", text, study=text.study.name)


def _write(actor: Member, study: Study, changes: Changes) -> None:
    retire(Case, changes.retired_cases)
    retire(Variant, changes.retired_variants)
    for batch in chunked(changes.retired_cases, BATCH):
        Variant.objects.filter(case__in=batch).update(current=False)
    insert_objects(changes.new_cases, study_id=study.pk, created_at=timezone.now())
    Case.objects.bulk_update(changes.edited_cases, DETAILS, BATCH)
    Variant.objects.bulk_update(changes.edited_variants, ["note", "extra"], BATCH)
    # A new variant has no earlier decision and no verdict, so there is nothing to look up.
    known = [(variant, said) for variant, said in changes.declared if variant.pk]
    decided = [
        (variant, said) for variant, said in changes.declared if not variant.pk and said in _DECIDED
    ]
    for variant, said in decided:
        variant.equivalence = str(said)
    store_variants(study, changes.new_variants)
    opinions = ((variant.pk, said) for variant, said in decided)
    insert(
        EquivalenceDecision,
        ["variant_id", "opinion"],
        opinions,
        author_id=actor.pk,
        blind=True,
        declared_in_file=True,
    )
    declare(actor, study, known)


def _check_splits(study: Study) -> None:
    cases = study.cases.filter(current=True)
    if not cases.filter(split=Split.HELD_OUT).exists():
        return
    for shared, what in (("group", "a group"), ("content_digest", "the same text")):
        splits = (
            cases.exclude(**{shared: ""}).values(shared).annotate(n=Count("split", distinct=True))
        )
        for row in splits.filter(n__gt=1).order_by(shared)[:1]:
            keys = cases.filter(**{shared: row[shared]}).values_list("key", flat=True)[:5]
            raise InputError(
                f"The cases {', '.join(keys)} share {what}, so they cannot be split between "
                "development and held-out."
            )
