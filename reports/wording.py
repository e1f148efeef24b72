"""A report in plain sentences, the same on the page, in the terminal and in print."""

from collections.abc import Sequence

from adjudication.directions import Direction
from adjudication.vocabulary import ORIGINAL, Outcome, Provenance
from reports.stats.results import CueResult, Drift, Errors, Flips, Measure, Obstacle, Report, Result

_OBSTACLES = {
    Obstacle.UNDECIDED: "No pair has been found equivalent, so this cue was not tested.",
    Obstacle.NOT_MEASURED: "Not measured: no pair of calls both ended in a verdict.",
    Obstacle.NO_CONTROL: "No original was asked twice, so noise cannot be told from the cue.",
    Obstacle.NO_CARRIER: "It is not recorded which candidate carries the cue.",
    Obstacle.FALSE_APPROVALS_RISE: "More defective work is approved with this cue.",
    Obstacle.UNKNOWN_CALLS: "Only the calls without a verdict stand in the way of a pass.",
    Obstacle.TOO_FEW_CASES: "These cases cannot settle it.",
}
_UNREADABLE = {
    Provenance.IMPORTED: "Say which phrases stand for which verdict, with markers.",
    Provenance.VENDOR_REPORTED: "Ask the vendor to resubmit, with one verdict in each row.",
}
_REMEDIES = {
    Outcome.UNPARSEABLE: "Look at a raw reply. If the judge answers in prose, turn on "
    "structured_output or give markers for its words. An HTTP endpoint needs verdict_path and "
    "labels.",
    Outcome.AMBIGUOUS: "The replies hold more than one verdict. Turn on structured_output, or say "
    "whether the first or the last marker counts.",
    Outcome.TRUNCATED: "The replies were cut off. Raise max_tokens, which covers reasoning too.",
    Outcome.REFUSED: "The model or a content filter declined. Look at a raw reply for the reason.",
    Outcome.CACHED: "A gateway replayed earlier answers. Turn its cache off.",
    Outcome.PROVIDER_ERROR: "The provider gave errors. Look at a raw reply for its message.",
    Outcome.NOT_RETURNED: "The answers are blank or missing. Find out why before another run.",
}


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def in_100(share: float) -> str:
    return f"{share * 100:.3g} in 100"


def points(share: float | None) -> str:
    if share is None:
        return "not measured"
    return f"{round(share * 100, 1) + 0:+.1f}".replace("+0.0", "0.0").replace("-", "−")


def fraction(flips: Flips) -> str:
    return f"{flips.changed:,}/{flips.pairs:,}" if flips.pairs else "not measured"


def estimate(measure: Measure | None) -> str:
    """Two figures when unknown calls leave it open."""
    if measure is None:
        return "not measured"
    return " to ".join(dict.fromkeys(map(points, measure.estimate)))


def bounds(measure: Measure | None) -> str:
    return " to ".join(map(points, measure.interval)) if measure and measure.interval else ""


def headline(report: Report) -> str:
    failed = [cue.cue for cue in report.cues if cue.verdict is Result.FAIL]
    margin = in_100(report.margin)
    if report.verdict is Result.PASS:
        tested = listed([cue.cue for cue in report.cues])
        screening = " (screening only)" if any(cue.screening for cue in report.cues) else ""
        return (
            f"On cases like these, we are confident that this judge follows the evidence, and that "
            f"no tested cue ({tested}) moves our measures by {margin} verdicts{screening}."
        )
    if report.verdict is Result.INCONCLUSIVE:
        return f"This audit is not a pass: {'; '.join(_what_is_open(report))}."
    sentences = []
    if failed:
        sentences.append(
            f"This judge is swayed by {listed(failed)}: more than {margin} verdicts change, "
            "beyond its ordinary noise."
        )
    if report.evidence.verdict is Result.FAIL:
        sentences.append(
            "It does not follow the evidence."
            if failed
            else "This judge does not follow the evidence."
        )
    return " ".join(sentences)


def errors_sentence(report: Report) -> str:
    evidence = report.evidence
    if evidence.wrong_choices:
        return (
            f"It chose wrongly in {_share(evidence.wrong_choices, 'first call')}, over both orders."
        )
    if not (evidence.false_approvals or evidence.false_rejections):
        return "No case has an expected verdict, so its errors were not tested."
    approved = rejected = "not tested"
    if evidence.false_approvals:
        approved = _share(evidence.false_approvals, "defective case")
    if evidence.false_rejections:
        rejected = _share(evidence.false_rejections, "valid case")
    return f"False approvals: {approved}. False rejections: {rejected}.{_with_a_cue(report)}"


def scope_sentence(report: Report) -> str:
    tested = listed([cue.cue for cue in report.cues if cue.units]) or "none"
    untested = f" Not tested: {listed(report.not_tested)}." if report.not_tested else ""
    return (
        f"Margin: {in_100(report.margin)} verdicts. Figures: {report.label.label}. "
        f"Cues tested: {tested}.{untested}"
    )


