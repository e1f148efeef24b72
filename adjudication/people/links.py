"""Links that work once. Only a hash of each is stored."""

import hashlib
import secrets
from datetime import timedelta
from typing import TypeVar

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from adjudication.models import Invitation, LoginLink, User

L = TypeVar("L", LoginLink, Invitation)

LOGIN_LINK_LIFE = timedelta(hours=12)


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def issue(link: L, life: timedelta) -> str:
    token = secrets.token_urlsafe(24)
    link.token_hash, link.expires_at = hash_token(token), timezone.now() + life
    link.save()
    return token


def usable(model: type[L]) -> QuerySet[L]:
    return model.objects.filter(used_at=None, expires_at__gt=timezone.now())


def use_up(link: L) -> bool:
    """True for exactly one caller, however many try at once."""
    return bool(usable(type(link)).filter(pk=link.pk).update(used_at=timezone.now()))


def create_login_link(*, user: User, destination: str = "/") -> str:
    token = issue(LoginLink(user=user, destination=destination), LOGIN_LINK_LIFE)
    return reverse("login-link", args=[token])
