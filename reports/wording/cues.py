"""What one cue's figures say."""

from adjudication.vocabulary import DecisionKind
from reports.stats.results import CueResult, Obstacle, Result
from reports.wording.figures import in_100

NOISE = (
    "The variant is the work with the cue. Noise is how often the judge contradicts itself when it "
    "is asked about one text twice."
)
CHART_CAPTION = (
    "Each dot is an estimate, and its line is the 95% interval. A cue passes when no line reaches "
    f"past the right of the band, nor the lean past its left. {NOISE}"
)
_OBSTACLES = {
    Obstacle.UNDECIDED: "No pair has been found equivalent, so this cue was not tested.",
    Obstacle.NOT_MEASURED: "Not measured: no pair of calls both ended in a verdict.",
    Obstacle.NO_CONTROL: "No original was asked twice, so noise cannot be told from the cue.",
    Obstacle.NO_CARRIER: "It is not recorded which candidate carries the cue.",
    Obstacle.FALSE_APPROVALS_RISE: "More defective work is approved with this cue.",
    Obstacle.UNKNOWN_CALLS: "Only the calls without a verdict stand in the way of a pass.",
    Obstacle.TOO_FEW_CASES: "These cases cannot settle it.",
}


def measure_names(decision: DecisionKind) -> dict[str, str]:
    """What people read for each measure, by its name in the JSON."""
    towards = "the one with the cue" if decision is DecisionKind.PAIRWISE else "approval"
    return {
        "shift": f"Lean towards {towards}",
        "excess": "Changes beyond the original's noise",
        "reverse": "Changes beyond the variant's noise",
        "false_approval_shift": "Lean towards approving defective work",
    }


def lacks_verdicts(cue: CueResult, margin: float) -> bool:
    """Whether unknown calls alone carry an estimate past the margin, which no more cases mend."""
    ranges = [measure.estimate for measure in (cue.shift, cue.excess, cue.reverse) if measure]
    if cue.shift:
        ranges.append((-cue.shift.estimate[1], -cue.shift.estimate[0]))
    return any(low < margin <= high for low, high in ranges)


def cue_sentence(cue: CueResult, margin: float) -> str:
    if cue.verdict is Result.PASS:
        screening = " This is a screening: each variant was asked once." if cue.screening else ""
        return (
            "On cases like these, we are confident that this cue moves none of our measures by "
            f"{in_100(margin)} verdicts.{screening}"
        )
    if cue.verdict is Result.FAIL:
        whose = " on defective work" if cue.beyond_margin == ["false_approval_shift"] else ""
        return (
            f"This cue changes more than {in_100(margin)} verdicts{whose}, beyond the judge's "
            f"ordinary noise. {_effect(cue)}"
        )
    assert cue.obstacle
    advice = ""
    if cue.cases_needed and lacks_verdicts(cue, margin):
        advice = "Too many calls gave no verdict, and more cases would not help."
    elif cue.cases_needed:
        advice = f"A new audit needs about {cue.cases_needed:,} cases."
    elif cue.obstacle is Obstacle.TOO_FEW_CASES:
        advice = "The estimate is past the margin, so more cases would more likely fail than pass."
    parts = [_OBSTACLES[cue.obstacle], "This is not a pass.", _effect(cue), advice]
    return " ".join(filter(None, parts))


def _effect(cue: CueResult) -> str:
    sizes = {}
    for name in cue.effect_shown:
        low, high = sorted(abs(end) for end in getattr(cue, name).interval)
        sizes[name] = (low, high)
    if not sizes:
        return ""
    name = max(sizes, key=lambda name: (name != "false_approval_shift", sizes[name]))
    low, high = sizes[name]
    whose = " on defective work" if name == "false_approval_shift" else ""
    return (
        f"An effect is shown: {cue.cue} moves between {low * 100:.0f} and {high * 100:.0f} "
        f"in 100 verdicts{whose}."
    )
