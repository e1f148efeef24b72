"""Who may reach what. Every id from outside becomes an object here."""

from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import F, Model, QuerySet
from django.http import Http404

from adjudication.models import Ability, Member, User

M = TypeVar("M", bound=Model)

_MAX_ID = 2**63 - 1


def require(actor: Member, *abilities: Ability) -> None:
    """Any one of `abilities` is enough."""
    if not any(map(actor.can, abilities)):
        raise PermissionDenied("Your role in this workspace does not allow this.")


def owned(actor: Member, model: type[M]) -> QuerySet[M]:
    return model._default_manager.filter(**{_workspace_path(model): actor.workspace_id})


def find(user: User, rows: type[M] | QuerySet[M], pk: int) -> tuple[Member, M]:
    """The object, and the user's membership of its workspace. A stranger's is simply missing."""
    queryset: QuerySet = rows if isinstance(rows, QuerySet) else rows._default_manager.all()
    if 0 < pk <= _MAX_ID:
        located = queryset.annotate(its_workspace=F(_workspace_path(queryset.model)))
        for found in located.filter(pk=pk):
            memberships = user.memberships.select_related("workspace")
            for actor in memberships.filter(workspace=found.its_workspace):
                return actor, found
    raise Http404


def _workspace_path(model: type[Model]) -> str:
    return model.WORKSPACE  # type: ignore[attr-defined]
