"""Pages by id, so that rows written meanwhile neither shift a page nor repeat a row."""

from typing import Any

from rest_framework import serializers
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from adjudication.access import MAX_ID

PAGE_SIZE, MAX_PAGE_SIZE = 100, 1000


class PageQuery(serializers.Serializer):
    after = serializers.IntegerField(min_value=0, max_value=MAX_ID, default=0)
    limit = serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE, default=PAGE_SIZE)


class ById(BasePagination):
    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        query = PageQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        after, limit = query.validated_data["after"], query.validated_data["limit"]
        # The ids come first, so that the database never sorts whole texts.
        in_order = queryset.filter(pk__gt=after).order_by("pk")
        ids = list(in_order.values_list("pk", flat=True)[: limit + 1])
        self.next = None
        if len(ids) > limit:
            self.next = replace_query_param(request.build_absolute_uri(), "after", ids[limit - 1])
        return list(in_order.filter(pk__in=ids[:limit]))

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.next, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        following = {"type": ["string", "null"], "description": "The next page, if there is one."}
        properties = {"next": following, "results": schema}
        return {"type": "object", "properties": properties, "required": list(properties)}

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        parameters = [
            ("after", "Only rows with a greater id.", {"minimum": 0, "maximum": MAX_ID}),
            ("limit", f"{PAGE_SIZE} by default.", {"minimum": 1, "maximum": MAX_PAGE_SIZE}),
        ]
        return [
            {"name": name, "in": "query", "description": text, "schema": {"type": "integer"} | ends}
            for name, text, ends in parameters
        ]
