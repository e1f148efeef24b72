"""Checks of single judge settings. Each yields its problems, and never repeats a secret."""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import parse_qsl, urlsplit

from adjudication.judges.documents import decode, depth
from adjudication.judges.placeholders import names_in

MAX_DEPTH = 32
SECRET_NAME = re.compile(
    r"(?:^|[-_])(?:(?:api|access|auth)?(?:key|token)|auth|authorization|cookie|secret|password"
    r"|sig|signature|code)$",
    re.IGNORECASE,
)
HEADER_NAME = re.compile(r"[A-Za-z0-9_-]+")
FRAMING_HEADERS = {"host", "content-length", "transfer-encoding", "connection", "upgrade"}
# These carry the question, or would change the reply into a form that is not read.
RESERVED_FIELDS = {"model", "messages", "contents", "state", "questions", "stream", "n"}


def url_problems(url: str) -> Iterator[str]:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or " " in url:
        yield "The judge needs a `url` such as https://example.com/v1, with no spaces in it."
    elif "@" in parts.netloc or any(SECRET_NAME.search(name) for name, _ in parse_qsl(parts.query)):
        yield "The judge's `url` holds a credential, which reports would show. Give it as the key."


def header_problems(headers: Mapping[str, str]) -> Iterator[str]:
    for name, value in headers.items():
        if not (HEADER_NAME.fullmatch(name) and value.isascii() and value.isprintable()):
            yield "A header needs a name of letters, digits and hyphens, and one line of ASCII."
        elif name.lower() in FRAMING_HEADERS:
            yield f"The header {name} cannot be set."
        elif SECRET_NAME.search(name) and "key" not in names_in(value):
            yield f"The header {name} would be stored as written. Put {{key}} where the key goes."
        else:
            yield from placeholder_problems("headers", value, ["key"])


def extra_body_problems(extra_body: Mapping[str, object]) -> Iterator[str]:
    for name in sorted(RESERVED_FIELDS & extra_body.keys()):
        yield f"`extra_body` cannot set `{name}`."
    yield from _body_problems("extra_body", extra_body)


def template_problems(template: str, names: Sequence[str]) -> Iterator[str]:
    body = decode(template)
    if isinstance(body, dict):
        yield from _body_problems("template", body)
        yield from placeholder_problems("template", template, names)
    else:
        yield (
            "The judge's `template` must be a JSON object with its placeholders inside quotes, "
            'such as {"document": "{text}"}.'
        )


def placeholder_problems(setting: str, text: str, names: Sequence[str]) -> Iterator[str]:
    known = ", ".join(f"{{{name}}}" for name in names)
    for name in sorted(names_in(text) - set(names)):
        yield f"The judge's `{setting}` cannot use {{{name}}}. It can use {known}."


def word_problems(setting: str, words: Mapping[str, str]) -> Iterator[str]:
    meanings: dict[str, str] = {}
    for word, verdict in words.items():
        if not word.strip():
            yield f"One of the judge's `{setting}` is blank."
        elif meanings.setdefault(word.strip().lower(), verdict) != verdict:
            yield f"“{word}” stands for two verdicts in `{setting}`, which ignore letter case."


def number_problems(
    temperature: float | None, max_tokens: int | None, seed: int | None
) -> Iterator[str]:
    if temperature is not None and not 0 <= temperature < math.inf:
        yield "`temperature` must be a number, 0 or more."
    if max_tokens is not None and not 0 < max_tokens < 2**31:
        yield "`max_tokens` must be from 1 to 2,147,483,647."
    if seed is not None and not -(2**63) <= seed < 2**63:
        yield "`seed` must fit in 64 bits."


def _body_problems(setting: str, body: Mapping[str, object]) -> Iterator[str]:
    if depth(body) > MAX_DEPTH:
        yield f"The judge's `{setting}` is nested more than {MAX_DEPTH} deep."
        return
    try:
        json.dumps(body, allow_nan=False, ensure_ascii=False).encode()
    except (TypeError, ValueError):
        yield f"The judge's `{setting}` holds a value that JSON cannot, such as a date or NaN."
    if any(re.fullmatch(r"api[-_]?key|access[-_]?token|password", name.lower()) for name in body):
        yield f"The judge's `{setting}` is stored with every request, so it cannot hold a key."
