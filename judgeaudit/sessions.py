"""The session and its user, found as Django finds them but by prepared queries: every page asks."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.db.models.functions import Now
from more_itertools import first

from adjudication.database.prepared import prepared
from adjudication.models import User


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        data = first(_live_session(key=self.session_key), None)
        return super().load() if data is None else self.decode(data)


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> User | None:
        return first(filter(self.user_can_authenticate, _user(pk=user_id)), None)


@prepared
def _live_session(*, key: str | None) -> QuerySet:
    live = Session.objects.filter(session_key=key, expire_date__gt=Now())
    return live.values_list("session_data", flat=True)


@prepared
def _user(*, pk: int) -> QuerySet[User]:
    return User.objects.filter(pk=pk)
