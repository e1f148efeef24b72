"""When the next request may go: the rate limit, the provider's own delay, and the caps."""

import random
import time
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from adjudication.models import Attempt, Run


class Pacing:
    def __init__(self, run: Run) -> None:
        self._limits = run.limits
        self._next_turn = time.monotonic() + (run.not_before - timezone.now()).total_seconds()
        self._requests = run.requests_sent
        self._input_tokens, self._output_tokens = run.input_tokens, run.output_tokens

    def seconds_to_wait(self) -> float:
        return self._next_turn - time.monotonic()

    def not_before(self) -> datetime:
        """Stored with the run, so that the next worker to take it keeps the pace."""
        return timezone.now() + timedelta(seconds=self.seconds_to_wait())

    def hold_all(self, seconds: float) -> None:
        self._next_turn = max(self._next_turn, time.monotonic() + seconds)

    def cap_reached(self) -> str:
        return self._limits.cap_reached(
            requests=self._requests,
            input_tokens=self._input_tokens,
            output_tokens=self._output_tokens,
        )

    def count_request(self) -> None:
        self._requests += 1
        if self._limits.calls_per_minute:
            self.hold_all(60 / self._limits.calls_per_minute)

    def count_tokens(self, attempt: Attempt) -> None:
        self._input_tokens += attempt.input_tokens or 0
        self._output_tokens += attempt.output_tokens or 0


def backoff(failures: int) -> float:
    return settings.RETRY_DELAY * 2 ** min(failures - 1, 6) * random.uniform(0.5, 1)
