"""Tells a call that the judge cannot answer from a judge that cannot answer at all.

A failed call becomes a `provider_error` only once the judge has answered a request that was sent
after the failure. Until then it is in doubt, and too much doubt pauses the run.
"""

from dataclasses import dataclass
from http import HTTPStatus

from more_itertools import partition

from adjudication.models import Attempt
from adjudication.runs.leases import OpenCall

TRIES = 6
OUTAGE_CASES = 3
OUTAGE_REJECTIONS = 20
_NOT_FOUND = "Check the model's name, and the address: a model API's usually ends in /v1. "


@dataclass(frozen=True)
class Failure:
    call: OpenCall
    last_attempt: Attempt
    first_failed_at: float
    rejected: bool  # refused for good, as opposed to tried until the tries ran out
    message: str


class Doubt:
    def __init__(self, *, answered_before: bool) -> None:
        self._ever_answered = answered_before
        self._last_answer_sent_at = float("-inf")
        self._failures: list[Failure] = []

    def answered(self, sent_at: float) -> None:
        self._ever_answered = True
        self._last_answer_sent_at = max(self._last_answer_sent_at, sent_at)

    def answered_since(self, moment: float) -> bool:
        return self._last_answer_sent_at >= moment

    def add(self, failure: Failure) -> None:
        self._failures.append(failure)

    def settle(self, *, nothing_else_to_ask: bool = False) -> list[Failure]:
        """Hands over the failures that are now known to be their own calls' fault."""
        at_the_end = nothing_else_to_ask and self._ever_answered
        doubtful, settled = partition(lambda f: at_the_end or self._is_own_fault(f), self._failures)
        self._failures = list(doubtful)
        return list(settled)

    def outage(self, *, nothing_else_to_ask: bool = False) -> str:
        """Why the run should pause; blank if it need not."""
        failing_cases = {f.call.case_id for f in self._failures if not f.rejected}
        rejections = sum(failure.rejected for failure in self._failures)
        too_many = len(failing_cases) >= OUTAGE_CASES or rejections >= OUTAGE_REJECTIONS
        if not self._failures or not (too_many or nothing_else_to_ask):
            return ""
        last = self._failures[-1]
        what = "refuses every request" if last.rejected else "is not answering"
        advice = _NOT_FOUND if last.last_attempt.status == HTTPStatus.NOT_FOUND else ""
        return f"The judge {what}. {advice}{last.message}"

    def _is_own_fault(self, failure: Failure) -> bool:
        # Without this, a few calls that always fail would pause the run after every resumption.
        paused_twice = self._ever_answered and failure.call.earlier_tries >= 2 * TRIES
        return paused_twice or self.answered_since(failure.first_failed_at)
