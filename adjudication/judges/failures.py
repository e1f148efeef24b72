"""What a provider's error says. Providers word the same few troubles in many ways."""

import re
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz

from msgspec import Struct

from adjudication.judges.documents import dig, list_at, text_at

MAX_DELAY = 86_400.0
SECONDS = re.compile(r"[0-9]+(?:\.[0-9]+)?")
FILTER_CODES = re.compile(r"content_filter|content_policy|responsibleaipolicy|invalid_prompt")
KEY_CODES = re.compile(r"invalid_api_key|api_key_invalid|authentication_error")
QUOTA_CODES = re.compile(r"insufficient_quota|credit_balance|spend_limit|billing|budget|perday")
QUOTA_WORDS = re.compile(r"credit balance|spend(?:ing)? limit|api usage limit", re.IGNORECASE)


class Failure(Struct, frozen=True, kw_only=True):
    """`status` is the response's own, or the one that an error inside a 200 gives itself."""

    status: int
    message: str
    filtered: bool
    bad_key: bool
    quota_spent: bool
    retry_after: float | None


def error_in(document: object) -> object:
    """Gemini sometimes wraps its error in a list, and OpenRouter may put it in the choice."""
    return (
        dig(document, "error") or dig(document, 0, "error") or dig(document, "choices", 0, "error")
    )


def read_failure(status: int, headers: Mapping[str, str], document: object) -> Failure:
    error = error_in(document) or document
    if 200 <= status < 300:
        status = _own_status(error)
    codes = _codes(error)
    message = _message(error)
    delay = _delay(headers, error)
    # Gemini uses OpenAI's words for spent quota for a limit of a minute too, but names a delay.
    over_quota = "exceeded your current quota" in message and delay is None
    return Failure(
        status=status,
        message=message,
        filtered=bool(FILTER_CODES.search(codes) or dig(error, "metadata", "flagged_input")),
        bad_key=status == 401 or bool(KEY_CODES.search(codes)),
        quota_spent=status == 402
        or over_quota
        or bool(
            QUOTA_CODES.search(codes) or (status in (400, 429) and QUOTA_WORDS.search(message))
        ),
        retry_after=delay,
    )


def _own_status(error: object) -> int:
    for name in ("code", "status"):
        code = dig(error, name)
        if isinstance(code, int | str) and re.fullmatch("[45][0-9][0-9]", str(code)):
            return int(code)
    return 500


def _codes(error: object) -> str:
    codes = [text_at(error, name) for name in ("code", "type", "status")]
    codes += [text_at(error, "details", "error_code"), text_at(error, "innererror", "code")]
    for detail in list_at(error, "details"):
        codes.append(text_at(detail, "reason"))
        codes += [text_at(violation, "quotaId") for violation in list_at(detail, "violations")]
    return " ".join(codes).lower()


def _message(error: object) -> str:
    paths: list[tuple[str | int, ...]] = [
        (),
        ("message",),
        ("detail",),
        ("detail", "message"),
        ("detail", 0, "msg"),
        ("code",),
    ]
    return next((text for path in paths if (text := text_at(error, *path))), "")


def _delay(headers: Mapping[str, str], error: object) -> float | None:
    after = headers.get("retry-after", "").strip()
    forms = [(headers.get("retry-after-ms", ""), 1000), (after, 1)]
    for detail in list_at(error, "details"):
        forms.append((text_at(detail, "retryDelay").removesuffix("s"), 1))
    delays = (float(text) / per_second for text, per_second in forms if SECONDS.fullmatch(text))
    delay = next(delays, _seconds_between(headers.get("date", ""), after))
    return None if delay is None else min(max(delay, 0.0), MAX_DELAY)


def _seconds_between(sent: str, until: str) -> float | None:
    """By the provider's clock, so that a stored response always reads the same."""
    try:
        start, end = parsedate_tz(sent), parsedate_tz(until)
        return float(mktime_tz(end) - mktime_tz(start)) if start and end else None
    except (ValueError, OverflowError):
        return None
