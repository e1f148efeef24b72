"""Google's generateContent."""

from typing import Any
from urllib.parse import quote

from adjudication.judges.adapters.base import Answer, only_set, stopped
from adjudication.judges.config import JudgeConfig
from adjudication.judges.documents import dig, list_at, text_at, token_count
from adjudication.judges.prompts import Question, answer_schema, prompt_text
from adjudication.vocabulary import Outcome

# Google keeps adding reasons for withholding a reply, so any that is not listed is a refusal.
FINISH_OUTCOMES = {
    "": None,
    "STOP": None,
    "MAX_TOKENS": Outcome.TRUNCATED,
    "OTHER": Outcome.PROVIDER_ERROR,
    "FINISH_REASON_UNSPECIFIED": Outcome.PROVIDER_ERROR,
    "MALFORMED_FUNCTION_CALL": Outcome.UNPARSEABLE,
    "UNEXPECTED_TOOL_CALL": Outcome.UNPARSEABLE,
}


def route(config: JudgeConfig) -> str:
    return f"/models/{quote(config.model.removeprefix('models/'), safe='')}:generateContent"


def headers(key: str) -> dict[str, str]:
    return {"x-goog-api-key": key} if key else {}


def request(config: JudgeConfig, question: Question) -> dict[str, Any]:
    settings: dict[str, Any] = {
        "temperature": config.temperature,
        "maxOutputTokens": config.max_tokens,
        "seed": config.seed,
    }
    if config.structured_output:
        settings["responseMimeType"] = "application/json"
        settings["responseJsonSchema"] = answer_schema(question)
    turn = {"role": "user", "parts": [{"text": prompt_text(question, config.prompt)}]}
    return only_set({"contents": [turn], "generationConfig": only_set(settings) or None})


def answer(config: JudgeConfig, document: object) -> Answer | None:
    candidate = dig(document, "candidates", 0)
    blocked = text_at(document, "promptFeedback", "blockReason")
    if not (blocked or isinstance(candidate, dict)):
        return None
    finish = text_at(candidate, "finishReason")
    outcome = Outcome.REFUSED if blocked else FINISH_OUTCOMES.get(finish, Outcome.REFUSED)
    parts = [part for part in list_at(candidate, "content", "parts") if not dig(part, "thought")]
    usage = dig(document, "usageMetadata")
    return Answer(
        text="".join(text_at(part, "text") for part in parts),
        outcome=outcome,
        message=stopped(blocked or finish) if outcome else "",
        served_model=text_at(document, "modelVersion"),
        input_tokens=token_count(usage, "promptTokenCount"),
        output_tokens=token_count(usage, "candidatesTokenCount", "thoughtsTokenCount"),
    )
