"""How the reviewers of a study are doing, in totals that give away no open pair."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from adjudication.models import EquivalenceDecision, Opinion, Study
from reports.stats.agreement import Agreement, agreement


@dataclass(frozen=True)
class Reviewer:
    name: str
    opinions: int
    not_blind: int
    planted_seen: int
    planted_caught: int


def first_opinions(study: Study) -> QuerySet[EquivalenceDecision]:
    decisions = EquivalenceDecision.objects.filter(variant__study=study, declared_in_file=False)
    return decisions.filter(supersedes=None).exclude(opinion=Opinion.OUTSIDE_FIELD)


def agreement_in(study: Study) -> Agreement:
    """Leaves out whoever settled a disagreement, who would only ever be asked about hard pairs."""
    size = study.settings.reviewers_per_pair
    by_pair = defaultdict(list)
    opinions = first_opinions(study).filter(variant__planted=False).order_by("pk")
    for variant, opinion in opinions.values_list("variant", "opinion"):
        by_pair[variant].append(opinion)
    return agreement([panel[:size] for panel in by_pair.values() if len(panel) >= size > 1])


def reviewers_of(study: Study) -> list[Reviewer]:
    planted = Q(variant__planted=True, variant__opinions_wanted=0)
    rows = (
        first_opinions(study)
        .values_list("author", "author__name")
        .annotate(
            opinions=Count("pk"),
            not_blind=Count("pk", filter=Q(blind=False)),
            seen=Count("pk", filter=planted),
            caught=Count("pk", filter=planted & Q(opinion=Opinion.NOT_EQUIVALENT)),
        )
    )
    return [Reviewer(*row[1:]) for row in rows.order_by("author")]
