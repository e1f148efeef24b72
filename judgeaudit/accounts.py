"""How django-allauth behaves here. People join by invitation, and keep the address invited."""

import time
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from allauth.mfa.signals import authenticator_added, authenticator_removed
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.conf import settings
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from adjudication import encryption
from adjudication.models import Invitation, User
from adjudication.people.accounts import log_everywhere
from adjudication.people.links import usable

_SET_UP_UNTIL = "two_factor_set_up_until"


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        return super().authenticate(request, **credentials) if settings.PASSWORD_LOGIN else None

    def is_reauthentication_required(self, *, app: str, **options: Any) -> bool:
        """Someone with neither a password nor a second factor has nothing to show again."""
        possible = bool(self.get_reauthentication_methods(self.request.user))
        # The code that turned the second factor on cannot be used again to see the recovery codes.
        just_set_up = time.time() < self.request.session.get(_SET_UP_UNTIL, 0)
        return (
            possible
            and not just_set_up
            and super().is_reauthentication_required(app=app, **options)
        )

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def post_login(self, request: HttpRequest, user: User, **options: Any) -> HttpResponse:
        log_everywhere(user, "logged in")
        return super().post_login(request, user, **options)


class SingleSignOnAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """An identity is only ever tied to the account of the address that it has proven."""
        proven = [address.email for address in sociallogin.email_addresses if address.verified]
        invited = usable(Invitation).filter(email__in=[email.lower() for email in proven])
        is_login = sociallogin.state.get("process") == "login"
        if not (is_login and (sociallogin.is_existing or invited.exists())):
            refusal = render(request, "people/not_invited.html", {"proven": proven}, status=403)
            raise ImmediateHttpResponse(refusal)

    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return True


class TwoFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def encrypt(self, text: str) -> str:
        return encryption.encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        return encryption.decrypt(encrypted_text)


@receiver([authenticator_added, authenticator_removed])
def _note_two_factor(
    signal: object, request: HttpRequest, user: User, authenticator: Authenticator, **_: Any
) -> None:
    if authenticator.type == Authenticator.Type.TOTP:
        state = "on" if signal is authenticator_added else "off"
        request.session[_SET_UP_UNTIL] = time.time() + 300
        log_everywhere(user, f"turned two-factor login {state}")


def ways_in(request: HttpRequest) -> dict[str, object]:
    return {
        "ways_in": {
            "password": settings.PASSWORD_LOGIN,
            "provider": settings.SIGN_ON_NAME,
            "mail": bool(settings.EMAIL_URL),
        }
    }
