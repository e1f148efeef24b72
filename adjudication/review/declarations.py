"""Equivalence that a file declares, instead of a reviewer at the desk."""

from collections.abc import Sequence

from more_itertools import chunked

from adjudication.database.bulk import insert_objects
from adjudication.models import EquivalenceDecision, Member, Opinion, Study, Variant
from adjudication.review.sightings import seen_with_verdicts
from adjudication.review.standing import restate
from adjudication.vocabulary import Equivalence


def declare(
    actor: Member, study: Study, declared: Sequence[tuple[Variant, Equivalence | None]]
) -> None:
    """Records what differs from the last declaration. A blank hands the pair to reviewers."""
    for batch in chunked(declared, 500):
        ids = [variant.pk for variant, _ in batch]
        on_file = EquivalenceDecision.objects.filter(variant__in=ids, declared_in_file=True)
        last = {decision.variant_id: decision for decision in on_file.order_by("pk")}
        seen = seen_with_verdicts(actor, ids)
        decisions = []
        for variant, equivalence in batch:
            if variant.equivalence == equivalence:
                continue  # an export that comes back must not take the reviewers' place
            undecided = equivalence in (None, Equivalence.UNRESOLVED)
            opinion = Opinion.UNSURE if undecided else Opinion(str(equivalence))
            earlier = last.get(variant.pk)
            if opinion != (earlier.opinion if earlier else Opinion.UNSURE):
                decisions.append(
                    EquivalenceDecision(
                        variant=variant,
                        author=actor,
                        opinion=opinion,
                        blind=variant.pk not in seen,
                        declared_in_file=True,
                        supersedes=earlier,
                        correction_reason="A later file says otherwise." if earlier else "",
                    )
                )
        if decisions:
            insert_objects(decisions)
            restate(study, Variant.objects.filter(pk__in=[d.variant_id for d in decisions]))
