"""One worker's turn on a run: many calls in flight, and one thread that commits them in bulk."""

import asyncio
import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from django.db import InterfaceError, OperationalError, connections
from more_itertools import chunked

from adjudication.errors import InputError
from adjudication.judges.client import JudgeClient
from adjudication.runs.asking import Asker
from adjudication.runs.judges import client_for
from adjudication.runs.leases import Batch, Lease, LeaseLostError, OpenCall

T = TypeVar("T")

COMMIT_SECONDS = 0.05
HEARTBEAT_SECONDS = 1
TURN_SECONDS = 5  # after this long, a run gives way to any that is waiting for a worker
GRACE_SECONDS = 3  # for requests in flight, when the worker shuts down

logger = logging.getLogger(__name__)
shutting_down = threading.Event()


def work_on(run_id: int) -> None:
    lease = None if shutting_down.is_set() else Lease.take(run_id)
    if lease is None:
        return
    try:
        client = client_for(lease.run.judge_version, lease.run.limits)
        with ThreadPoolExecutor(1, "run-store") as database:
            try:
                pause_because = asyncio.run(_Driver(lease, client, database).drive())
            finally:
                database.submit(connections.close_all)
    except (LeaseLostError, OperationalError, InterfaceError) as error:
        logger.warning("Left run %s for the sweep to pick up: %r", run_id, error)
        return
    except InputError as error:
        pause_because = str(error)
    except Exception:
        # Taking it up again unasked could pay for the same calls without end.
        logger.exception("Run %s stopped on an unexpected error", run_id)
        pause_because = "An unexpected error stopped it. The server's log has the details."
    lease.release(pause_because)


class _Driver:
    def __init__(self, lease: Lease, client: JudgeClient, database: ThreadPoolExecutor) -> None:
        self._lease, self._client, self._database = lease, client, database
        self._asker = Asker(lease.run, client)
        self._concurrency = lease.run.limits.concurrency
        # Calls in flight or not yet committed: the most that a crash can make us ask again.
        self._at_risk = asyncio.Semaphore(2 * self._concurrency)
        self._finished = 0
        self._commit_now = asyncio.Event()
        self._loaded: deque[OpenCall] = deque()
        self._loading = asyncio.Lock()

    async def drive(self) -> str:
        """Returns why the run should pause, if it should."""
        async with self._client:
            asking = asyncio.create_task(self._ask_all())
            asking.add_done_callback(lambda _: self._commit_now.set())
            try:
                await self._keep_committing(asking)
            finally:
                asking.cancel()
                await asyncio.wait([asking])
        await self._commit()
        if not asking.cancelled():
            asking.result()
        return self._asker.pause_because

    async def _ask_all(self) -> None:
        ids = await self._in_database(self._lease.open_call_ids)
        self._blocks = chunked(ids, max(128, self._concurrency))
        self._next_block = self._prefetch()
        async with asyncio.TaskGroup() as lanes:
            for _ in range(self._concurrency):
                lanes.create_task(self._lane())
        if not self._asker.stopping.is_set():
            self._asker.weigh_failures(nothing_else_to_ask=True)

    async def _lane(self) -> None:
        while not self._asker.stopping.is_set() and (call := await self._next_call()):
            await self._at_risk.acquire()
            await self._asker.ask(call)
            self._finished += 1
            if self._at_risk.locked():
                self._commit_now.set()

    async def _next_call(self) -> OpenCall | None:
        async with self._loading:
            if not self._loaded and self._next_block:
                self._loaded.extend(await self._next_block)
                self._next_block = self._prefetch()
            return self._loaded.popleft() if self._loaded else None

    def _prefetch(self) -> "asyncio.Future[list[OpenCall]] | None":
        ids = next(self._blocks, None)
        return self._in_database(self._lease.load, ids) if ids else None

    async def _keep_committing(self, asking: asyncio.Task[None]) -> None:
        turn_ends, beat = time.monotonic() + TURN_SECONDS, time.monotonic()
        give_up_at = float("inf")
        while not asking.done() and time.monotonic() < give_up_at:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._commit_now.wait(), COMMIT_SECONDS)
            self._commit_now.clear()
            now = time.monotonic()
            if self._asker.batch.attempts or self._finished or now > beat + HEARTBEAT_SECONDS:
                beat = now
                await self._commit()
            if shutting_down.is_set():
                self._asker.stop()
                give_up_at = min(give_up_at, now + GRACE_SECONDS)
            elif now > turn_ends:
                turn_ends = now + HEARTBEAT_SECONDS
                if await self._in_database(self._lease.others_are_waiting):
                    self._asker.stop()

    async def _commit(self) -> None:
        asker = self._asker
        batch, asker.batch = asker.batch, Batch()
        finished, self._finished = self._finished, 0
        store = self._lease.store
        if not await self._in_database(store, batch, asker.pacing.not_before(), asker.notice):
            asker.stop()
        for _ in range(finished):
            self._at_risk.release()

    def _in_database(self, function: Callable[..., T], *arguments: Any) -> "asyncio.Future[T]":
        return asyncio.wrap_future(self._database.submit(function, *arguments))
