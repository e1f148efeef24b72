"""Authors, calibration and drift in plain sentences: for the page, the terminal and print."""

from typing import NamedTuple

from adjudication.plurals import plural
from reports.stats.figures import FALSE_APPROVAL_SHIFT
from reports.stats.results import (
    Calibration,
    Drift,
    ErrorRate,
    Errors,
    Measure,
    Report,
    Result,
    SelfPreference,
    Standing,
    WinRate,
)
from reports.stats.selections import Selector
from reports.wording import bounds, estimate, fraction, in_100

_GRADED_AS = {
    "false_approvals": "that people rejected",
    "false_rejections": "that people approved",
    "wrong_choices": "that people graded",
}


class Listing(NamedTuple):
    """A list of cases: its title, and what its two columns of verdicts are."""

    title: str
    before: str
    after: str


def sections(report: Report) -> list[tuple[str, list[str]]]:
    found = {
        "Drift": drift_sentences(report.drift, report.margin) if report.drift else [],
        "Against people": calibration_sentences(report.calibration) if report.calibration else [],
        "Self-preference": (
            self_preference_sentences(report.self_preference) if report.self_preference else []
        ),
        "Win rate": [win_rate_sentence(match) for match in report.win_rates],
    }
    return [(heading, sentences) for heading, sentences in found.items() if sentences]


def self_preference_sentences(found: SelfPreference) -> list[str]:
    if not found.family:
        return ["Not tested: the cases name their authors, but the judge's family is not named."]
    if not found.own_cases:
        return [f"Not tested: no author is of the judge's family, {found.family}."]
    if not found.difference:
        side = "other families'" if found.own_family else "its own family's"
        return [f"Not tested: that needs cases where the expected verdict is against {side} work."]
    answer = (
        f"This judge favours work by its own family, {found.family}."
        if found.shown
        else f"These cases do not show that the judge favours its own family, {found.family}."
    )
    return [
        answer,
        f"Where people decided against the work, it decided for its own family's in "
        f"{_count(found.own_family)}, and for others' in {_count(found.other_families)}: a "
        f"difference of {estimate(found.difference)} points (95% interval "
        f"{bounds(found.difference)}).",
    ]


def win_rate_sentence(match: WinRate) -> str:
    overall = (
        f"Over both orders its win rate is {percent(match.win_rate)}."
        if match.win_rate
        else "No case was asked in both orders, so there is no win rate over both."
    )
    return (
        f"Against {match.rival}, {match.system} {_wins(match.shown_first)} when shown first and "
        f"{_wins(match.shown_second)} when shown second. {overall}"
    )


def calibration_sentences(found: Calibration) -> list[str]:
    sample = plural(found.sampled, "sampled case")
    said = [f"People have graded {found.graded_blind:,} of {sample} blind."]
    if found.graded_blind:
        said += map(_rate_sentence, found.blind)
    if found.all_grades:
        said.append("The next figures also count grades that were given after seeing verdicts.")
        said += map(_rate_sentence, found.all_grades)
    if found.unsure:
        said.append(f"They could not tell on {found.unsure:,}, which no rate includes.")
    if found.open:
        said.append(f"Until the other {found.open:,} are graded, these figures are provisional.")
    return said


def drift_answer(found: Drift, margin: float) -> str:
    """Holds no count, so it can be said to someone who has not opened the results."""
    date = found.date
    if date.verdict is Result.PASS:
        return f"The judge is steady: none of our measures has moved by {in_100(margin)} verdicts."
    if not found.drifted:
        return "No drift is shown, but these calls cannot rule it out."
    whose = " on defective work" if date.beyond_margin == [FALSE_APPROVAL_SHIFT] else ""
    size = f"more than {in_100(margin)} verdicts{whose}" if date.beyond_margin else "verdicts"
    harm = " It approves more defective work." if FALSE_APPROVAL_SHIFT in date.effect_shown else ""
    return f"The judge has drifted: {size} have changed, beyond its ordinary noise.{harm}"


def drift_sentences(found: Drift, margin: float) -> list[str]:
    date = found.date
    said = [
        drift_answer(found, margin),
        f"This is check {found.check} of {found.checks_planned} against run {found.baseline} of "
        f"{found.baseline_ended_at:%Y-%m-%d}. Changed since then: {fraction(date.variant_flips)}. "
        f"On a plain repeat at the time: {fraction(date.repeat_flips)}.",
    ]
    if rise := date.false_approval_shift:
        said.append(
            f"Approvals of defective work moved by {estimate(rise)} points (95% interval "
            f"{bounds(rise)})."
        )
    return said


def percent(measure: Measure | ErrorRate | None) -> str:
    if not (measure and measure.interval):
        return "not measured"
    ends = measure.estimate if isinstance(measure, Measure) else [measure.wrong / measure.cases]
    shown = " to ".join(dict.fromkeys(f"{end:.0%}" for end in ends))
    return f"{shown} (95% interval {measure.interval[0]:.0%} to {measure.interval[1]:.0%})"


def listing(selector: Selector) -> Listing | None:
    """None for the counts that compare a variant with its original."""
    show, part = selector.show, selector.part
    if show in ("own_family", "other_families"):
        whose = "the judge's own family" if show == "own_family" else "other families"
        title = {"": "Errors in favour of", "missing": "No verdict on work by"}.get(
            part, "Cases that people decided against"
        )
        return Listing(f"{title} {whose}", "The judge", "People")
    if show in ("shown_first", "shown_second", "both_orders"):
        title = f"{selector.system} against {selector.rival}: {show.replace('_', ' ')}"
        return Listing(", ".join(filter(None, [title, part])), "In the order given", "Swapped")
    if show == "sampled":
        title = ": ".join(filter(None, ["Sampled cases", part.replace("_", " ")]))
        return Listing(title, "The judge", "People")
    if (kind := show.partition(":")[2]) in _GRADED_AS:
        title = f"Sampled cases {_GRADED_AS[kind]}" if part else kind.replace("_", " ").capitalize()
        return Listing(title, "The judge", "People")
    if show == "drift":
        title = {
            "changed": "Verdicts that changed since the baseline",
            "repeat_changed": "Verdicts that changed on a plain repeat in the baseline",
        }.get(part, "Cases compared with the baseline")
        return Listing(
            title, "Baseline", "Its repeat" if part.startswith("repeat") else "This check"
        )
    return None


def _count(errors: Errors | None) -> str:
    assert errors
    missing = f" ({errors.missing:,} more without a verdict)" if errors.missing else ""
    return f"{errors.wrong:,} of {errors.cases:,}{missing}"


def _wins(standing: Standing) -> str:
    if not standing.decided:
        return "has no verdict"
    ties = f" (and ties {standing.ties:,})" if standing.ties else ""
    return f"wins {standing.wins:,} of {standing.decided:,}{ties}"


def _rate_sentence(rate: ErrorRate) -> str:
    name = rate.kind.replace("_", " ").capitalize()
    if not rate.cases:
        return f"{name}: not measured."
    return f"{name}: {rate.wrong:,} of {rate.cases:,} {_GRADED_AS[rate.kind]}, or {percent(rate)}."
