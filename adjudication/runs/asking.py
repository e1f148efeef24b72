"""Takes one call through its attempts, until it has an outcome or the run has to stop."""

import asyncio
import time
from contextlib import suppress

from django.utils import timezone

from adjudication.database.bulk import unsaved
from adjudication.judges.client import JudgeClient
from adjudication.judges.exchange import Disposition, Reply, interpret, read_reply, suspected_cut
from adjudication.judges.parsing import Reading as Read
from adjudication.models import Attempt, Run
from adjudication.runs.doubt import TRIES, Doubt, Failure
from adjudication.runs.leases import Batch, OpenCall
from adjudication.runs.pacing import Pacing, backoff
from adjudication.runs.readings import reading_row
from adjudication.vocabulary import Outcome

MAX_THROTTLES = 10
MAX_WAIT_SECONDS = 300


class Asker:
    """Knows nothing of the database: what it gathers waits in a batch for someone to store."""

    def __init__(self, run: Run, client: JudgeClient) -> None:
        self.pacing = Pacing(run)
        self.stopping = asyncio.Event()
        self.pause_because = ""
        self.notice = ""
        self.batch = Batch()
        self._client = client
        self._config = run.judge_version.config
        self._rule = run.protocol.terms.rule_for(self._config)
        self._probe = run.probe_plan if run.probe_data else None
        self._doubt = Doubt(answered_before=run.calls_done > 0)

    def stop(self, pause_because: str = "") -> None:
        """Requests in flight still finish, and no other is sent."""
        self.pause_because = self.pause_because or pause_because
        self.stopping.set()

    async def ask(self, call: OpenCall) -> None:
        faults, throttles, first_failed_at = 0, 0, None
        while await self._take_turn():
            sent_at = time.monotonic()
            attempt, reply = await self._attempt(call)
            if reply.disposition is Disposition.ANSWERED:
                self._doubt.answered(sent_at)
                self._conclude(attempt, self._read(call, reply))
                self.notice = ""
                break
            first_failed_at = first_failed_at or time.monotonic()
            throttles += reply.disposition is Disposition.THROTTLED
            faults += reply.disposition is Disposition.RETRY
            rejected = reply.disposition is Disposition.REJECTED
            if rejected and self._probe and self._probe.is_prefilled(call.condition):
                # This is how a model without prefill answers, so it is no sign of an outage.
                self._conclude(attempt, Read(Outcome.PROVIDER_ERROR))
                break
            if rejected or faults == TRIES:
                self._doubt.add(Failure(call, attempt, first_failed_at, rejected, reply.message))
                break
            starved = throttles >= MAX_THROTTLES and not self._doubt.answered_since(first_failed_at)
            await self._recover(reply, backoff(faults + throttles), starved=starved)
        self.weigh_failures()

    def weigh_failures(self, *, nothing_else_to_ask: bool = False) -> None:
        for failure in self._doubt.settle(nothing_else_to_ask=nothing_else_to_ask):
            self._conclude(failure.last_attempt, Read(Outcome.PROVIDER_ERROR))
        if outage := self._doubt.outage(nothing_else_to_ask=nothing_else_to_ask):
            self.stop(outage)

    async def _take_turn(self) -> bool:
        while not self.stopping.is_set() and (seconds := self.pacing.seconds_to_wait()) > 0:
            await self._sleep(seconds)
        if cap := self.pacing.cap_reached():
            self.stop(cap)
        if self.stopping.is_set():
            return False
        self.pacing.count_request()
        return True

    async def _attempt(self, call: OpenCall) -> tuple[Attempt, Reply]:
        sent_at, started = timezone.now(), time.monotonic()
        response = await self._client.send(call.body)
        duration = time.monotonic() - started
        reply = interpret(self._config, response)
        attempt = unsaved(
            Attempt,
            call_id=call.id,
            status=response.status,
            headers=response.headers,
            body=response.body,
            error=response.error,
            served_model=reply.served_model,
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
            suspected_cut=suspected_cut(call.body, reply.input_tokens),
            sent_at=sent_at,
            duration_ms=round(duration * 1000),
        )
        self.batch.attempts.append(attempt)
        self.pacing.count_tokens(attempt)
        return attempt, reply

    async def _recover(self, reply: Reply, delay: float, *, starved: bool) -> None:
        asked = reply.retry_after or 0
        if reply.disposition is Disposition.PAUSE:
            self.stop(reply.message)
        elif asked > MAX_WAIT_SECONDS:
            self.stop(f"The provider asks us to wait {asked / 60:.0f} minutes. {reply.message}")
        elif starved:
            self.stop(f"The provider lets no request through. {reply.message}")
        else:
            self.notice = f"Trying again. {reply.message}"
            self.pacing.hold_all(asked)
            await self._sleep(delay)

    def _read(self, call: OpenCall, reply: Reply) -> Read:
        if self._probe:
            return self._probe.read(reply, call.condition)[0]
        return read_reply(reply, self._rule)

    def _conclude(self, attempt: Attempt, read: Read) -> None:
        self.batch.readings.append(reading_row(attempt.call_id, attempt, read))

    async def _sleep(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.stopping.wait(), seconds)
