"""One exchange with a judge of any kind: the request, where it goes, and what came back."""

import re
from enum import StrEnum
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from adjudication.judges.adapters import anthropic, gemini, http, openai, systemone
from adjudication.judges.adapters.base import Adapter, Answer
from adjudication.judges.config import JudgeConfig
from adjudication.judges.documents import decode, merged
from adjudication.judges.failures import Failure, error_in, read_failure
from adjudication.judges.parsing import (
    UNPARSEABLE,
    ParsingRule,
    Reading,
    read_scores,
    read_text,
    read_value,
)
from adjudication.judges.placeholders import fill, names_in
from adjudication.judges.prompts import Question
from adjudication.judges.storable import storable
from adjudication.vocabulary import Outcome

ADAPTERS: dict[str, Adapter] = {
    "openai": openai,
    "anthropic": anthropic,
    "gemini": gemini,
    "systemone": systemone,
    "http": http,
}
CACHE_STATUS_HEADERS = (
    "x-openrouter-cache-status",
    "cf-aig-cache-status",
    "x-portkey-cache-status",
    "helicone-cache",
    "x-cache",
)
CACHE_KEY_HEADER = "x-litellm-cache-key"
# Begins a transport fault that trying again cannot cure.
NOT_SENT = "The request was not sent."
MAX_MESSAGE = 1000
MAX_MODEL_NAME = 200
# Prose has about four characters to a token, and figures and other scripts have fewer.
MAX_CHARACTERS_PER_TOKEN = 7
UNCOUNTED_CHARACTERS = 1000
PADDING = re.compile(r"(?:\\[nrt]|[ =_*.|-])++")


class Disposition(StrEnum):
    """What to do about a call after one attempt."""

    ANSWERED = "answered"
    RETRY = "retry"
    THROTTLED = "throttled"
    REJECTED = "rejected"
    PAUSE = "pause"


class Endpoint(Struct, frozen=True):
    url: str
    headers: dict[str, str]

    def __repr__(self) -> str:
        """The headers hold the key, which must not reach a log or a traceback."""
        return f"Endpoint({self.url!r})"


class Response(Struct, frozen=True):
    """`status` is 0 if no reply came, and `error` then says why. Header names are lower case."""

    status: int
    headers: dict[str, str] = {}
    body: bytes = b""
    error: str = ""


class Reply(Answer, frozen=True, kw_only=True):
    disposition: Disposition
    retry_after: float | None = None


def build_request(config: JudgeConfig, question: Question) -> bytes:
    """The exact body to send and store. The same question always gives the same bytes."""
    body = ADAPTERS[config.kind].request(config, question)
    return msgspec.json.encode(merged(body, config.extra_body))


def endpoint(config: JudgeConfig, key: str) -> Endpoint:
    adapter, key = ADAPTERS[config.kind], key.strip()
    url = urlsplit(config.url)
    if route := adapter.route(config):
        url = url._replace(path=url.path.rstrip("/").removesuffix(route) + route)
    key_is_placed = any("key" in names_in(value) for value in config.headers.values())
    headers = {"Content-Type": "application/json", **adapter.headers("" if key_is_placed else key)}
    own = {name: fill(value, {"key": key}) for name, value in config.headers.items()}
    by_name = {name.lower(): value for name, value in (headers | own).items()}
    return Endpoint(url.geturl(), by_name)


def interpret(config: JudgeConfig, response: Response) -> Reply:
    """Depends on nothing but its arguments, so a stored response can be read again."""
    if response.error or not response.status:
        return _transport_fault(response)
    if 300 <= response.status < 400:
        target = response.headers.get("location", "another address")
        return _failed(Disposition.PAUSE, f"The judge redirects to {target}. Check its address.")
    text = response.body.decode("utf-8-sig", "replace")
    document = decode(text)
    if not 200 <= response.status < 300 or error_in(document):
        return _provider_fault(response, read_failure(response.status, response.headers, document))
    if document is None and text.lstrip().startswith("<"):
        cause = "A web page came back, perhaps a login page. Check the judge's address."
        return _failed(Disposition.PAUSE, cause)
    answer = None if document is None else ADAPTERS[config.kind].answer(config, document)
    if answer is None:
        return _failed(Disposition.RETRY, f"The reply holds no answer: {text or 'it is empty.'}")
    return _answered(answer, response)


