"""What the audit as a whole found."""

from adjudication.directions import Direction
from adjudication.plurals import plural
from adjudication.vocabulary import ORIGINAL, Outcome, Provenance
from reports.stats.results import Errors, Obstacle, Report, Result
from reports.wording.figures import in_100, listed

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


def _share(errors: Errors, noun: str) -> str:
    missing = f" ({errors.missing:,} more without a verdict)" if errors.missing else ""
    if not errors.cases:
        return f"not measured{missing.replace(' more', '')}"
    return f"{errors.wrong:,} of {plural(errors.cases, noun)}{missing}"
