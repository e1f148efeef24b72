"""Teaches the OpenAPI generator our typed records and our errors."""

import json
from functools import cache
from typing import Any

import msgspec
from drf_spectacular import openapi
from drf_spectacular.authentication import SessionScheme
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.plumbing import ComponentIdentity, ResolvedComponent
from drf_spectacular.utils import OpenApiResponse

from adjudication.api.errors import ERRORS, Error

FILE = {"type": "string", "format": "binary"}
_ONLY_WITH_A_BODY = (413, 415)


class StructExtension(OpenApiSerializerExtension):
    target_class = "msgspec.Struct"
    match_subclasses = True

    def get_name(self, auto_schema: openapi.AutoSchema, direction: str) -> str:
        return self.target.__name__

    def get_identity(self, auto_schema: openapi.AutoSchema, direction: str) -> Any:
        """By what it says, so that two records of one name are reported and not merged."""
        return ComponentIdentity(_schemas(self.target)[self.target.__name__])

    def map_serializer(self, auto_schema: openapi.AutoSchema, direction: str) -> dict[str, Any]:
        schemas = _schemas(self.target)
        for name, schema in schemas.items():
            part = ResolvedComponent(name, "schemas", schema, ComponentIdentity(schema))
            auto_schema.registry.register_on_missing(part)
        return schemas[self.target.__name__]


@cache
def _schemas(kind: type[msgspec.Struct]) -> dict[str, Any]:
    _, schemas = msgspec.json.schema_components([kind], ref_template="#/components/schemas/{name}")
    return json.loads(json.dumps(schemas), object_hook=_as_plain_array)


def _as_plain_array(schema: dict[str, Any]) -> dict[str, Any]:
    """A pair of numbers needs no `prefixItems`, which few client generators understand."""
    match schema.get("prefixItems"):
        case [first, second] if first == second:
            schema["items"] = schema.pop("prefixItems")[0]
    return schema


class BrowserScheme(SessionScheme):
    target_class = "adjudication.api.authentication.BrowserAuthentication"


class AutoSchema(openapi.AutoSchema):
    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        responses = super()._get_response_bodies(direction)
        for status, (code, meaning) in ERRORS.items():
            if status != 405 and (self.method != "GET" or status not in _ONLY_WITH_A_BODY):
                error = OpenApiResponse(Error, f"`{code}`: {meaning}")
                responses[str(status)] = self._get_response_for_code(error, str(status))
        return responses
