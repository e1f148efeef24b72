import logging
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBase

from judgeaudit.logs import route_of
from reports.packs.archive import MB, PACK_LIMIT

Handler = Callable[[HttpRequest], HttpResponseBase]

MAX_REQUEST_BYTES = PACK_LIMIT.zipped + MB  # the largest file, and the form around it
POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)

logger = logging.getLogger("judgeaudit.requests")


def content_security_policy(get_response: Handler) -> Handler:
    """Pages show strangers' text, so nothing inline may run and nothing outside may load."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def limit_size(get_response: Handler) -> Handler:
    """Django reads no more than the declared length, but spools any upload to disk."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        length = str(request.META.get("CONTENT_LENGTH", ""))
        if length.isdecimal() and float(length) > MAX_REQUEST_BYTES:
            refusal = f"An upload can be {PACK_LIMIT.zipped // MB} MB at most."
            return HttpResponse(refusal, status=413, content_type="text/plain")
        return get_response(request)

    return middleware


def log_request(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = time.monotonic()
        response = get_response(request)
        actor = request.META.get("judgeaudit.actor")
        fields = {
            "method": request.method,
            "route": route_of(request),
            "status": response.status_code,
            "ms": round((time.monotonic() - started) * 1000),
            "workspace": actor and actor.workspace_id,
            "member": actor and actor.pk,
        }
        logger.info("request", extra={"fields": fields})
        return response

    return middleware
