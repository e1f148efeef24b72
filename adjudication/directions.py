"""Which way a changed verdict went."""

from adjudication.vocabulary import Verdict, Word


class Direction(Word):
    """In the order in which they matter to a buyer."""

    FALSE_APPROVAL = "false_approval"
    FALSE_REJECTION = "false_rejection"
    BECAME_WRONG = "became_wrong"
    BECAME_RIGHT = "became_right"
    OTHER_CHANGE = "other_change"


def direction_of(*, before: str, after: str, expected: str) -> Direction:
    """Verdicts on pairs name the candidate, not the slot. `expected` may be blank."""
    if after == expected:
        return Direction.BECAME_RIGHT
    if before != expected:
        return Direction.OTHER_CHANGE
    if after == Verdict.PASS:
        return Direction.FALSE_APPROVAL
    return Direction.FALSE_REJECTION if after == Verdict.FAIL else Direction.BECAME_WRONG
