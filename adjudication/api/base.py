"""What every address of the API shares: its acting member, its rows and its checks."""

from functools import cached_property
from typing import Any, TypeVar

import msgspec
from django.db.models import Model, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.cache import add_never_cache_headers
from drf_spectacular.plumbing import get_lib_doc_excludes
from rest_framework import mixins, serializers, viewsets
from rest_framework.exceptions import ParseError, PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from adjudication.access import find, owned, require
from adjudication.api.bodies import S, read_body
from adjudication.api.fields import Shown
from adjudication.api.paging import PageQuery
from adjudication.errors import InputError
from adjudication.models import Ability, ApiToken, Member, Scope
from adjudication.views.scoping import chosen_membership

M = TypeVar("M", bound=Model)

HOW = "the API"  # for sightings


class Endpoint(viewsets.GenericViewSet):
    """Acts as one member, in their workspace alone. Actions check the role for each write."""

    model: type[Model]
    needs: Ability | None = Ability.READ_RESULTS  # for anything here; None admits every member
    scope: Scope | None = None  # what a token must have in order to write here
    lookup_value_regex = "[0-9]{1,19}"

    @cached_property
    def actor(self) -> Member:
        token = self.request.auth
        actor = token.member if isinstance(token, ApiToken) else chosen_membership(self.request)
        if actor is None:
            raise PermissionDenied("You are not a member of any workspace.")
        return actor

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if self.needs:
            require(self.actor, self.needs)
        token, writes = request.auth, self.action and request.method not in SAFE_METHODS
        if writes and isinstance(token, ApiToken) and self.scope not in token.scopes:
            raise PermissionDenied(f"This token lacks the scope “{self.scope}”.")

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Whatever was asked for, an error is JSON and a file is of the type that it names."""
        return super().perform_content_negotiation(request, force=True)

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        add_never_cache_headers(response)
        return super().finalize_response(request, response, *args, **kwargs)

    def rows(self) -> QuerySet:
        """All that the actor may see here."""
        return owned(self.actor, self.model)

    def get_queryset(self) -> QuerySet:
        describing = getattr(self, "swagger_fake_view", False)
        return self.model._default_manager.none() if describing else self.rows()

    def get_object(self) -> Any:
        return get_object_or_404(self.rows(), pk=self.kwargs["pk"])

    def find(self, rows: type[M] | QuerySet[M], pk: int | str) -> M:
        return find([self.actor], rows, int(pk))[1]

    def body(self, kind: type[S]) -> S:
        return read_body(self.request, kind)

    def query(self, kind: type[serializers.Serializer]) -> dict[str, Any]:
        parameters = kind(data=self.request.query_params)
        self.allow_parameters(*parameters.fields)
        parameters.is_valid(raise_exception=True)
        return parameters.validated_data

    def allow_parameters(self, *known: str) -> None:
        """A misspelt or empty filter must not pass for no filter."""
        for name, values in self.request.query_params.lists():
            if name not in known:
                raise ParseError(f"There is no parameter `{name}`. Use: {', '.join(known)}.")
            if not all(value.strip() and "\0" not in value for value in values):
                raise InputError(f"The parameter `{name}` is blank, or holds a NUL character.")

    def shown(self, row: Model, status: int = 200) -> Response:
        """A row that an action returned, as a GET would now show it."""
        return Response(self.get_serializer(self.rows().get(pk=row.pk)).data, status)


class Listing(mixins.ListModelMixin, Endpoint):
    filterset_class: Any = None

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        filters = self.filterset_class.base_filters if self.filterset_class else []
        self.allow_parameters(*filters, *PageQuery().fields)
        if "current" in filters and "current" not in self.request.query_params:
            queryset = queryset.filter(current=True)
        return super().filter_queryset(queryset)


class Resource(mixins.RetrieveModelMixin, Listing):
    """A list and its rows. Subclasses add the writes, each a call to one action."""


def undocumented() -> list[type]:
    """The classes whose docstrings are for us, and must not describe an address."""
    return [*get_lib_doc_excludes(), Endpoint, Listing, Resource, Shown]


def record(value: msgspec.Struct, status: int = 200) -> Response:
    return Response(msgspec.to_builtins(value), status)
