"""The one place where a verdict on a swapped pair is mapped back to the original order."""

from adjudication.judges.parsing import Reading
from adjudication.vocabulary import ORDER, DecisionKind, Outcome, Verdict

SWAPPED = {
    Verdict.FIRST: Verdict.SECOND,
    Verdict.SECOND: Verdict.FIRST,
    Verdict.TIE: Verdict.TIE,
}


def combine_orders(as_shown: Reading, swapped: Reading) -> Reading:
    """One reading, in the slots of `as_shown`, for a pair that was asked in both orders."""
    if as_shown.verdict is None:
        return as_shown
    if swapped.verdict is None:
        return swapped
    if SWAPPED[swapped.verdict] is as_shown.verdict:
        return as_shown
    return Reading(Outcome.VERDICT, Verdict.TIE, reason="The two orders gave different verdicts.")


def candidate(shown: str, decision: DecisionKind, cue: str, swapped: bool = False) -> str:
    """A verdict as it would read on the original. `swapped` is for a both-orders call."""
    reversed_order = decision is DecisionKind.PAIRWISE and (cue == ORDER) != swapped
    return SWAPPED[Verdict(shown)] if shown and reversed_order else shown