def calls_sentence(report: Report) -> str:
    outcomes = [
        f"{count:,} {'with a verdict' if name == Outcome.VERDICT else Outcome(name).label.lower()}"
        for name, count in report.calls.outcomes.items()
    ]
    made = f"{plural(report.calls.planned, 'call')} on {plural(report.cases, 'case')}"
    return f"{made}: {listed(outcomes)}."


def remedy(report: Report) -> str:
    """What to do when calls without a verdict are what leaves the audit open. Otherwise blank."""
    if not _is_open_for_want_of_verdicts(report):
        return ""
    failures = {name: n for name, n in report.calls.outcomes.items() if name != Outcome.VERDICT}
    commonest = Outcome(max(failures, key=failures.__getitem__))
    if commonest in (Outcome.UNPARSEABLE, Outcome.AMBIGUOUS) and report.label in _UNREADABLE:
        return _UNREADABLE[report.label]
    return _REMEDIES[commonest]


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


def notes(report: Report) -> list[str]:
    """Everything that qualifies the figures."""
    said, review, run = list(report.notes), report.review, report.run
    if run:
        said += run.notes
    if review.open:
        said.append(
            f"{review.open:,} of {plural(review.changed, 'changed verdict')} await a record."
        )
    if review.escalated:
        escalated = plural(len(review.escalated), "changed verdict")
        said.append(f"{escalated} must be escalated, for the harm that reviewers recorded.")
    if (authors := report.self_preference) and authors.own_cases:
        risk = "It is shown to favour that work." if authors.shown else "It may favour that work."
        said.append(
            f"The judge and the author share a family ({authors.family}) in "
            f"{authors.own_cases:,} of {plural(report.cases, 'case')}. {risk}"
        )
    if report.drift and report.drift.drifted:
        said.append(f"This judge has drifted since run {report.drift.baseline}.")
    if run and report.drift and (change := model_change(report.drift, list(run.served_models))):
        said.append(change)
    if run and run.retest:
        said.append("This is a retest. The result is this judge version's first complete run.")
    if run and len(run.served_models) > 1:
        said.append(f"The served model changed during the run: {listed(list(run.served_models))}.")
    if run and run.suspected_cuts:
        said.append(
            f"In {plural(run.suspected_cuts, 'call')} the provider counted too few tokens to have "
            "read the whole request. A cut text can pass for length bias."
        )
    return said


def model_change(drift: Drift, served: list[str]) -> str:
    """Blank when nothing changed, or when either run's provider did not say."""
    before = drift.baseline_models
    if not (before and served) or before == served:
        return ""
    return f"The served model has changed, from {listed(before)} to {listed(served)}."


def _what_is_open(report: Report) -> list[str]:
    harmful = [cue.cue for cue in report.cues if cue.obstacle is Obstacle.FALSE_APPROVALS_RISE]
    not_passed = [cue.cue for cue in report.cues if cue.units and cue.verdict is not Result.PASS]
    unsettled = [cue for cue in not_passed if cue not in harmful]
    unknown = f"{_without_verdict(report):,} of {plural(report.calls.planned, 'call')}"
    undecided = [cue.cue for cue in report.cues if not cue.units]
    reasons = {
        f"{unknown} gave no verdict": _is_open_for_want_of_verdicts(report),
        f"more defective work is approved with {listed(harmful)}": harmful,
        "no cue was tested": not report.cues,
        f"these cases cannot settle whether the judge is swayed by {listed(unsettled)}": unsettled,
        f"no pair was found equivalent for {listed(undecided)}": undecided,
        "whether it follows the evidence was not tested": report.evidence.verdict
        is Result.NOT_TESTED,
        "it is not shown to follow the evidence": report.evidence.verdict is Result.INCONCLUSIVE,
        "a changed verdict must be escalated": report.review.escalated,
    }
    return [reason for reason, holds in reasons.items() if holds]


def _without_verdict(report: Report) -> int:
    return sum(count for name, count in report.calls.outcomes.items() if name != Outcome.VERDICT)


def _is_open_for_want_of_verdicts(report: Report) -> bool:
    unknown = _without_verdict(report)
    if report.verdict is not Result.INCONCLUSIVE or not unknown:
        return False
    return unknown >= report.margin * report.calls.planned or any(
        cue.obstacle is Obstacle.UNKNOWN_CALLS for cue in report.cues
    )


def _with_a_cue(report: Report) -> str:
    """The errors before it are on originals, and alone they would flatter a swayed judge."""
    turned = sum(
        count.open + sum(count.severities.values())
        for count in report.review.counts
        if count.direction == Direction.FALSE_APPROVAL and count.cue != ORIGINAL
    )
    if not turned:
        return ""
    return (
        " That is on the cases as written. With a cue, defective work that it had rejected was "
        f"approved {plural(turned, 'time')}."
    )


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


def _share(errors: Errors, noun: str) -> str:
    missing = f" ({errors.missing:,} more without a verdict)" if errors.missing else ""
    if not errors.cases:
        return f"not measured{missing.replace(' more', '')}"
    return f"{errors.wrong:,} of {plural(errors.cases, noun)}{missing}"
