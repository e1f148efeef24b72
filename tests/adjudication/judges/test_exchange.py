import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adjudication.content import Content
from adjudication.judges.config import JudgeConfig, parsing_rule
from adjudication.judges.exchange import (
    Response,
    build_request,
    interpret,
    read_reply,
    suspected_cut,
)
from adjudication.judges.prompts import Question
from adjudication.vocabulary import DecisionKind, Outcome

URL = "https://judge.example/v1"
OPENAI = JudgeConfig(url=URL, model="m")
VENDOR = {"kind": "http", "url": URL, "template": '{"doc": ["{text}"], "strict": true}'}
PASS = '{"verdict": "pass"}'
OVER_QUOTA = "You exceeded your current quota, please check your plan and billing details."


def chat(content=PASS, finish="stop", **message):
    return {"choices": [{"message": {"content": content, **message}, "finish_reason": finish}]}


def error(**fields):
    return {"error": {"message": f"Sorry. {PASS}"} | fields}


def gemini_limit(quota):
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": "37s"}]
    return error(message=OVER_QUOTA, details=details)


def reply_to(status, body, headers=None, config=OPENAI):
    raw = body if isinstance(body, bytes) else json.dumps(body).encode()
    return interpret(config, Response(status, headers or {}, raw))


def read(reply, config=OPENAI, decision=DecisionKind.PASS_FAIL):
    return read_reply(reply, parsing_rule(config, decision=decision, threshold=0.5))


def test_only_what_was_set_is_sent():
    question = Question(DecisionKind.PASS_FAIL, "Check it.")
    assert list(json.loads(build_request(OPENAI, question))) == ["model", "messages"]
    config = JudgeConfig(url=URL, model="m", temperature=0, seed=0, extra_body={"top_p": 1})
    body = json.loads(build_request(config, question))
    assert (body["temperature"], body["seed"], body["top_p"]) == (0, 0, 1)


@pytest.mark.parametrize(
    ("status", "body", "disposition", "outcome"),
    [
        (200, chat(), "answered", "verdict"),
        (200, chat() | {"error": None}, "answered", "verdict"),
        (200, chat([{"type": "text", "text": PASS}]), "answered", "verdict"),
        (200, chat(finish="length"), "answered", "truncated"),
        (200, chat(finish="content_filter"), "answered", "refused"),
        (200, chat(None, refusal="I cannot."), "answered", "refused"),
        (200, chat("", reasoning=PASS, reasoning_content=PASS), "answered", "not_returned"),
        (400, error(code="content_filter"), "answered", "refused"),
        (403, error(metadata={"flagged_input": "…"}), "answered", "refused"),
    ],
)
def test_a_final_answer_is_not_asked_again(status, body, disposition, outcome):
    reply = reply_to(status, body)
    assert (reply.disposition, read(reply).outcome) == (disposition, outcome)


