from django_filters import CharFilter, FilterSet
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from adjudication.api.base import Endpoint, Resource, record
from adjudication.api.fields import IdFilter, Shown, SinceFilter
from adjudication.models import Ability, ApiToken, Event, Member, Role, Scope, Sighting


class MemberSerializer(Shown):
    class Meta:
        model = Member
        fields = ("id", "name", "role")


class SightingSerializer(Shown):
    class Meta:
        model = Sighting
        fields = ("id", "member", "study", "run", "how", "created_at")


class EventSerializer(Shown):
    class Meta:
        model = Event
        fields = ("id", "actor", "action", "subject", "details", "created_at")


class SightingFilters(FilterSet):
    member = IdFilter()
    study = IdFilter()
    run = IdFilter()


class EventFilters(FilterSet):
    actor = IdFilter()
    action = CharFilter()
    since = SinceFilter()


class Identity(Struct):
    member: int
    name: str
    role: Role
    workspace: str
    scopes: list[Scope]


class Me(Endpoint):
    model, needs = Member, None

    @extend_schema(responses=Identity)
    def retrieve(self, request: Request) -> Response:
        """Who the token acts as, and what it may change."""
        actor, token = self.actor, request.auth
        granted = token.scopes if isinstance(token, ApiToken) else list(Scope)
        scopes = [scope for scope in Scope if scope in granted and scope.is_open_to(actor)]
        return record(
            Identity(actor.pk, actor.name, Role(actor.role), str(actor.workspace), scopes)
        )


class Members(Resource):
    model, serializer_class = Member, MemberSerializer


class Sightings(Resource):
    """When each person first saw a run's verdicts."""

    model, serializer_class, filterset_class = Sighting, SightingSerializer, SightingFilters


class Events(Resource):
    """The audit log."""

    model, needs = Event, Ability.ADMINISTER
    serializer_class, filterset_class = EventSerializer, EventFilters
