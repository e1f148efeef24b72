"""Any endpoint that takes JSON and answers in JSON: a template going out, a path coming back."""

import json
import re
from typing import Any

from adjudication.judges.adapters.base import Answer, bearer
from adjudication.judges.config import JudgeConfig
from adjudication.judges.documents import decode, dig, text_at
from adjudication.judges.placeholders import fill
from adjudication.judges.prompts import Question, placeholder_values, prompt_text
from adjudication.vocabulary import Outcome

PATH_STEP = re.compile(r"[^.\[\]]+")


def route(config: JudgeConfig) -> str:
    return ""


def headers(key: str) -> dict[str, str]:
    return bearer(key)


def request(config: JudgeConfig, question: Question) -> dict[str, Any]:
    values = placeholder_values(question)
    values |= {"prompt": prompt_text(question, config.prompt), "model": config.model}
    body: dict[str, Any] = _filled(decode(config.template), values)
    return body


def answer(config: JudgeConfig, document: object) -> Answer | None:
    path = _steps(config.verdict_path or "verdict")
    found = dig(document, *path)
    served_model = text_at(document, "model")
    if not isinstance(found, str | int | float):
        message = f"The reply has no single value at `{config.verdict_path or 'verdict'}`."
        return Answer(outcome=Outcome.UNPARSEABLE, message=message, served_model=served_model)
    text = text_at(found) if isinstance(found, str) else json.dumps(found)
    return Answer(
        text=text,
        value=found if isinstance(found, float) else text,
        reason=text_at(document, *_steps(config.reason_path or "reason")),
        served_model=served_model,
    )


def _filled(template: object, values: dict[str, str]) -> Any:
    """Filled after parsing, so that no text can add a field or end a string."""
    if isinstance(template, dict):
        return {name: _filled(value, values) for name, value in template.items()}
    if isinstance(template, list):
        return [_filled(value, values) for value in template]
    return fill(template, values) if isinstance(template, str) else template


def _steps(path: str) -> list[str | int]:
    """`results.0.label`, `results[0].label` and `$.results[0].label` are the same path."""
    steps = PATH_STEP.findall(path.removeprefix("$"))
    return [int(step) if re.fullmatch("0|[1-9][0-9]{0,8}", step) else step for step in steps]
