"""A simulated judge in a process of its own, which can be made to throttle or to hang."""

import asyncio
import multiprocessing
import socket
import time
import zlib
from contextlib import contextmanager

from aiohttp import web

from tests.judge_server import by_the_evidence, completion, swayed_by_experts

ANSWERING, THROTTLING, HANGING = range(3)


class Judge:
    """Its answer depends on the request alone, so any two runs must give the same report."""

    def __init__(self, latency):
        self._latency = latency
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}/v1"
        self._mood = multiprocessing.RawValue("i", ANSWERING)
        self.requests = multiprocessing.RawArray("q", 3)  # by mood

    def misbehave(self, mood, seconds):
        """For that long, and until it has met a request."""
        before, self._mood.value = self.requests[mood], mood
        while self.requests[mood] == before:
            time.sleep(0.05)
        time.sleep(seconds)
        self._mood.value = ANSWERING

    @contextmanager
    def running(self):
        process = multiprocessing.get_context("fork").Process(target=self._serve, daemon=True)
        process.start()
        try:
            yield self
        finally:
            process.kill()

    def _serve(self):
        app = web.Application()
        app.router.add_post("/v1/chat/completions", self._answer)
        web.run_app(app, sock=self._listener, print=None, access_log=None)

    async def _answer(self, request):
        prompt = (await request.json())["messages"][-1]["content"]
        mood = self._mood.value
        self.requests[mood] += 1
        if mood == THROTTLING:
            error = {"error": {"message": "Rate limit reached.", "code": "rate_limit_exceeded"}}
            return web.json_response(error, status=429, headers={"Retry-After": "1"})
        await asyncio.sleep(60 if mood == HANGING else self._latency)
        lot = zlib.crc32(prompt.encode()) % 100
        judgement = swayed_by_experts if lot < 30 else by_the_evidence
        return web.json_response(
            completion("I need the annex." if lot == 99 else judgement(prompt))
        )
