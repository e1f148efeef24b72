"""How far a study has come."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count

from adjudication.models import Study
from adjudication.runs.planning import trials_for
from adjudication.vocabulary import ORIGINAL, in_cue_order


@dataclass(frozen=True)
class Tally:
    """What the next protocol would hold."""

    cases: int
    by_cue: dict[str, Counter[str]]  # pairs by their equivalence
    trials: int


def tally(study: Study) -> Tally:
    settings = study.settings
    cases = study.cases.filter(current=True, split__in=settings.splits).count()
    variants = study.variants.filter(current=True, planted=False, case__split__in=settings.splits)
    counted = list(variants.values_list("cue", "equivalence").annotate(Count("pk")))
    ordered = in_cue_order(cue for cue, _, _ in counted)
    by_cue: dict[str, Counter[str]] = {cue: Counter() for cue in ordered}
    trials = cases * trials_for(ORIGINAL, "", settings)
    for cue, equivalence, pairs in counted:
        by_cue[cue][equivalence] = pairs
        trials += pairs * trials_for(cue, equivalence, settings)
    return Tally(cases, by_cue, trials)
