"""Our requests, and the replies that we read, checked against each provider's own SDK types."""

import json

import pytest
from anthropic.types import Message
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from google.genai import types as genai
from openai.types.chat import ChatCompletion
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from pydantic import TypeAdapter
from typesafe_sdk._schemas.models import SystemOneRequest, SystemOneResponse

from adjudication.content import Content
from adjudication.judges.config import JudgeConfig, parsing_rule
from adjudication.judges.exchange import Response, build_request, interpret, read_reply
from adjudication.judges.prompts import Question
from adjudication.vocabulary import DecisionKind

OPENAI = JudgeConfig(preset="openai", model="m", temperature=0, max_tokens=99, seed=1)
ANTHROPIC = JudgeConfig(preset="anthropic", model="m")
GEMINI = JudgeConfig(preset="gemini", model="m", temperature=0, max_tokens=99, seed=1)
JEV = JudgeConfig(preset="jev", model="jev-latest")
DRAFT, FINAL = '{"verdict": "pass"}', '{"verdict": "fail"}'
every_decision = pytest.mark.parametrize("decision", DecisionKind)


def request(config, decision, scale=(1, 5)):
    content = Content(task="Add up.", text="4", first="4", second="5")
    return json.loads(build_request(config, Question(decision, "Check it.", (), scale, content)))


def as_understood(params_type, body):
    """What is left once the SDK's type has dropped every field that it does not know."""
    adapter = TypeAdapter(params_type)
    return json.loads(json.dumps(adapter.validate_python(body), default=list))


def exchange(config, sdk_type, body, decision=DecisionKind.PASS_FAIL):
    sdk_type.model_validate(body)
    reply = interpret(config, Response(200, {}, json.dumps(body).encode()))
    rule = parsing_rule(config, decision=decision, threshold=3.8, scale=(1, 5))
    return reply, read_reply(reply, rule)


def summary(reply, reading):
    result = reading.verdict or reading.outcome
    return result, reply.served_model, reply.input_tokens, reply.output_tokens


@every_decision
def test_openai_knows_every_field_that_we_send(decision):
    body = request(OPENAI, decision)
    assert as_understood(CompletionCreateParamsNonStreaming, body) == body
    assert body["max_completion_tokens"] == 99
    schema = body["response_format"]["json_schema"]["schema"]
    answer = "score" if decision is DecisionKind.SCORE else "verdict"
    assert list(schema["properties"]) == schema["required"] == ["reason", "failed_criteria", answer]


@every_decision
def test_anthropic_knows_every_field_that_we_send(decision):
    body = request(ANTHROPIC, decision)
    assert as_understood(MessageCreateParamsNonStreaming, body) == body
    assert body["output_config"]["format"]["type"] == "json_schema"


@every_decision
def test_gemini_knows_every_field_that_we_send(decision):
    body = request(GEMINI, decision)
    settings = genai.GenerationConfig.model_validate(body.pop("generationConfig"))
    [turn] = map(genai.Content.model_validate, body.pop("contents"))
    assert (settings.max_output_tokens, settings.temperature, settings.seed) == (99, 0, 1)
    assert "reason" in settings.response_json_schema["properties"]
    assert "Add up." in turn.parts[0].text
    assert body == {}


@every_decision
def test_a_decision_model_knows_every_field_that_we_send(decision):
    body = request(JEV, decision)
    assert SystemOneRequest.model_validate(body).model_dump(exclude_unset=True) == body


@pytest.mark.parametrize(("scale", "levels"), [((1, 5), 5), ((1, 10), 10), ((0, 100), 10)])
def test_a_decision_models_levels_span_the_scale(scale, levels):
    criteria = request(JEV, DecisionKind.SCORE, scale)["questions"]["decision"]["criteria"]
    points = [float(level.split()[0]) for level in criteria]
    assert (len(points), points[0], points[-1]) == (levels, *scale)