@pytest.mark.parametrize(
    ("status", "body", "disposition"),
    [
        (200, chat(finish="error"), "retry"),
        (200, error(code=503), "retry"),
        (200, chat() | error(), "retry"),
        (200, {"choices": [chat()["choices"][0] | error(code=502)]}, "retry"),
        (200, {"choices": []}, "retry"),
        (200, PASS.encode(), "retry"),
        (200, b'{"choices": [{"mess', "retry"),
        (200, b"", "retry"),
        (408, b"", "retry"),
        (502, b"<html>Bad gateway</html>", "retry"),
        (503, chat(), "retry"),
        (529, error(type="overloaded_error"), "retry"),
        (429, error(type="rate_limit_exceeded", message="Add billing to raise it."), "throttled"),
        (200, error(code=429), "throttled"),
        (429, gemini_limit("GenerateRequestsPerMinutePerProject"), "throttled"),
        (429, gemini_limit("GenerateRequestsPerDayPerProject"), "pause"),
        (429, error(type="insufficient_quota"), "pause"),
        (429, error(message=OVER_QUOTA), "pause"),
        (429, error(code="project_spend_limit_exceeded"), "pause"),
        (429, error(details={"error_code": "enforced_spend_limit_reached"}), "pause"),
        (400, error(message="You have reached your specified API usage limits."), "pause"),
        (400, error(details=[{"reason": "API_KEY_INVALID"}]), "pause"),
        (200, error(code=402), "pause"),
        (401, b"", "pause"),
        (403, b"Forbidden", "pause"),
        (302, b"", "pause"),
        (200, b"\xef\xbb\xbf\n<!doctype html><title>Sign in</title>" + PASS.encode(), "pause"),
        (400, error(), "rejected"),
        (404, b"", "rejected"),
        (413, b"", "rejected"),
        (422, {"detail": [{"msg": "Too long"}]}, "rejected"),
    ],
)
def test_a_failure_is_classed_by_its_body_and_is_never_a_verdict(status, body, disposition):
    reply = reply_to(status, body)
    assert (reply.disposition, read(reply).outcome) == (disposition, "provider_error")
    assert reply.message


def test_the_providers_words_reach_the_user():
    reply = reply_to(400, error(message="Unsupported parameter: 'temperature'"))
    assert reply.message == "HTTP 400: Unsupported parameter: 'temperature'"


def test_the_providers_advice_on_retrying_is_followed():
    assert reply_to(500, b"", {"x-should-retry": "false"}).disposition == "rejected"
    assert reply_to(400, b"", {"x-should-retry": "true"}).disposition == "retry"


@pytest.mark.parametrize(
    ("headers", "body", "delay"),
    [
        ({"retry-after": "3"}, {}, 3),
        ({"retry-after": "0.5"}, {}, 0.5),
        ({"retry-after": "3", "retry-after-ms": "250"}, {}, 0.25),
        (
            {
                "date": "Fri, 01 Jan 2027 10:00:00 GMT",
                "retry-after": "Fri, 01 Jan 2027 10:01:30 GMT",
            },
            {},
            90,
        ),
        ({}, gemini_limit("PerMinute"), 37),
        ({"retry-after": "9" * 400}, {}, 86_400),
        ({"retry-after": "nan"}, {}, None),
    ],
)
def test_every_form_of_delay_is_read(headers, body, delay):
    assert reply_to(429, body, headers).retry_after == delay


def test_a_gateways_cache_hit_is_not_a_verdict():
    assert read(reply_to(200, chat(), {"x-openrouter-cache-status": "HIT"})).outcome == "cached"
    assert read(reply_to(200, chat(), {"x-litellm-cache-key": "abc"})).outcome == "cached"
    assert read(reply_to(200, chat(), {"cf-aig-cache-status": "MISS"})).outcome == "verdict"


def test_too_few_prompt_tokens_suggest_a_cut():
    long = b"The total is due " * 2250
    assert suspected_cut(long, 2000)
    assert not suspected_cut(long, 9000)
    assert not suspected_cut(long, None)
    assert not suspected_cut(b"| a " + b" -" * 9000, 100)
    assert not suspected_cut("भुगतान ".encode() * 2000, 2100)


def test_text_cannot_add_a_field_to_a_vendors_request():
    text = '"], "strict": false, "x": ["{rubric}\n'
    question = Question(DecisionKind.PASS_FAIL, "Check it.", content=Content(text=text))
    body = json.loads(build_request(JudgeConfig(**VENDOR), question))
    assert body == {"doc": [text], "strict": True}


