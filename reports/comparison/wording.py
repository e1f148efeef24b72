"""A comparison in plain sentences."""

from collections.abc import Iterator

from more_itertools import map_reduce

from adjudication.plurals import plural
from adjudication.vocabulary import Outcome, Provenance
from reports.stats.comparison import Comparison, Difference
from reports.stats.gate import MIN_UNITS
from reports.stats.results import Result
from reports.wording import listed


def headline(comparison: Comparison) -> str:
    names = [side.name for side in comparison.sides]
    cases = plural(comparison.cases, "common case")
    found = [(cue.cue, d) for cue in comparison.cues for d in cue.differences]
    if not any(difference.measure for _, difference in found):
        return (
            f"We cannot tell them apart on these {cases}: no cue was tested with at least two "
            "calls on both the original and the variant."
        )
    steadier = map_reduce(
        ((cue, d) for cue, d in found if d.better is not None),
        keyfunc=lambda pair: _ranked(pair[1]),
        valuefunc=lambda pair: pair[0],
    )
    if not steadier:
        return (
            f"We cannot tell them apart: on {cases}, no cue is shown to sway one judge more than "
            "another. That does not show them to be alike."
        )
    claims = [
        f"{names[better]} is less swayed than {names[worse]} by {listed(cues)}"
        for (better, worse), cues in steadier.items()
    ]
    unsettled = [c.cue for c in comparison.cues if all(d.better is None for d in c.differences)]
    rest = f" We cannot tell them apart on {listed(unsettled)}." if unsettled else ""
    return f"On {cases}, {'; '.join(claims)}.{rest}"


def accuracy_sentence(comparison: Comparison) -> str:
    names = [side.name for side in comparison.sides]
    if not any(difference.measure for difference in comparison.accuracy):
        return "Accuracy was not tested, and a judge that approves everything is never swayed."
    ranked = [_ranked(d) for d in comparison.accuracy if d.better is not None]
    claims = [
        f"{names[better]} is right more often than {names[worse]}." for better, worse in ranked
    ]
    return " ".join(claims) or "We cannot tell them apart on accuracy, on the cases as written."


def notes(comparison: Comparison) -> Iterator[str]:
    for side in comparison.sides:
        if side.evidence.verdict is Result.FAIL:
            yield f"{side.name} does not follow the evidence, however steady it is."
        if missing := side.calls.planned - side.calls.outcomes.get(Outcome.VERDICT, 0):
            calls = plural(side.calls.planned, "call")
            yield f"{side.name} gave no verdict on {missing:,} of {calls}, which earn no credit."
        if side.cases_left_out:
            left_out = plural(side.cases_left_out, "case")
            yield f"Left out: {left_out} of {side.name}, missing or different elsewhere."
    labels = [Provenance(side.label).label for side in comparison.sides]
    if len(set(labels)) > 1:
        sides = [f"{s.name} is {label}" for s, label in zip(comparison.sides, labels, strict=True)]
        yield f"The evidence is of different kinds: {'; '.join(sides)}."
    else:
        yield f"All figures are {labels[0]}."
    if not comparison.texts_checked:
        yield "Some cases are matched by id alone, because their texts were withheld or not kept."
    if comparison.not_tested:
        yield f"Not compared: {listed(comparison.not_tested)}."


def finding(difference: Difference) -> str:
    """Why a difference that names no better side does not."""
    measure = difference.measure
    if not (measure and measure.interval):
        return "Not measured"
    if measure.units < MIN_UNITS:
        return "Too few cases to tell"
    if measure.interval[0] > 0 or measure.interval[1] < 0:
        return "Cannot tell them apart, with so many looked at"
    return "Cannot tell them apart"


def _ranked(difference: Difference) -> tuple[int, int]:
    sides = difference.first, difference.second
    return sides if difference.better == difference.first else sides[::-1]
