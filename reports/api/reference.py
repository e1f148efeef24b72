"""The OpenAPI schema, and a page that shows it. Neither says anything of a workspace."""

from functools import cache

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer


@require_safe
@login_not_required
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_schema_json(), content_type="application/json")


@require_safe
@login_not_required
def viewer(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html")


@cache
def _schema_json() -> bytes:
    return OpenApiJsonRenderer().render(
        SchemaGenerator().get_schema(public=True), renderer_context={}
    )
