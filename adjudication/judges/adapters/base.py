"""What every adapter gives: a route, a key's header, a request, and a reading of the envelope."""

from typing import Any, Protocol

from msgspec import Struct

from adjudication.judges.config import JudgeConfig
from adjudication.judges.prompts import Question, prompt_text
from adjudication.vocabulary import Outcome


class Answer(Struct, frozen=True, kw_only=True):
    """`outcome` is set when the envelope decides it, and `message` then says why.

    A judge that does not write text gives a bare `value`, or `shares` of the scale: one for
    each piece of work that it scored.
    """

    text: str = ""
    outcome: Outcome | None = None
    message: str = ""
    served_model: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    value: str | float | None = None
    shares: tuple[float, ...] = ()
    reason: str = ""
    probabilities: dict[str, float] = {}


class Adapter(Protocol):
    def route(self, config: JudgeConfig) -> str:
        """The path that follows the judge's URL."""

    def headers(self, key: str) -> dict[str, str]: ...

    def request(self, config: JudgeConfig, question: Question) -> dict[str, Any]: ...

    def answer(self, config: JudgeConfig, document: object) -> Answer | None:
        """None if the document is not this provider's kind of reply."""


def bearer(key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if key else {}


def messages(config: JudgeConfig, question: Question) -> list[dict[str, str]]:
    asked = [{"role": "user", "content": prompt_text(question, config.prompt)}]
    started = [{"role": "assistant", "content": question.prefill}] if question.prefill else []
    return asked + started


def only_set(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def stopped(reason: str) -> str:
    return f"The provider ended the reply with “{reason}”."
