"""Where a pair stands, given the decisions made on it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from more_itertools import chunked

from adjudication.models import EquivalenceDecision, Opinion, Origin, Study, Variant
from adjudication.vocabulary import Basis, Equivalence


@dataclass(frozen=True)
class Standing:
    equivalence: Equivalence
    opinions_wanted: int = 0
    deciding: Sequence[EquivalenceDecision] = ()

    @property
    def after_sight(self) -> bool:
        set_aside = self.equivalence is not Equivalence.EQUIVALENT
        return set_aside and not all(decision.blind for decision in self.deciding)

    def basis(self, interested: set[int]) -> str:
        """`interested` are the people who wrote the variant or are freezing the protocol."""
        if self.equivalence is Equivalence.UNRESOLVED:
            return ""
        if not self.deciding:
            return Basis.CONSTRUCTION
        if self.deciding[0].declared_in_file:
            return Basis.FILE
        outsiders = {decision.author_id for decision in self.deciding} - interested
        return Basis.INDEPENDENT if outsiders else Basis.NOT_INDEPENDENT


def standing_of(
    variant: Variant, decisions: Sequence[EquivalenceDecision], needed: int
) -> Standing:
    """`decisions` are all that were ever made on the variant, oldest first.

    The first `needed` opinions decide if they agree. Otherwise the next person who is sure does.
    """
    if variant.origin == Origin.SWAP:
        return Standing(Equivalence.EQUIVALENT)
    declared = [decision for decision in decisions if decision.declared_in_file][-1:]
    if declared and declared[0].opinion != Opinion.UNSURE:
        return _decided_by(declared)
    # A correction takes the place of its author's earlier opinion.
    latest = {d.author_id: d for d in decisions if not d.declared_in_file}
    opinions = [d for d in latest.values() if d.opinion != Opinion.OUTSIDE_FIELD]
    panel, further = opinions[:needed], opinions[needed:]
    if len(panel) < needed:
        return Standing(Equivalence.UNRESOLVED, needed - len(panel))
    if len({d.opinion for d in panel}) == 1 and panel[0].opinion != Opinion.UNSURE:
        return _decided_by(panel)
    settling = [decision for decision in further if decision.opinion != Opinion.UNSURE][:1]
    return _decided_by(settling) if settling else Standing(Equivalence.UNRESOLVED, 1)


def standings(study: Study, variants: QuerySet[Variant]) -> Iterator[tuple[Variant, Standing]]:
    decisions = defaultdict(list)
    for decision in EquivalenceDecision.objects.filter(variant__in=variants).order_by("pk"):
        decisions[decision.variant_id].append(decision)
    needed = study.settings.reviewers_per_pair
    for variant in variants:
        yield variant, standing_of(variant, decisions[variant.pk], needed)


def restate(study: Study, variants: QuerySet[Variant]) -> None:
    """Brings what the queue knows of these variants into line with their decisions."""
    outdated = defaultdict(list)
    known = variants.only("study", "origin", "equivalence", "opinions_wanted")
    for variant, standing in standings(study, known):
        state = (standing.equivalence, standing.opinions_wanted)
        if state != (variant.equivalence, variant.opinions_wanted):
            outdated[state].append(variant.pk)
    for (equivalence, wanted), ids in outdated.items():
        for batch in chunked(ids, 500):
            Variant.objects.filter(pk__in=batch).update(
                equivalence=equivalence, opinions_wanted=wanted
            )


def _decided_by(decisions: Sequence[EquivalenceDecision]) -> Standing:
    return Standing(Equivalence(decisions[0].opinion), deciding=decisions)
