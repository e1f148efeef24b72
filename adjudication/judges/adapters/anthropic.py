"""Anthropic's Messages API."""

from typing import Any

from adjudication.judges.adapters.base import Answer, bearer, messages, only_set, stopped
from adjudication.judges.config import JudgeConfig
from adjudication.judges.documents import dig, list_at, text_at, token_count
from adjudication.judges.prompts import Question, answer_schema
from adjudication.vocabulary import Outcome

API_VERSION = "2026-10-21"
# The API insists on a limit, and thinking counts towards it.
DEFAULT_MAX_TOKENS = 4096
STOP_OUTCOMES = {
    "max_tokens": Outcome.TRUNCATED,
    "model_context_window_exceeded": Outcome.TRUNCATED,
    "pause_turn": Outcome.TRUNCATED,
    "refusal": Outcome.REFUSED,
    "schema_enforcement_failed": Outcome.UNPARSEABLE,
}
INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def route(config: JudgeConfig) -> str:
    # Anthropic's own examples give the address without its version.
    return "/messages" if "/v1" in config.url else "/v1/messages"


def headers(key: str) -> dict[str, str]:
    return {"anthropic-version": API_VERSION, **bearer(key)}


def request(config: JudgeConfig, question: Question) -> dict[str, Any]:
    body = {
        "model": config.model,
        "max_tokens": config.max_tokens or DEFAULT_MAX_TOKENS,
        "messages": messages(config, question),
        "temperature": config.temperature,
    }
    if config.structured_output:
        schema = answer_schema(question)
        body["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
    return only_set(body)


def answer(config: JudgeConfig, document: object) -> Answer | None:
    if not isinstance(dig(document, "content"), list):
        return None
    blocks = [block for block in list_at(document, "content") if dig(block, "type") == "text"]
    stop = text_at(document, "stop_reason")
    usage = dig(document, "usage")
    return Answer(
        text="".join(text_at(block, "text") for block in blocks),
        outcome=STOP_OUTCOMES.get(stop),
        message=stopped(stop) if stop in STOP_OUTCOMES else "",
        served_model=text_at(document, "model"),
        input_tokens=token_count(usage, *INPUT_COUNTS),
        output_tokens=token_count(usage, "output_tokens"),
    )
