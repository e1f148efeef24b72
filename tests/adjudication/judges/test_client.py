import asyncio
import gzip
import json
from urllib.parse import quote

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from adjudication.judges.client import MAX_REPLY_BYTES, AddressPolicy, JudgeClient
from adjudication.judges.config import JudgeConfig
from adjudication.judges.exchange import endpoint, interpret

KEY = "sk-live/4f+9Qz=="
PUBLIC_ONLY = AddressPolicy(allow_loopback=False, allow_private=False)
LOOPBACK = AddressPolicy(allow_loopback=True, allow_private=False)
PRIVATE = AddressPolicy(allow_loopback=False, allow_private=True)


def call(
    handler, *, policy=LOOPBACK, host="127.0.0.1", scheme="http", key=KEY, times=1, timeout=10
):
    """Calls a server on loopback. Gives the last response, its reply, and what the server saw."""
    seen = []

    async def record(request):
        seen.append((request.headers, await request.read()))
        return await handler(request)

    async def run():
        async with RawTestServer(record) as server:
            config = JudgeConfig(url=f"{scheme}://{host}:{server.port}/v1", model="m")
            async with JudgeClient(
                endpoint(config, key), policy=policy, concurrency=2, timeout=timeout, secret=key
            ) as client:
                responses = [await client.send(b'{"ask": 1}') for _ in range(times)]
        return responses[-1], interpret(config, responses[-1]), seen

    return asyncio.run(run())


def answering(**response):
    async def handler(request):
        return web.Response(**response)

    return handler


def test_each_repeat_is_really_sent_and_carries_no_cookie():
    headers = {"Set-Cookie": "session=1", "X-Request-Id": "r1"}
    response, _, seen = call(answering(body=b"{}", headers=headers), host="localhost", times=3)
    assert [(sent["Authorization"], sent.get("Cookie"), body) for sent, body in seen] == [
        (f"Bearer {KEY}", None, b'{"ask": 1}')
    ] * 3
    assert (response.status, response.body) == (200, b"{}")
    assert response.headers.keys() == {"date", "x-request-id"}


def test_a_redirect_is_not_followed():
    _, reply, seen = call(answering(status=307, headers={"Location": "/login"}))
    assert (reply.disposition, len(seen)) == ("pause", 1)
    assert "/login" in reply.message


def test_a_throttled_request_is_not_retried_unasked():
    _, reply, seen = call(answering(status=429, headers={"Retry-After": "3"}))
    assert (reply.disposition, reply.retry_after, len(seen)) == ("throttled", 3, 1)


def test_a_dropped_connection_is_one_attempt_worth_retrying():
    async def hang_up(request):
        request.transport.close()
        return web.Response()

    response, reply, seen = call(hang_up)
    assert (response.status, reply.disposition, len(seen)) == (0, "retry", 1)


def test_half_a_reply_is_a_transport_fault():
    async def stop_halfway(request):
        request.transport.write(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{}")
        request.transport.close()
        return web.Response()

    response, reply, _ = call(stop_halfway)
    assert (response.status, reply.disposition) == (0, "retry")


def test_a_silent_server_times_out():
    async def stay_silent(request):
        await asyncio.Event().wait()

    _, reply, _ = call(stay_silent, timeout=0.05)
    assert (reply.disposition, reply.message) == ("retry", "No reply came within 0.05 seconds.")


def test_the_size_limit_counts_decompressed_bytes():
    body = gzip.compress(b" " * (MAX_REPLY_BYTES + 1))
    response, reply, _ = call(answering(body=body, headers={"Content-Encoding": "gzip"}))
    assert (response.body, reply.disposition) == (b"", "rejected")
    assert "larger than 4 MiB" in reply.message


@pytest.mark.parametrize("status", [200, 401])
@pytest.mark.parametrize(
    "echo", [KEY, KEY.replace("/", r"\/"), KEY.replace("+", r"\u002B"), quote(KEY, safe="")]
)
def test_an_echoed_key_is_blanked(echo, status):
    handler = answering(status=status, text=f"Bad key {echo}.", headers={"X-Request-Id": echo})
    response, _, _ = call(handler)
    assert response.body == b"Bad key [key removed]."
    assert response.headers["x-request-id"] == "[key removed]"


def test_a_stand_in_key_does_not_damage_an_answer():
    body = json.dumps({"choices": [{"message": {"content": "none are wrong"}}]})
    assert call(answering(text=body), key="none")[1].text == "none are wrong"
    assert (
        call(answering(status=401, text="Bad: none"), key="none")[0].body == b"Bad: [key removed]"
    )


def test_a_key_that_no_header_can_hold_pauses_without_showing_it():
    _, reply, seen = call(answering(), key="sk-first\r\nsk-second")
    assert (reply.disposition, seen) == ("pause", [])
    assert "sk-" not in reply.message


def test_a_server_without_tls_is_not_sent_an_https_request():
    _, reply, seen = call(answering(), scheme="https")
    assert (reply.disposition, seen) == ("pause", [])


@pytest.mark.parametrize("policy", [PUBLIC_ONLY, PRIVATE])
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"])
def test_loopback_is_blocked_under_any_name_unless_allowed(host, policy):
    _, reply, seen = call(answering(), host=host, policy=policy)
    assert (reply.disposition, seen) == ("pause", [])
    assert "not allowed" in reply.message


@pytest.mark.parametrize(
    ("addresses", "allowed_by"),
    [
        ("93.184.216.34 2606:2800:220:1::1 64:ff9b::5db8:d822", [PUBLIC_ONLY, LOOPBACK, PRIVATE]),
        ("127.0.0.1 127.9.9.9 ::1 0.0.0.0 :: ::ffff:127.0.0.1 64:ff9b::7f00:1", [LOOPBACK]),
        ("10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 169.254.1.1 168.63.129.16", [PRIVATE]),
        ("fd00::1 fe80::1%1 fec0::1 ::ffff:10.0.0.1 2002:a00:1:: 64:ff9b::a00:1", [PRIVATE]),
        ("224.0.0.1 255.255.255.255 ff02::1 ::10.0.0.1", []),
    ],
)
def test_which_addresses_each_policy_permits(addresses, allowed_by):
    for address in addresses.split():
        policies = [PUBLIC_ONLY, LOOPBACK, PRIVATE]
        assert [policy for policy in policies if policy.permits(address)] == allowed_by, address
