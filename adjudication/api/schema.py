"""Teaches the OpenAPI generator our typed records and our errors."""

from typing import Any

import msgspec
from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiResponse

from adjudication.api.errors import ERRORS, Error

FILE = {"type": "string", "format": "binary"}
_ONLY_WITH_A_BODY = (413, 415)


class StructExtension(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    target_class = "msgspec.Struct"
    match_subclasses = True

    def get_name(self, auto_schema: openapi.AutoSchema, direction: str) -> str:
        return self.target.__name__

    def get_identity(self, auto_schema: openapi.AutoSchema, direction: str) -> str:
        return self.target.__name__

    def map_serializer(self, auto_schema: openapi.AutoSchema, direction: str) -> dict[str, Any]:
        reference = "#/components/schemas/{name}"
        _, schemas = msgspec.json.schema_components([self.target], ref_template=reference)
        own = schemas.pop(self.target.__name__)
        for name, schema in schemas.items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, name)  # type: ignore[no-untyped-call]
            auto_schema.registry.register_on_missing(component)
        return own


class AutoSchema(openapi.AutoSchema):
    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        responses = super()._get_response_bodies(direction)
        for status, (code, meaning) in ERRORS.items():
            if status != 405 and (self.method != "GET" or status not in _ONLY_WITH_A_BODY):
                error = OpenApiResponse(Error, f"`{code}`: {meaning}")
                responses[str(status)] = self._get_response_for_code(error, str(status))  # type: ignore[no-untyped-call]
        return responses
