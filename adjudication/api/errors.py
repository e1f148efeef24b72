"""Every error has one shape: a code for programs, and sentences for people."""

from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest, RequestDataTooBig, TooManyFieldsSent
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from msgspec import Struct
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from adjudication.errors import InputError

ERRORS = {
    400: ("malformed", "The body or a parameter does not fit the schema."),
    401: ("unauthenticated", "The token is missing, unknown, expired or revoked."),
    403: ("forbidden", "The token's scopes or its maker's role do not allow this."),
    404: ("not_found", "There is no such thing, or it is not yours to see."),
    405: ("method_not_allowed", "This address does not take that method."),
    413: ("too_large", "The body is larger than the limit."),
    415: ("unsupported_media_type", "The body is not of a type that this address takes."),
    422: ("refused", "The request is well formed, but breaks a rule. Nothing was changed."),
    429: ("throttled", "Too many requests. Wait for as many seconds as Retry-After says."),
}


class Error(Struct):
    code: str
    problems: list[str]


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    match error:
        case InputError():
            return Response(_body(422, *error.problems), 422)
        case RequestDataTooBig():
            megabytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
            return Response(_body(413, f"A body holds {megabytes} MB at most."), 413)
        case BadRequest() | TooManyFieldsSent():
            return Response(_body(400), 400)
        case Http404():
            error = exceptions.NotFound(ERRORS[404][1])
    response = exception_handler(error, context)
    if response is not None:
        response.data = _body(response.status_code, *_sentences(response.data))
    return response


@csrf_exempt
@login_not_required
def unknown_address(request: HttpRequest) -> JsonResponse:
    hint = "There is no such address. Each ends with a slash, unless it names a file."
    return JsonResponse(_body(404, hint), status=404)


def _body(status: int, *problems: str) -> dict[str, object]:
    code, meaning = ERRORS[status]
    return {"code": code, "problems": list(problems or [meaning])}


def _sentences(detail: object, about: str = "") -> list[str]:
    if isinstance(detail, dict):
        return [s for name, inner in detail.items() for s in _sentences(inner, about or name)]
    if isinstance(detail, list):
        return [s for inner in detail for s in _sentences(inner, about)]
    return [str(detail) if about in ("", "detail") else f"`{about}`: {detail}"]
