"""Ways in other than a password."""

from allauth.account.utils import perform_login
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from adjudication.models import LoginLink, User
from adjudication.people.links import hash_token, use_up


@login_not_required
@require_GET
def login_link(request: HttpRequest, token: str) -> HttpResponse:
    link = LoginLink.objects.filter(token_hash=hash_token(token), user__is_active=True).first()
    if link and use_up(link):
        # The link stands in for the password only: this asks for a second factor, if one is set.
        return log_in(request, link.user, link.destination)
    if link and request.user == link.user:
        return redirect(link.destination)
    return render(request, "people/link_used.html", status=403)


def log_in(request: HttpRequest, user: User, destination: str) -> HttpResponse:
    logout(request)
    return perform_login(request, user, redirect_url=destination)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """The usual cause is a login that has run out, and logging in again leads back to the form."""
    if not request.user.is_authenticated:
        return redirect_to_login(request.get_full_path())
    problem = "This form is too old to send. Go back, copy what you typed, and reload the page."
    return render(request, "400.html", {"problems": [problem]}, status=403)
