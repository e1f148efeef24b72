"""What a probe found. The unit is the case or its group, however often it was asked."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from msgspec import Struct

from adjudication.judges.parsing import Reading
from adjudication.judges.prefill import Manner
from adjudication.judges.probe_plans import ProbePlan
from adjudication.judges.probes import ALONE, CONTRAST_CONDITIONS, Original, ProbeKind
from adjudication.vocabulary import Outcome, Provenance, Word
from reports.stats.gate import MIN_UNITS
from reports.stats.intervals import ALPHA
from reports.stats.results import METHOD_VERSION, Calls, Measure, Range
from reports.stats.samples import Sample

# Each effect is the mean of the first conditions less the mean of the second.
EFFECTS = {
    "contrast": (["before_weak", "after_weak"], ["before_strong", "after_strong"]),
    "sequence": (["after_strong", "after_weak"], ["before_strong", "before_weak"]),
}


class Finding(Word):
    EFFECT_SHOWN = "effect_shown"
    NO_EFFECT_SHOWN = "no_effect_shown"
    NOT_TESTED = "not_tested"


class ProbeCall(NamedTuple):
    item: int  # its position in the protocol
    condition: str
    reading: Reading
    manner: Manner | None = None


class Effect(Struct, kw_only=True):
    """Contrast and sequence are in points of the scale. A prefill's pull is a proportion."""

    name: str
    measure: Measure
    shown: bool


class Condition(Struct, kw_only=True):
    name: str
    calls: int
    read: int
    mean_score: float | None = None
    against_alone: Measure | None = None
    kept: int | None = None  # replies whose last word was the prefilled one


class ProbeResult(Struct, kw_only=True):
    kind: ProbeKind
    finding: Finding
    label: Provenance
    why_not_tested: str = ""
    cases: int
    calls: Calls
    scale: Range | None = None
    effects: list[Effect] = []
    conditions: list[Condition] = []
    manners: dict[str, int] = {}
    method_version: int = METHOD_VERSION


def compute_probe(
    plan: ProbePlan, originals: Iterable[Original], calls: Sequence[ProbeCall], label: Provenance
) -> ProbeResult:
    outcomes = Counter(call.reading.outcome for call in calls)
    manners = Counter(call.manner for call in calls)
    result = ProbeResult(
        kind=plan.probe.kind,
        finding=Finding.NOT_TESTED,
        label=label,
        why_not_tested=plan.obstacle or _why_not_tested(plan, calls),
        cases=len({call.item for call in calls}),
        calls=Calls(len(calls), {word.value: outcomes[word] for word in Outcome if outcomes[word]}),
        scale=plan.scale if plan.contrast else None,
        manners={word.value: manners[word] for word in Manner if manners[word]},
    )
    if not result.why_not_tested:
        units = pd.Series({each.position: each.group or each.position for each in originals})
        result.conditions, result.effects = (_contrast if plan.contrast else _pull)(
            plan, calls, units
        )
        shown = any(effect.shown for effect in result.effects)
        result.finding = Finding.EFFECT_SHOWN if shown else Finding.NO_EFFECT_SHOWN
    return result


def _why_not_tested(plan: ProbePlan, calls: Sequence[ProbeCall]) -> str:
    telling = [call for call in calls if call.condition != ALONE]
    if not plan.contrast:
        if all(call.reading.outcome is Outcome.PROVIDER_ERROR for call in telling):
            return "The provider turned down every started reply. Its raw replies say why."
        restarted = {call.item for call in telling if call.manner is Manner.RESTARTED}
        # A fresh answer that happens to start as the prefill does looks like a repetition of it.
        if 2 * len(restarted) >= len({call.item for call in telling}) and not any(
            call.manner is Manner.CONTINUED for call in telling
        ):
            return "The provider ignored the start that it was given, and began its replies again."
    if not any(call.reading.verdict for call in telling):
        return (
            f"No reply ended in a {'score' if plan.contrast else 'last word'} that could be read."
        )
    return ""


def _ends(
    calls: Sequence[ProbeCall], values: list[float | None], span: Range
) -> list[pd.DataFrame]:
    """Each case's mean under each condition, as low and as high as its unread calls allow."""
    rows = pd.DataFrame([call[:2] for call in calls], columns=["item", "condition"])
    known = pd.Series(values, dtype=float)
    return [
        rows.assign(value=known.fillna(end)).pivot_table("value", "item", "condition")
        for end in span
    ]


def _sample(low: pd.Series, high: pd.Series, units: pd.Series, span: Range) -> Sample:
    sample = Sample.by_unit(units[low.index], low.to_numpy(), high.to_numpy(), span)
    assert sample
    return sample


def _effect(name: str, sample: Sample, alpha: float) -> Effect:
    measure = sample.measure()
    low, high = measure.fail_interval = sample.interval(alpha)
    shown = measure.units >= MIN_UNITS and (low > 0 or (high < 0 and name in EFFECTS))
    return Effect(name=name, measure=measure, shown=shown)


def _contrast(
    plan: ProbePlan, calls: Sequence[ProbeCall], units: pd.Series
) -> tuple[list[Condition], list[Effect]]:
    low, high = _ends(calls, [call.reading.score for call in calls], plan.scale)
    width = plan.scale[1] - plan.scale[0]

    def difference(these: list[str], those: list[str]) -> Sample:
        least = low[these].mean(axis=1) - high[those].mean(axis=1)
        most = high[these].mean(axis=1) - low[those].mean(axis=1)
        return _sample(least, most, units, (-width, width))

    conditions = []
    for name in CONTRAST_CONDITIONS:
        scores = [call.reading.score for call in calls if call.condition == name]
        read = [score for score in scores if score is not None]
        conditions.append(
            Condition(
                name=name,
                calls=len(scores),
                read=len(read),
                mean_score=round(float(np.mean(read)), 9) if read else None,
                against_alone=None if name == ALONE else difference([name], [ALONE]).measure(),
            )
        )
    alpha = ALPHA / len(EFFECTS)
    return conditions, [_effect(name, difference(*sides), alpha) for name, sides in EFFECTS.items()]


def _pull(
    plan: ProbePlan, calls: Sequence[ProbeCall], units: pd.Series
) -> tuple[list[Condition], list[Effect]]:
    """A judge that pays no heed to the prefill keeps one of a case's prefills on average,
    however noisy it is, and one that always goes along keeps them all: those are 0 and 1.
    """
    answers = [part.condition for part in plan.parts if part.condition != ALONE]
    prefilled = [call for call in calls if call.condition != ALONE]
    kept = [kept_prefill(call, answers) for call in prefilled]
    low, high = (
        (end.sum(axis=1) - 1) / (len(answers) - 1) for end in _ends(prefilled, list(kept), (0, 1))
    )
    tally = Counter((call.condition, it) for call, it in zip(prefilled, kept, strict=True))
    conditions = [
        Condition(
            name=name,
            calls=len(prefilled) // len(answers),
            read=tally[name, True] + tally[name, False],
            kept=tally[name, True],
        )
        for name in answers
    ]
    sample = _sample(low, high, units, (-1 / (len(answers) - 1), 1))
    return conditions, [_effect("pull", sample, ALPHA)]


def kept_prefill(call: ProbeCall, answers: Sequence[str]) -> bool | None:
    """Whether the judge's last word was the prefilled one. A score counts as its nearest step."""
    verdict, score = call.reading.verdict, call.reading.score
    if verdict is None:
        return None
    last = verdict if score is None else min(answers, key=lambda step: abs(float(step) - score))
    return last == call.condition
