from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from adjudication.access import MAX_ID
from adjudication.api.base import HOW, Endpoint, record
from adjudication.models import Run
from reports.comparison.sides import compare_results, find_results
from reports.stats.comparison import Comparison
from reports.stats.totals import MAX_CASES, Totals, from_totals


class ComparisonQuery(serializers.Serializer):
    run = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=MAX_ID), default=list
    )
    pack = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=MAX_ID), default=list
    )
    cue = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Only these. By default, all."
    )


class TotalsQuery(serializers.Serializer):
    cases = serializers.IntegerField(min_value=1, max_value=MAX_CASES)
    variant_flips = serializers.IntegerField(min_value=0, required=False)
    repeat_flips = serializers.IntegerField(min_value=0, required=False)


class Comparisons(Endpoint):
    model = Run

    @extend_schema(parameters=[ComparisonQuery], responses=Comparison)
    def retrieve(self, request: Request) -> Response:
        """Two or more runs or packs on their common cases. A refusal names each difference.

        The sides are the runs in the order given, and then the packs.
        """
        query = self.query(ComparisonQuery)
        results = find_results(self.actor, runs=query["run"], packs=query["pack"])
        return record(compare_results(self.actor, results, HOW, query["cue"]))


class TotalsOnly(Endpoint):
    model, needs = Run, None

    @extend_schema(parameters=[TotalsQuery], responses=Totals)
    def retrieve(self, request: Request) -> Response:
        """What a bare claim can show."""
        return record(from_totals(**self.query(TotalsQuery)))
