from typing import Any

from django.http import Http404, HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle
from rest_framework.views import APIView

from adjudication.api.base import Endpoint
from adjudication.api.fields import FlagField
from adjudication.api.schema import FILE
from adjudication.models import Feed, Run, Study
from adjudication.people.tokens import recognise
from adjudication.tables.writer import MEDIA_TYPES
from reports.exports.export import Export
from reports.exports.tables import OF_RUN, OF_STUDY, Tables, export_table, read_feed


class ExportQuery(serializers.Serializer):
    held_out = FlagField(default=False, help_text="With held-out texts. This is recorded.")


def _described(name: str, tables: Tables) -> Any:
    retrieve = extend_schema(
        operation_id=name,
        parameters=[
            OpenApiParameter("table", location="path", enum=list(map(str, tables))),
            OpenApiParameter("kind", location="path", enum=list(MEDIA_TYPES)),
            ExportQuery,
        ],
        responses={(200, media_type): FILE for media_type in MEDIA_TYPES.values()},
        description="One whole table, streamed.",
    )
    return extend_schema_view(retrieve=retrieve)


class TableExport(Endpoint):
    def retrieve(self, request: Request, pk: int, table: str, kind: str) -> HttpResponseBase:
        export = Export(actor=self.actor, **self.query(ExportQuery))
        return export_table(export, self.get_object(), table, kind)


@_described("studies_export", OF_STUDY)
class StudyExport(TableExport):
    model = Study


@_described("runs_export", OF_RUN)
class RunExport(TableExport):
    model = Run


class PerLink(SimpleRateThrottle):
    scope = "feed"

    def get_cache_key(self, request: Request, view: APIView) -> str | None:
        return f"feed:{view.feed.pk}"  # type: ignore[attr-defined]


class FeedLink(Endpoint):
    """The link is its own credential, since a spreadsheet's cell can send no other."""

    authentication_classes, throttle_classes, schema = (), [PerLink], None

    def check_permissions(self, request: Request) -> None:
        feed = recognise(Feed, self.kwargs["token"])
        if feed is None:
            raise Http404
        self.feed = feed

    def retrieve(self, request: Request, token: str, kind: str) -> HttpResponseBase:
        return read_feed(self.feed, kind)
