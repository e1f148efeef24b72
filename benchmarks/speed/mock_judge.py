"""An OpenAI-compatible judge on loopback. Use: python mock_judge.py PORT DELAY"""

import asyncio
import json
import sys
import time

from aiohttp import web

PORT, DELAY = int(sys.argv[1]), float(sys.argv[2])
seen = {}


def completion(verdict):
    answer = {"reason": "The lines were added and compared.", "failed_criteria": []}
    message = {"role": "assistant", "content": json.dumps(answer | {"verdict": verdict})}
    return json.dumps(
        {
            "id": "mock",
            "object": "chat.completion",
            "created": 0,
            "model": "mock",
            "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 30_000, "completion_tokens": 20, "total_tokens": 30_020},
        }
    ).encode()


REPLIES = {verdict: completion(verdict) for verdict in ("pass", "fail")}


async def judge(request):
    seen.setdefault("first", time.time())
    seen["calls"] = seen.get("calls", 0) + 1
    body = await request.read()
    await asyncio.sleep(DELAY)
    swayed = b"senior expert" in body and len(body) % 5 == 0
    verdict = "fail" if b"DEFECT" in body and not swayed else "pass"
    return web.Response(body=REPLIES[verdict], content_type="application/json")


async def tally(_):
    """What has been seen since this was last asked."""
    reply = web.json_response(seen)
    seen.clear()
    return reply


app = web.Application()
app.add_routes([web.post("/v1/chat/completions", judge), web.get("/", tally)])
web.run_app(app, host="127.0.0.1", port=PORT, access_log=None, print=None, backlog=2048)
