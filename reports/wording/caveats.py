"""What a reader must know beside the figures."""

from adjudication.plurals import plural
from reports.stats.results import Drift, Report
from reports.wording.figures import listed


def notes(report: Report) -> list[str]:
    """Everything that qualifies the figures."""
    said, review, run = list(report.notes), report.review, report.run
    if run:
        said += run.notes
    if review.open:
        changed = plural(review.changed, "changed verdict")
        said.append(f"No reviewer has yet recorded the harm of {review.open:,} of {changed}.")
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