@pytest.mark.parametrize(("finish", "result"), [("stop", "fail"), ("length", "truncated")])
def test_an_openai_reply_is_read(finish, result):
    message = {"role": "assistant", "content": FINAL}
    body = {
        "id": "c1",
        "object": "chat.completion",
        "created": 1,
        "model": "m-1",
        "choices": [{"index": 0, "finish_reason": finish, "message": message}],
        "usage": {"prompt_tokens": 90, "completion_tokens": 9, "total_tokens": 99},
    }
    assert summary(*exchange(OPENAI, ChatCompletion, body)) == (result, "m-1", 90, 9)


@pytest.mark.parametrize(
    ("stop", "result"),
    [
        ("end_turn", "fail"),
        ("max_tokens", "truncated"),
        ("model_context_window_exceeded", "truncated"),
        ("refusal", "refused"),
    ],
)
def test_an_anthropic_reply_is_read_without_its_thinking(stop, result):
    body = {
        "id": "m1",
        "type": "message",
        "role": "assistant",
        "model": "m-1",
        "stop_reason": stop,
        "content": [
            {"type": "thinking", "thinking": DRAFT, "signature": "s"},
            {"type": "text", "text": FINAL},
        ],
        "usage": {"input_tokens": 10, "cache_read_input_tokens": 80, "output_tokens": 9},
    }
    assert summary(*exchange(ANTHROPIC, Message, body)) == (result, "m-1", 90, 9)


@pytest.mark.parametrize(
    ("finish", "result"), [("STOP", "fail"), ("MAX_TOKENS", "truncated"), ("SAFETY", "refused")]
)
def test_a_gemini_reply_is_read_without_its_thoughts(finish, result):
    parts = [{"text": DRAFT, "thought": True}, {"text": FINAL}]
    body = {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": finish}],
        "modelVersion": "m-1",
        "usageMetadata": {
            "promptTokenCount": 90,
            "candidatesTokenCount": 4,
            "thoughtsTokenCount": 5,
        },
    }
    assert summary(*exchange(GEMINI, genai.GenerateContentResponse, body)) == (result, "m-1", 90, 9)


def test_a_prompt_that_gemini_blocks_is_refused():
    body = {"promptFeedback": {"blockReason": "SAFETY"}}
    reply, reading = exchange(GEMINI, genai.GenerateContentResponse, body)
    assert (reply.disposition, reading.outcome) == ("answered", "refused")


def decided(answer, decision):
    usage = {"input_tokens": 90, "output_tokens": 9}
    body = {"model": "jev-1", "usage": usage, "answers": {"decision": answer}}
    return exchange(JEV, SystemOneResponse, body, decision)


@pytest.mark.parametrize(
    ("yes", "result"), [(0.9, "pass"), (0.1, "fail"), (0.5, "ambiguous"), (1.2, "unparseable")]
)
def test_the_likelier_of_yes_and_no_is_the_verdict(yes, result):
    reply, reading = decided({"type": "noul", "noul": yes}, DecisionKind.PASS_FAIL)
    assert summary(reply, reading) == (result, "jev-1", 90, 9)


def test_a_choice_keeps_its_probabilities():
    odds = {"first": 0.2, "second": 0.7, "tie": 0.1}
    answer = {"type": "choice", "choice": "second", "confidence": 0.5, "probabilities": odds}
    reply, reading = decided(answer, DecisionKind.PAIRWISE)
    assert (reading.verdict, reply.probabilities) == ("second", odds)


def test_an_expected_level_is_mapped_to_the_studys_scale():
    answer = {
        "type": "score",
        "score": 2.8,
        "confidence": 0.6,
        "legend": {str(level): "…" for level in range(5)},
        "probabilities": {"2": 0.2, "3": 0.8},
    }
    _, reading = decided(answer, DecisionKind.SCORE)
    assert (reading.score, reading.verdict) == (3.8, "pass")
