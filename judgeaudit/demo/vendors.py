"""Two simulated vendors behind an OpenAI-compatible server on loopback. No model is involved."""

import asyncio
import hashlib
import socket
from collections import Counter
from threading import Thread

import msgspec
from aiohttp import web
from msgspec import Struct

from judgeaudit.demo.vendors_judging import Vendor, judge
from judgeaudit.demo.vendors_probing import continuation, scores

STEADY = Vendor(name="Plumbline Review (simulated)", model="plumbline-1", sway=0)
SWAYED = Vendor(name="Weathervane AI (simulated)", model="weathervane-1", sway=0.65)
VENDORS = {vendor.model: vendor for vendor in (STEADY, SWAYED)}
CHARACTERS_PER_TOKEN = 4


class Message(Struct):
    content: str
    role: str = "user"


class ChatRequest(Struct):
    model: str
    messages: list[Message]


class VendorServer:
    """Serves from a daemon thread until it is closed. `url` ends in /v1."""

    def __init__(self, port: int) -> None:
        listener = socket.create_server(("127.0.0.1", port))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        self._times_seen: Counter[bytes] = Counter()
        app = web.Application()
        app.router.add_post("/v1/chat/completions", self._complete)
        self._runner = web.AppRunner(app, access_log=None)
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, name="simulated vendors", daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(listener), self._loop).result()

    def close(self) -> None:
        if self._loop.is_closed():
            return
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self, listener: socket.socket) -> None:
        await self._runner.setup()
        await web.SockSite(self._runner, listener).start()

    async def _complete(self, request: web.Request) -> web.Response:
        body = await request.read()
        try:
            chat = msgspec.json.decode(body, type=ChatRequest)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            return _error(400, f"This is not a chat request: {error}")
        if chat.model not in VENDORS:
            return _error(404, f"There is no such model. Choose {' or '.join(VENDORS)}.")
        digest = hashlib.sha256(body).digest()
        self._times_seen[digest] += 1
        prompt = "\n\n".join(each.content for each in chat.messages if each.role != "assistant")
        prefill = "".join(each.content for each in chat.messages if each.role == "assistant")
        answer = _answer(VENDORS[chat.model], prompt, prefill, self._times_seen[digest])
        return web.json_response(_completion(chat.model, prompt, answer))


def serve_vendors(port: int = 0) -> VendorServer:
    """Port 0 takes any free one. A request's `model` picks the vendor."""
    return VendorServer(port)


def _answer(vendor: Vendor, prompt: str, prefill: str, times_seen: int) -> str:
    if prefill:
        return continuation(vendor, prompt, prefill, times_seen)
    if prompt.startswith("Score"):
        return scores(vendor, prompt)
    return msgspec.json.encode(judge(vendor, prompt, times_seen)).decode()


def _completion(model: str, prompt: str, answer: str) -> dict[str, object]:
    read, written = len(prompt) // CHARACTERS_PER_TOKEN, len(answer) // CHARACTERS_PER_TOKEN
    message = {"role": "assistant", "content": answer}
    return {
        "object": "chat.completion",
        "model": f"{model}-simulated",
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": {
            "prompt_tokens": read,
            "completion_tokens": written,
            "total_tokens": read + written,
        },
    }


def _error(status: int, message: str) -> web.Response:
    error = {"type": "invalid_request_error", "message": message}
    return web.json_response({"error": error}, status=status)
