from typing import Any

from allauth.mfa.utils import is_mfa_enabled
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import password_validation
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from adjudication.models import Ability, Invitation, Member, Role, User, Workspace
from adjudication.people import members
from adjudication.people.accounts import create_workspace, may_create_workspaces, rename
from adjudication.people.links import hash_token, usable
from adjudication.validation import convert
from adjudication.views.forms import errors_onto, posted
from adjudication.views.people.accounts import log_in
from adjudication.views.scoping import chosen_membership, in_workspace, scoped, user_of


class InviteForm(forms.Form):
    email = forms.EmailField(label="Email address")
    role = forms.ChoiceField(initial=Role.REVIEWER)

    def __init__(self, data: Any, actor: Member) -> None:
        super().__init__(data)
        self.fields["role"].choices = [(r.value, r.label) for r in members.roles_to_give(actor)]  # type: ignore[attr-defined]


class JoinForm(forms.Form):
    name = forms.CharField(
        label="Your name", max_length=200, widget=forms.TextInput({"autofocus": True})
    )
    password = forms.CharField(
        label="Choose a password",
        help_text="At least 10 characters.",
        strip=False,
        validators=[password_validation.validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class NamesForm(forms.Form):
    name = forms.CharField(label="Your name", max_length=200)
    workspace = forms.CharField(label="Name of the workspace", max_length=200)


@in_workspace(Ability.LEAD)
def people(request: HttpRequest, actor: Member) -> HttpResponse:
    form, invited, invitee = InviteForm(posted(request), actor), None, ""
    if form.is_valid():
        with errors_onto(form):
            invited = members.invite(
                actor=actor,
                email=form.cleaned_data["email"],
                role=Role(form.cleaned_data["role"]),
                site_url=settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/"),
            )
            form, invitee = InviteForm(None, actor), form.cleaned_data["email"]
    context = {
        "form": form,
        "invited": invited,
        "invitee": invitee,
        "roles": Role.choices(),
        "members": actor.workspace.members.select_related("user").order_by("pk"),
        "invitations": usable(Invitation).filter(workspace=actor.workspace).order_by("pk"),
    }
    return render(request, "people/people.html", context)


@require_POST
@scoped(Member, Ability.ADMINISTER)
def member(request: HttpRequest, actor: Member, member: Member) -> HttpResponse:
    if "role" in request.POST and "remove" not in request.POST:
        role = convert(request.POST["role"], Role, "The role")
        members.change_role(actor=actor, member=member, role=role)
        messages.success(request, f"{member} is now {role.label.lower()}.")
    else:
        members.remove_member(actor=actor, member=member, anonymise="anonymise" in request.POST)
        messages.success(request, f"{member} has no access now. Their decisions stay.")
    return redirect("home" if member == actor else "people")


@require_POST
@scoped(Invitation, Ability.LEAD)
def withdraw(request: HttpRequest, actor: Member, invitation: Invitation) -> HttpResponse:
    members.withdraw_invitation(actor=actor, invitation=invitation)
    return redirect("people")


@login_not_required
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    invitation = usable(Invitation).filter(token_hash=hash_token(token)).first()
    if invitation is None:
        return render(request, "people/link_used.html", status=403)
    user = User.objects.filter(email=invitation.email).first()
    if (user or not settings.PASSWORD_LOGIN) and not request.user.is_authenticated:
        return redirect_to_login(request.path)
    form = JoinForm(posted(request))
    if user:
        del form.fields["password"]
    if form.is_valid():
        with errors_onto(form):
            known = user_of(request) if user else None
            joined = members.accept_invitation(
                invitation=invitation, user=known, **form.cleaned_data
            )
            if not user and joined.user:
                return log_in(request, joined.user, "/")
            request.session["workspace"] = joined.workspace_id
            return redirect("home")
    return render(request, "people/invitation.html", {"form": form, "invitation": invitation})


def account(request: HttpRequest) -> HttpResponse:
    user, actor = user_of(request), chosen_membership(request)
    may_found = may_create_workspaces(user)
    founding = may_found and (actor is None or "new" in request.GET)
    initial = (
        {"name": actor.name, "workspace": "" if founding else actor.workspace} if actor else {}
    )
    form = NamesForm(posted(request), initial=initial)
    form.fields["workspace"].disabled = not (founding or (actor and actor.can(Ability.ADMINISTER)))
    if (actor or founding) and form.is_valid():
        name, workspace = form.cleaned_data["name"], form.cleaned_data["workspace"]
        if actor is None or founding:
            actor = create_workspace(user=user, name=workspace, owner_name=name)
        else:
            rename(actor=actor, name=name, workspace_name=workspace)
        request.session["workspace"] = actor.workspace_id
        return redirect("home")
    request.META["judgeaudit.actor"] = actor
    memberships = user.memberships.select_related("workspace").order_by("pk")
    context = {
        "form": form,
        "founding": founding,
        "may_found": may_found,
        "memberships": memberships,
        "two_factor": is_mfa_enabled(user),
    }
    return render(request, "people/account.html", context)


@scoped(Workspace)
def switch(request: HttpRequest, actor: Member, workspace: Workspace) -> HttpResponse:
    return redirect("home")
