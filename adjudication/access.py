"""Who may reach what. Every id from outside becomes an object here."""

from collections.abc import Iterable
from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import F, Model, QuerySet
from django.http import Http404

from adjudication.database.prepared import prepared
from adjudication.models import Ability, Member

M = TypeVar("M", bound=Model)

MAX_ID = 2**63 - 1


def require(actor: Member, *abilities: Ability) -> None:
    """Any one of `abilities` is enough."""
    if not any(map(actor.can, abilities)):
        raise PermissionDenied("Your role in this workspace does not allow this.")


def owned(actor: Member, model: type[M]) -> QuerySet[M]:
    return model._default_manager.filter(**{_workspace_path(model): actor.workspace_id})


def find(actors: Iterable[Member], rows: type[M] | QuerySet[M], pk: int) -> tuple[Member, M]:
    """The object, and whichever of `actors` is in its workspace. A stranger's is simply missing.

    `rows` must be a constant, because its query is kept.
    """
    for found in _located(rows, pk=pk) if 0 < pk <= MAX_ID else []:
        for actor in actors:
            if actor.workspace_id == found.its_workspace:
                return actor, found
    raise Http404


@prepared
def memberships(*, user: int) -> QuerySet[Member]:
    return Member.objects.filter(user=user).select_related("workspace").order_by("pk")


@prepared
def _located(rows: type[Model] | QuerySet, *, pk: int) -> QuerySet:
    queryset = rows if isinstance(rows, QuerySet) else rows._default_manager.all()
    return queryset.annotate(its_workspace=F(_workspace_path(queryset.model))).filter(pk=pk)


def _workspace_path(model: type[Model]) -> str:
    return model.WORKSPACE  # type: ignore[attr-defined]
