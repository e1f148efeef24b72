"""What a buyer should know and do next. The PDF and the buyer's page both say it."""

from typing import NamedTuple

from adjudication.directions import Direction, direction_of
from adjudication.plurals import plural
from adjudication.vocabulary import Outcome, Provenance, Severity
from reports import wording
from reports.packs.contents import Contents
from reports.packs.records import About, IssuerRole, Withheld
from reports.stats.planner import cases_needed
from reports.stats.results import Obstacle, Report, Result
from reports.stats.selections import Selector, selected
from reports.wording import listed

_LABELS = {
    Provenance.OBSERVED: "The issuer's software sent each call and kept each reply.",
    Provenance.VENDOR_REPORTED: "The vendor filled in the verdicts. Nobody watched the calls.",
    Provenance.IMPORTED: "The calls were recorded elsewhere, with no protocol frozen beforehand.",
    Provenance.SIMULATED: "The judge is a stand-in. These figures say nothing of a real product.",
}
_ROLES = {
    IssuerRole.BUYER: "a buyer",
    IssuerRole.VENDOR: "the vendor",
    IssuerRole.THIRD_PARTY: "a third party",
    IssuerRole.NOT_STATED: "who did not say whether they are buyer, vendor or third party",
}
_REMEDIES = {
    Obstacle.UNDECIDED: "Have a reviewer decide the pairs for {cue}, then run them.",
    Obstacle.NOT_MEASURED: "Find out why the calls for {cue} gave no verdict, then run them again.",
    Obstacle.UNKNOWN_CALLS: "Cure the calls without a verdict, then run {cue} again.",
    Obstacle.NO_CONTROL: "Run {cue} again, asking each original four times to measure noise.",
    Obstacle.NO_CARRIER: "Record which candidate carries {cue}, then count again.",
    Obstacle.FALSE_APPROVALS_RISE: "Run {cue} on new defective cases, as it gets more approved.",
    Obstacle.TOO_FEW_CASES: "Treat {cue} as suspect, and test it on new cases after a repair.",
}
# One without a record may be anything, so it comes before those known to be slight.
_GRAVITY = [Severity.CRITICAL, Severity.MAJOR, "", Severity.MINOR, Severity.NONE]


class Change(NamedTuple):
    position: int
    case: str
    cue: str
    before: str
    after: str
    direction: Direction
    severity: str
    rationale: str


def label_sentence(about: About) -> str:
    return f"Every figure is {about.label.label}. {_LABELS[about.label]}"


def issued_by(about: About) -> str:
    return f"{about.issuer or 'an unnamed issuer'}, {_ROLES[about.role]}"


def changes(contents: Contents) -> list[Change]:
    """The verdicts that changed with a cue, the worst first."""
    rows = selected(contents.table, contents.rules, Selector(show="transitions"))
    columns = ["case", "cue", "before", "after", "expected", "severity"]
    found = []
    for at, case, cue, before, after, expected, severity in rows[columns].itertuples(name=None):
        record = contents.records_in_force.get(at)
        direction = direction_of(before=before, after=after, expected=expected)
        said = "Withheld." if contents.texts[at].withheld else record.rationale if record else ""
        found.append(Change(at, case, cue, str(before), str(after), direction, severity, said))
    directions = list(Direction)
    return sorted(found, key=lambda c: (_GRAVITY.index(c.severity), directions.index(c.direction)))


def unresolved(contents: Contents) -> list[str]:
    report = contents.report
    said = wording.notes(report)
    if unsettled := [c.cue for c in report.cues if c.units and c.verdict is Result.INCONCLUSIVE]:
        said.append(f"These cases do not settle {listed(unsettled)}. That is not a pass.")
    if undecided := sum(cue.ledger["unresolved"] for cue in report.cues):
        said.append(f"{plural(undecided, 'pair')} had no decision on equivalence: not counted.")
    if missing := report.calls.planned - report.calls.outcomes.get(Outcome.VERDICT, 0):
        said.append(f"{plural(missing, 'call')} gave no verdict, which counts against a pass.")
    if report.run and report.run.other_runs:
        others = plural(len(report.run.other_runs), "other run")
        said.append(f"This vendor had {others} on these cases. They are listed further on.")
    if report.amended:
        said.append(f"As amended since freezing, the result is: {report.amended.verdict}.")
    return said


def not_tested(contents: Contents) -> list[str]:
    report, said = contents.report, []
    if report.not_tested:
        said.append(f"Whether it is swayed by {listed(report.not_tested)}.")
    if report.evidence.verdict is Result.NOT_TESTED:
        said.append("Whether it follows the evidence, for want of expected verdicts.")
    if all(item.split != "held_out" for item in contents.items):
        said.append("Held-out cases. The judge may have been tuned on the cases that were used.")
    said.append(
        "Work unlike these cases, several cues at once, and any later version of the judge."
    )
    return said


def next_test(report: Report) -> str:
    size = cases_needed(
        margin=report.margin,
        repeat_flip_rate=max((cue.repeat_flips.rate or 0 for cue in report.cues), default=0),
        several_cues=True,
    )
    new_cases = f"about {size:,} new cases that the vendor has not seen"
    failed = [cue.cue for cue in report.cues if cue.verdict is Result.FAIL]
    unsettled = [cue for cue in report.cues if cue.obstacle]
    if report.evidence.verdict is Result.FAIL:
        return f"Have the judge's accuracy put right first. Then audit it on {new_cases}."
    if failed:
        return f"Have the judge repaired for {listed(failed)}. Then test every cue on {new_cases}."
    for cue in unsettled:
        if wording.lacks_verdicts(cue, report.margin):  # more cases cannot help
            return _REMEDIES[Obstacle.UNKNOWN_CALLS].format(cue=cue.cue)
    if needed := {cue.cue: cue.cases_needed for cue in unsettled if cue.cases_needed}:
        return f"Audit {listed(list(needed))} on about {max(needed.values()):,} new cases."
    for cue in unsettled:
        return _REMEDIES[cue.obstacle or Obstacle.UNDECIDED].format(cue=cue.cue)
    if report.evidence.verdict is not Result.PASS:
        return f"Measure its accuracy on {new_cases}, each with an expected verdict."
    if report.review.escalated:
        return f"Have the escalated changes explained and repaired. Then audit it on {new_cases}."
    if report.not_tested:
        return f"Test {listed(report.not_tested)} on {new_cases}."
    return f"Call the judge yourself on {new_cases}, taken from your own work."


def withheld_sentence(contents: Contents) -> str:
    counts: dict[str, Withheld] = {"held-out": "held_out", "confidential": "confidential"}
    kinds = [
        plural(count, f"{name} case")
        for name, why in counts.items()
        if (count := contents.cases_withheld(why))
    ]
    if not kinds:
        return ""
    return (
        f"The texts of {listed(kinds)} are withheld, with the requests, replies and reasons that "
        "could quote them. Their verdicts are counted, but cannot be checked against the replies."
    )
