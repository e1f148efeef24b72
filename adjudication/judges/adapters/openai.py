"""OpenAI's chat completions, and the many servers that copy them."""

from typing import Any

from adjudication.judges.adapters.base import Answer, bearer, messages, only_set, stopped
from adjudication.judges.config import JudgeConfig
from adjudication.judges.documents import dig, list_at, text_at, token_count
from adjudication.judges.prompts import Question, answer_schema
from adjudication.vocabulary import Outcome

FINISH_OUTCOMES = {
    "length": Outcome.TRUNCATED,
    "max_tokens": Outcome.TRUNCATED,
    "model_length": Outcome.TRUNCATED,
    "content_filter": Outcome.REFUSED,
    "error": Outcome.PROVIDER_ERROR,
    "abort": Outcome.PROVIDER_ERROR,
}


def route(config: JudgeConfig) -> str:
    return "/chat/completions"


def headers(key: str) -> dict[str, str]:
    return bearer(key)


def request(config: JudgeConfig, question: Question) -> dict[str, Any]:
    body: dict[str, Any] = {
        "model": config.model,
        "messages": messages(config, question),
        "temperature": config.temperature,
        config.token_field or "max_tokens": config.max_tokens,
        "seed": config.seed,
    }
    if config.structured_output:
        schema = {"name": "verdict", "strict": True, "schema": answer_schema(question)}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    if question.prefill and config.preset == "vllm":
        body |= {"continue_final_message": True, "add_generation_prompt": False}
    return only_set(body)


def answer(config: JudgeConfig, document: object) -> Answer | None:
    choice = dig(document, "choices", 0)
    message = dig(choice, "message")
    finish = text_at(choice, "finish_reason").lower()
    refusal = text_at(message, "refusal")
    outcome = Outcome.REFUSED if refusal else FINISH_OUTCOMES.get(finish)
    if outcome is None and not isinstance(message, dict):
        return None
    usage = dig(document, "usage")
    return Answer(
        text=_content(message),
        outcome=outcome,
        message=refusal or (stopped(finish) if outcome else ""),
        served_model=text_at(document, "model"),
        input_tokens=token_count(usage, "prompt_tokens"),
        output_tokens=token_count(usage, "completion_tokens"),
    )


def _content(message: object) -> str:
    """Some servers give a list of parts, with the reasoning as a part of another type."""
    parts = [part for part in list_at(message, "content") if dig(part, "type") == "text"]
    return text_at(message, "content") or "".join(text_at(part, "text") for part in parts)
