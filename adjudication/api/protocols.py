from django.db.models import QuerySet
from django_filters import CharFilter, FilterSet
from drf_spectacular.utils import extend_schema
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.response import Response

from adjudication.api.base import Resource
from adjudication.api.bodies import Body, Id, Label, Text
from adjudication.api.fields import IdFilter, Shown, StructField, WordFilter
from adjudication.models import FROZEN_FIELDS, Amendment, Item, Protocol, Scope, Study
from adjudication.protocol import Terms
from adjudication.runs.amendments import overrule_expected
from adjudication.studies.amendments import visible_amendments
from adjudication.studies.freezing import freeze_protocol
from adjudication.vocabulary import Equivalence, Verdict


class ProtocolSerializer(Shown):
    terms = StructField(Terms)

    class Meta:
        model = Protocol
        fields = ("id", "study", "number", "digest", "terms", "frozen_by", "frozen_at")


class ItemSerializer(Shown):
    class Meta:
        model = Item
        fields = ("id", "protocol", "position", "case", "variant", *FROZEN_FIELDS)


class AmendmentSerializer(Shown):
    class Meta:
        model = Amendment
        held_out = ("reason",)
        fields = (
            *("id", "protocol", "case_key", "expected", "run", "rule_data", *held_out),
            *("author", "created_at"),
        )


class ProtocolFilters(FilterSet):
    study = IdFilter()


class AmendmentFilters(FilterSet):
    protocol = IdFilter()


class ItemFilters(AmendmentFilters):
    case_key = CharFilter()
    cue = CharFilter()
    equivalence = WordFilter(Equivalence)


class NewProtocol(Body):
    study: Id


class NewAmendment(Body):
    protocol: Id
    case_key: Label
    expected: Verdict
    reason: Text


class Protocols(Resource):
    model, scope = Protocol, Scope.STUDIES
    serializer_class, filterset_class = ProtocolSerializer, ProtocolFilters

    @extend_schema(request=NewProtocol)
    def create(self, request: Request) -> Response:
        """Freezes the study as it stands. If nothing has changed, you get the earlier protocol."""
        study = self.find(Study, self.body(NewProtocol).study)
        return self.shown(freeze_protocol(actor=self.actor, study=study), 201)


class Items(Resource):
    """The originals and variants of protocols, as they stood when frozen."""

    model, serializer_class, filterset_class = Item, ItemSerializer, ItemFilters


class Amendments(Resource):
    model, scope = Amendment, Scope.STUDIES
    serializer_class, filterset_class = AmendmentSerializer, AmendmentFilters

    def rows(self) -> QuerySet:
        return visible_amendments(self.actor)

    @extend_schema(request=NewAmendment)
    def create(self, request: Request) -> Response:
        """Overrules an expected verdict. Reports keep the frozen result as their headline."""
        fields = asdict(self.body(NewAmendment))
        protocol = self.find(Protocol, fields.pop("protocol"))
        return self.shown(overrule_expected(actor=self.actor, protocol=protocol, **fields), 201)