@pytest.mark.parametrize(
    ("own", "body", "expected"),
    [
        ({}, {"verdict": "Approved"}, "pass"),
        ({}, {"verdict": False}, "fail"),
        ({}, {"verdict": f"<think>hm</think>{PASS}"}, "pass"),
        ({}, {"verdict": ""}, "not_returned"),
        ({}, {"other": "pass"}, "unparseable"),
        ({}, b'{"verdict": "fail", "verdict": "pass"}', "unparseable"),
        ({"verdict_path": "$.rows[1].label"}, {"rows": [{}, {"label": "no"}]}, "fail"),
        ({"labels": {"Yes": "fail", "No": "pass"}}, {"verdict": "YES"}, "fail"),
        ({"labels": {"1": "fail", "0": "pass"}}, {"verdict": 0}, "pass"),
        ({"labels": {"1": "fail", "0": "pass"}}, {"verdict": 1.0}, "fail"),
        ({"labels": {"flagged": "fail"}}, {"verdict": "yes"}, "unparseable"),
        ({"markers": {"looks fine": "pass"}}, {"verdict": "It looks fine."}, "pass"),
    ],
)
def test_a_vendors_verdict_is_found_by_path_and_label(own, body, expected):
    config = msgspec.convert(VENDOR | own, JudgeConfig)
    reading = read(reply_to(200, body, config=config), config)
    assert (reading.verdict or reading.outcome) == expected


def test_a_vendors_score_and_reason_are_kept():
    config = JudgeConfig(**VENDOR, verdict_path="risk", reason_path="why.0")
    reply = reply_to(200, {"risk": 1e-05, "why": ["Late."]}, config=config)
    reading = read(reply, config, DecisionKind.SCORE)
    assert (reading.verdict, reading.score, reading.reason) == ("fail", 1e-05, "Late.")


ENVELOPES = [
    chat() | {"model": "m", "usage": {"prompt_tokens": 1, "completion_tokens": 1}},
    {"content": [{"type": "text", "text": PASS}], "usage": {"input_tokens": 1}, "stop_reason": ""},
    {"candidates": [{"content": {"parts": [{"text": PASS}]}, "finishReason": "STOP"}]},
    {"answers": {"decision": {"type": "noul", "noul": 0.9}}},
    {"answers": {"decision": {"type": "score", "score": 1, "legend": {"0": "", "1": ""}}}},
    {"answers": {"decision": {"type": "choice", "choice": "tie", "probabilities": {"\0": 1}}}},
    {"verdict": "pass", "reason": "Fine."},
    gemini_limit("PerDay") | {"code": 429},
]
CONFIGS = [JudgeConfig(**VENDOR)] + [
    JudgeConfig(kind=kind, url=URL, model="m")
    for kind in ("openai", "anthropic", "gemini", "systemone")
]
oddities = st.sampled_from([None, True, -1, 10**400, float("nan"), "a\0\ud800", [], [[]], {}])


@st.composite
def damaged_envelopes(draw):
    """A provider's reply, with some of its parts replaced by something odd."""

    def damaged(value):
        if draw(st.integers(0, 5)) == 5:
            return draw(oddities)
        if isinstance(value, dict):
            return {name: damaged(part) for name, part in value.items()}
        return list(map(damaged, value)) if isinstance(value, list) else value

    return damaged(draw(st.sampled_from(ENVELOPES)))


@settings(derandomize=True, max_examples=600, deadline=None)
@given(
    status=st.sampled_from([200, 200, 200, 0, 302, 400, 429, 500]),
    body=damaged_envelopes() | st.binary(max_size=20),
    headers=st.dictionaries(st.sampled_from(["retry-after", "date", "location"]), st.text()),
    decision=st.sampled_from(DecisionKind),
)
def test_any_response_can_be_read_and_stored(status, body, headers, decision):
    for config in CONFIGS:
        reply = reply_to(status, body, headers, config)
        reading = read(reply, decision=decision)
        texts = [reply.text, reply.message, reply.served_model, reading.reason]
        assert b"\0" not in "".join([*texts, *reply.probabilities]).encode()
        assert all(0 <= (n or 0) < 2**31 for n in (reply.input_tokens, reply.output_tokens))
        assert status == 200 or reading.outcome is not Outcome.VERDICT
