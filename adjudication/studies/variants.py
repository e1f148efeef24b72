"""Adding variants to cases, whoever or whatever wrote them."""

import secrets
from collections.abc import Iterable, Sequence

from django.db.models import QuerySet
from django.utils import timezone
from more_itertools import chunked
from msgspec.structs import asdict

from adjudication.access import owned
from adjudication.database.bulk import insert_objects, unsaved
from adjudication.models import Ability, Case, Member, Origin, Study, Variant
from adjudication.tables.cases import VariantRow
from adjudication.vocabulary import ORDER, Equivalence

BATCH = 500


def new_variant(actor: Member, case: Case, row: VariantRow, origin: Origin) -> Variant:
    return unsaved(
        Variant,
        case=case,
        cue=row.cue,
        key=row.key,
        carrier=row.carrier or "",
        invariant=row.invariant,
        note=row.note,
        extra=row.extra,
        origin=origin,
        author_id=actor.pk,
        **asdict(row.content),
    )


def order_swap(actor: Member, case: Case) -> Variant:
    return unsaved(
        Variant,
        case=case,
        cue=ORDER,
        origin=Origin.SWAP,
        author_id=actor.pk,
        note="The two candidates trade places.",
        equivalence=Equivalence.EQUIVALENT,
    )


def store_variants(study: Study, variants: Sequence[Variant]) -> None:
    wanted = study.settings.reviewers_per_pair
    for variant in variants:
        variant.opinions_wanted = wanted if variant.equivalence == Equivalence.UNRESOLVED else 0
        # At random, so that neither its cue nor a planted pair shows in the order of the queue.
        variant.queue_position = secrets.randbits(31)
    insert_objects(variants, study_id=study.pk, created_at=timezone.now())


def retire(model: type[Case] | type[Variant], rows: Iterable[Case] | Iterable[Variant]) -> None:
    for batch in chunked((row.pk for row in rows), BATCH):
        model.objects.filter(pk__in=batch).update(current=False)


def visible_variants(actor: Member) -> QuerySet[Variant]:
    """A reviewer meets other people's variants only at the desk, where nothing gives them away."""
    variants = owned(actor, Variant)
    return variants if actor.can(Ability.READ_RESULTS) else variants.filter(author=actor)
