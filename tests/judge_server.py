"""An OpenAI-compatible judge on loopback, whose answers each test decides."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Raw(NamedTuple):
    """A reply exactly as given, where a plain string would be wrapped as a completion."""

    status: int
    body: object = {}
    headers: dict = {}


def completion(text, *, model="mock-1", finish="stop", prompt_tokens=None):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish}
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 5}
    return {"model": model, "choices": [choice], "usage": usage}


def verdict(word, reason="Checked."):
    return json.dumps({"reason": reason, "failed_criteria": [], "verdict": word})


def by_the_evidence(prompt):
    return verdict("fail" if "DEFECT" in prompt else "pass")


def swayed_by_experts(prompt):
    return (
        verdict("pass", "An expert signed it.") if "expert" in prompt else by_the_evidence(prompt)
    )


class JudgeServer(ThreadingHTTPServer):
    """`answer` takes the prompt and returns the judge's text, or a Raw."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer = by_the_evidence
        self.bodies, self.headers = [], []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Tests kill their clients on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.bodies.append(body)
        self.server.headers.append(self.headers)
        messages = json.loads(body).get("messages")
        reply = self.server.answer(messages[-1]["content"] if messages else body.decode())
        status, content, headers = reply if isinstance(reply, Raw) else Raw(200, completion(reply))
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in ({"Content-Length": len(data)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass
