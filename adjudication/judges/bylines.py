"""Takes the labels that name an author or a model off a piece of work."""

import re
from functools import lru_cache

from msgspec.structs import replace

from adjudication.content import Content

MAX_BYLINE = 200
LABELLED = r"(?:authors?|byline|signature|ai model|language model|llm)\W{0,3}:"
CREDITED = (
    r"(?:written|authored|prepared|drafted|generated|composed)"
    r"(?: \w{1,20}){0,3} by\b"
)
MODELS = r"(?:chatgpt|gpt-?\d|claude|gemini|gemma|llama|mistral|mixtral|qwen|deepseek|grok|copilot)"
MODEL_LINE = rf"(?:model\W{{1,5}}|(?:answer|response|output) (?:by|from) )[\w./-]{{0,30}}{MODELS}"
SIGN_OFF = r"(?:—|--|by|from the desk of|the author,|signed,?) ?(?:dr|prof|professor)\b"
MODEL_TAG = re.compile(
    rf"^[ \t]{{0,8}}(?:\[{MODELS}[\w .-]{{0,30}}\]:?|{MODELS}[\w.-]{{0,30}}(?: [\d.]{{1,5}})?:)\s?",
    re.IGNORECASE,
)
# A byline is one sentence. Titles and initials end in a full stop without ending it.
FURTHER_SENTENCE = re.compile(r"(?<=[a-z]{2})(?<!\bProf)(?<!\bMrs)[.!?] +\S")
AMOUNT = re.compile(r"[$€£¥%]|\d[.,]\d\d\b|\d{3}")


def without_bylines(content: Content, more_labels: tuple[str, ...] = ()) -> Content:
    """The task and the source are left as they are: they say what the work is checked against."""
    work = {name: getattr(content, name) for name in ("text", "first", "second")}
    return replace(content, **{name: _stripped(text, more_labels) for name, text in work.items()})


def _stripped(text: str, more_labels: tuple[str, ...]) -> str:
    lines = MODEL_TAG.sub("", text).split("\n")
    kept = [line for line in lines if not _is_byline(line, more_labels)]
    stripped = "\n".join(kept).strip("\r\n") if len(kept) < len(lines) else "\n".join(lines)
    return stripped if stripped.strip() else text


def _is_byline(line: str, more_labels: tuple[str, ...]) -> bool:
    """In doubt a line stays, since one that holds an amount or a date may hold a fact."""
    bare = line.strip().lstrip("*_#>([ ")
    if more_labels and _starts(more_labels).match(bare):
        return True
    if len(bare) > MAX_BYLINE or FURTHER_SENTENCE.search(bare):
        return False
    if re.match(MODEL_LINE, bare, re.IGNORECASE):
        return True
    credits = re.match(f"{LABELLED}|{CREDITED}|{SIGN_OFF}", bare, re.IGNORECASE)
    return bool(credits) and not AMOUNT.search(bare)


@lru_cache(maxsize=64)
def _starts(labels: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(re.escape(label.strip()) for label in labels), re.IGNORECASE)
