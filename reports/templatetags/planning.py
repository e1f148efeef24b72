"""The planner, for the page on which a protocol is frozen."""

from django import template

from adjudication.models import Study
from adjudication.studies.summary import tally
from adjudication.studies.units import count_units
from adjudication.vocabulary import Equivalence
from reports.stats.planner import cases_needed, fewest_cases, finest_margin

register = template.Library()

NOISE_LEVELS = (0.05, 0.20)


@register.inclusion_tag("reports/plan.html")
def plan(study: Study) -> dict[str, object]:
    settings, held = study.settings, tally(study)
    units = count_units(study)
    cues = []
    for cue, pairs in held.by_cue.items():
        most = min(units, pairs[Equivalence.EQUIVALENT])
        cues.append((cue, pairs, finest_margin(most) * 100 if most else None))
    needed = [
        cases_needed(
            margin=settings.margin,
            repeat_flip_rate=noise,
            original_calls=settings.original_calls,
            variant_calls=settings.variant_calls,
            several_cues=len(cues) > 1,
        )
        for noise in NOISE_LEVELS
    ]
    return {
        "study": study,
        "tally": held,
        "units": units,
        "settings": settings,
        "cues": cues,
        "fewest": fewest_cases(settings.margin),
        "needed": list(zip(NOISE_LEVELS, needed, strict=True)),
    }
