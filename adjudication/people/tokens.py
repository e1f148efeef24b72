"""API tokens and feed links: making them, recognising them and taking them back."""

import secrets
from collections.abc import Collection
from datetime import timedelta
from typing import TypeVar

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from more_itertools import first

from adjudication.access import require
from adjudication.database.prepared import prepared
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.models import Ability, ApiToken, Credential, Feed, Member, Scope
from adjudication.people.links import hash_token

C = TypeVar("C", ApiToken, Feed)

PREFIX = "jat_"  # lets a secret scanner know one
MAX_DAYS = 366
_USE_NOTED_EVERY = timedelta(minutes=1)


@transaction.atomic
def create_token(*, actor: Member, name: str, days: int, scopes: Collection[Scope] = ()) -> str:
    """Returns the secret, which nobody can read again."""
    if not 0 < len(name.strip()) <= 200:
        raise InputError("A token needs a name, of 200 characters at most.")
    for scope in scopes:
        if not scope.is_open_to(actor):
            raise InputError(f"Your role does not allow a token with the scope “{scope}”.")
    token = ApiToken(member=actor, name=name.strip(), scopes=sorted(scopes))
    log(actor, "created an API token", token, scopes=token.scopes)
    return issue_secret(token, days)


def issue_secret(credential: Credential, days: int) -> str:
    if not 1 <= days <= MAX_DAYS:
        raise InputError(f"It can last from 1 to {MAX_DAYS} days.")
    secret = PREFIX + secrets.token_urlsafe(32)
    credential.token_hash = hash_token(secret)
    credential.expires_at = timezone.now() + timedelta(days=days)
    credential.save()
    return secret


def recognise(model: type[C], secret: str) -> C | None:
    found, now = first(_live(model, token_hash=hash_token(secret)), None), timezone.now()
    if found and (not found.last_used_at or now - found.last_used_at > _USE_NOTED_EVERY):
        model.objects.filter(pk=found.pk).update(last_used_at=now)
    return found


@prepared
def _live(model: type[ApiToken | Feed], *, token_hash: str) -> QuerySet:
    live = model.objects.live().select_related("member__user", "member__workspace")
    return live.filter(token_hash=token_hash)


def managed_by(actor: Member, model: type[C]) -> QuerySet[C]:
    """A person's own, and for an owner everyone's."""
    live = model.objects.live().filter(member__workspace=actor.workspace_id)
    return live if actor.can(Ability.ADMINISTER) else live.filter(member=actor)


@transaction.atomic
def revoke(*, actor: Member, credential: ApiToken | Feed) -> None:
    if credential.member_id != actor.pk:
        require(actor, Ability.ADMINISTER)
    unrevoked = type(credential).objects.filter(pk=credential.pk, revoked_at=None)
    if unrevoked.update(revoked_at=timezone.now()):
        what = "a feed link" if isinstance(credential, Feed) else "an API token"
        log(actor, f"revoked {what}", credential)


def revoke_all(member: Member) -> None:
    """For someone who leaves: were they invited again, their old secrets must not come back."""
    for model in (ApiToken, Feed):
        model.objects.filter(member=member, revoked_at=None).update(revoked_at=timezone.now())
