"""Decorators that give a view its acting member, and its object through the one lookup."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from adjudication.access import find, memberships, require
from adjudication.errors import InputError
from adjudication.models import Ability, Member, User

View = Callable[..., HttpResponseBase]


def scoped(rows: type[Model] | QuerySet, *abilities: Ability) -> Callable[[View], View]:
    """Calls `view(request, actor, found)` for the URL's `pk`. Any one of `abilities` will do."""

    def decorate(view: View) -> View:
        @wraps(view)
        def scoped_view(request: HttpRequest, pk: int, **rest: Any) -> HttpResponseBase:
            actor, found = find(memberships(user=user_of(request).pk), rows, pk)
            return _act(request, actor, abilities, lambda: view(request, actor, found, **rest))

        return scoped_view

    return decorate


def in_workspace(*abilities: Ability) -> Callable[[View], View]:
    """Calls `view(request, actor)` in the workspace that the user has chosen."""

    def decorate(view: View) -> View:
        @wraps(view)
        def workspace_view(request: HttpRequest, **rest: Any) -> HttpResponseBase:
            actor = chosen_membership(request)
            if actor is None:
                return render(request, "people/no_workspace.html", status=403)
            return _act(request, actor, abilities, lambda: view(request, actor, **rest))

        return workspace_view

    return decorate


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def chosen_membership(request: HttpRequest) -> Member | None:
    own = memberships(user=user_of(request).pk)
    chosen = [member for member in own if member.workspace_id == request.session.get("workspace")]
    return next(iter(chosen or own), None)


def actor_context(request: HttpRequest) -> dict[str, object]:
    actor = request.META.get("judgeaudit.actor")
    can = {ability.value: actor.can(ability) for ability in Ability} if actor else {}
    return {"actor": actor, "can": can}


def _act(
    request: HttpRequest,
    actor: Member,
    abilities: tuple[Ability, ...],
    view: Callable[[], HttpResponseBase],
) -> HttpResponseBase:
    request.META["judgeaudit.actor"] = actor
    # The menu then leads into the workspace of the page that it is on.
    if request.session.get("workspace") != actor.workspace_id:
        request.session["workspace"] = actor.workspace_id
    if abilities:
        require(actor, *abilities)
    try:
        return view()
    except InputError as error:
        came_from = request.headers.get("Referer", "")
        is_ours = url_has_allowed_host_and_scheme(came_from, {request.get_host()})
        if request.method != "POST" or not is_ours:
            return render(request, "400.html", {"problems": error.problems}, status=400)
        messages.error(request, str(error))
        return redirect(came_from)