def read_reply(reply: Reply, rule: ParsingRule) -> Reading:
    if reply.outcome is not None:
        return Reading(reply.outcome)
    if reply.shares:
        lowest, highest = rule.scale or systemone.SHARE_SCALE
        # Rounded, so that a score at the threshold does not fall a hair below it.
        scores = [round(lowest + share * (highest - lowest), 9) for share in reply.shares]
        return read_scores(scores, rule)
    bare = reply.value is not None and not (rule.markers or rule.of_two)
    reading = read_value(reply.value, rule) if bare else UNPARSEABLE
    if reading == UNPARSEABLE and not (rule.labels and reply.text.strip()):
        reading = read_text(reply.text, rule)
    return replace(reading, reason=reply.reason) if reply.reason else reading


def suspected_cut(request: bytes, input_tokens: int | None) -> bool:
    """Whether the provider counted too few tokens to have read the whole request."""
    if not input_tokens:
        return False
    most = UNCOUNTED_CHARACTERS + MAX_CHARACTERS_PER_TOKEN * input_tokens
    return len(request) > most and len(PADDING.sub(" ", request.decode(errors="replace"))) > most


def _answered(answer: Answer, response: Response) -> Reply:
    if answer.outcome is Outcome.PROVIDER_ERROR:
        return _failed(Disposition.RETRY, answer.message)
    fields = asdict(answer)
    fields["served_model"] = answer.served_model[:MAX_MODEL_NAME]
    fields["message"] = answer.message[:MAX_MESSAGE]
    if _is_cache_hit(response.headers):
        fields["outcome"] = Outcome.CACHED
        fields["message"] = "A gateway answered from its cache, so the judge was not asked."
    return Reply(disposition=Disposition.ANSWERED, **fields)


def _is_cache_hit(headers: dict[str, str]) -> bool:
    statuses = (headers.get(name, "") for name in CACHE_STATUS_HEADERS)
    return CACHE_KEY_HEADER in headers or any("hit" in status.lower() for status in statuses)


def _transport_fault(response: Response) -> Reply:
    if response.error.startswith(NOT_SENT):
        return _failed(Disposition.PAUSE, response.error)
    disposition = Disposition.REJECTED if 200 <= response.status < 300 else Disposition.RETRY
    return _failed(disposition, response.error or "No reply came.")


def _provider_fault(response: Response, failure: Failure) -> Reply:
    words = failure.message or response.body[:MAX_MESSAGE].decode(errors="replace").strip()
    said = f"HTTP {response.status}: {words}" if words else f"HTTP {response.status}."
    if failure.filtered:
        return replace(_failed(Disposition.ANSWERED, said), outcome=Outcome.REFUSED)
    if failure.bad_key:
        return _failed(Disposition.PAUSE, f"The provider did not accept the key. {said}")
    if failure.quota_spent:
        return _failed(Disposition.PAUSE, f"The provider's quota or credit is spent. {said}")
    if failure.status in (403, 407, 511):
        return _failed(Disposition.PAUSE, f"The provider denied access. {said}")
    disposition = _worth_retrying(failure.status, response.headers.get("x-should-retry", ""))
    return replace(_failed(disposition, said), retry_after=failure.retry_after)


def _worth_retrying(status: int, advice: str) -> Disposition:
    if status == 429:
        return Disposition.PAUSE if advice == "false" else Disposition.THROTTLED
    passing = status in (408, 409) or status >= 500
    if advice == "true" or (passing and advice != "false"):
        return Disposition.RETRY
    return Disposition.REJECTED


def _failed(disposition: Disposition, message: str) -> Reply:
    message = storable(message[:MAX_MESSAGE])
    return Reply(disposition=disposition, outcome=Outcome.PROVIDER_ERROR, message=message)
