"""Decision models on /v1/systemone, which answer with probabilities and write no text."""

from typing import Any

from msgspec.structs import replace

from adjudication.judges.adapters.base import Answer, bearer
from adjudication.judges.config import JudgeConfig
from adjudication.judges.documents import dig, text_at, token_count
from adjudication.judges.prompts import Question, instructions, shown_parts
from adjudication.judges.storable import storable
from adjudication.vocabulary import DecisionKind, Outcome

# Some of these models see the question's name, so it says nothing about the case.
QUESTION_NAME = "decision"
SLOTS = ("first", "second")
MAX_LEVELS = 10
SHARE_SCALE = (0.0, 1.0)  # where a study has no scale of its own
CHOICES = {
    "first": "The first piece of work is better.",
    "second": "The second piece of work is better.",
    "tie": "Neither is better.",
}
UNREADABLE = Answer(outcome=Outcome.UNPARSEABLE, message="The answer is not in range.")


def route(config: JudgeConfig) -> str:
    return "/systemone" if "/v1" in config.url else "/v1/systemone"


def headers(key: str) -> dict[str, str]:
    return bearer(key)


def request(config: JudgeConfig, question: Question) -> dict[str, Any]:
    asked: dict[str, Any] = {"type": "noul", "instructions": instructions(question)}
    if question.two_scores or question.decision is DecisionKind.SCORE:
        asked |= {"type": "score", "criteria": _levels(*question.scale or SHARE_SCALE)}
    elif question.decision is DecisionKind.PAIRWISE:
        asked |= {"type": "choice", "criteria": CHOICES}
    questions = {QUESTION_NAME: asked}
    if question.two_scores:
        questions = {
            slot: asked | {"instructions": f"{asked['instructions']}\n\nScore the {slot} one."}
            for slot in SLOTS
        }
    return {"model": config.model, "state": shown_parts(question), "questions": questions}


def answer(config: JudgeConfig, document: object) -> Answer | None:
    given = dig(document, "answers", QUESTION_NAME)
    readers = {"noul": _yes_or_no, "choice": _choice, "score": _score}
    reader = readers.get(text_at(given, "type"))
    pair = [dig(document, "answers", slot) for slot in SLOTS]
    if reader is None and not any(pair):
        return None
    usage = dig(document, "usage")
    return replace(
        reader(given) if reader else _two_scores(pair),
        served_model=text_at(document, "model"),
        input_tokens=token_count(usage, "input_tokens"),
        output_tokens=token_count(usage, "output_tokens"),
    )


def _levels(lowest: float, highest: float) -> list[str]:
    """Evenly spaced, with a level for each whole point where the scale is short enough."""
    span = float(highest - lowest)
    steps = int(span) if span.is_integer() and 1 <= span < MAX_LEVELS else MAX_LEVELS - 1
    scale = f"on a scale from {lowest:g} (worst) to {highest:g} (best)"
    return [f"{lowest + span * step / steps:.4g} {scale}" for step in range(steps + 1)]


def _yes_or_no(given: object) -> Answer:
    yes = _up_to(1, dig(given, "noul"))
    if yes is None:
        return UNREADABLE
    probabilities = {"pass": yes, "fail": round(1 - yes, 12)}
    if yes == 0.5:
        return Answer(outcome=Outcome.AMBIGUOUS, probabilities=probabilities)
    return Answer(value="pass" if yes > 0.5 else "fail", probabilities=probabilities)


def _choice(given: object) -> Answer:
    return Answer(value=text_at(given, "choice"), probabilities=_probabilities(given))


def _score(given: object) -> Answer:
    """The score is the expected level, counted from zero."""
    legend = dig(given, "legend")
    top = len(legend) - 1 if isinstance(legend, dict) else 0
    level = _up_to(top, dig(given, "score"))
    if level is None or top < 1:
        return UNREADABLE
    return Answer(shares=(level / top,), probabilities=_probabilities(given))


def _two_scores(pair: list[object]) -> Answer:
    shares = tuple(share for given in pair for share in _score(given).shares)
    return Answer(shares=shares) if len(shares) == len(SLOTS) else UNREADABLE


def _probabilities(given: object) -> dict[str, float]:
    listed = dig(given, "probabilities")
    pairs = listed.items() if isinstance(listed, dict) else ()
    return {storable(name): p for name, value in pairs if (p := _up_to(1, value)) is not None}


def _up_to(highest: int, value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return float(value) if 0 <= value <= highest else None
