from allauth.mfa.models import Authenticator
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction

from adjudication.access import require
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.models import Ability, Member, Role, User, Workspace

LOCAL_EMAIL = "owner@localhost"


def create_user(*, email: str, password: str | None = None) -> User:
    user = User(email=email.lower(), is_local=email.lower() == LOCAL_EMAIL)
    user.set_password(password)
    user.save()
    return user


@transaction.atomic
def create_workspace(*, user: User, name: str, owner_name: str) -> Member:
    workspace = Workspace.objects.create(name=name)
    owner = Member.objects.create(workspace=workspace, user=user, name=owner_name, role=Role.OWNER)
    log(owner, "created the workspace", workspace)
    return owner


@transaction.atomic
def create_workspace_for(*, email: str, name: str) -> Member:
    """For the operator, who vouches for the address."""
    try:
        validate_email(email)
    except ValidationError as error:
        raise InputError(f"{email} is not an email address.") from error
    if not 0 < len(name.strip()) <= 200:
        raise InputError("A workspace needs a name, of 200 characters at most.")
    user = User.objects.filter(email=email.lower()).first() or create_user(email=email)
    return create_workspace(user=user, name=name, owner_name=email.partition("@")[0][:200])


def may_create_workspaces(user: User) -> bool:
    """Not everyone: a workspace lets its owner invite people and send requests from here."""
    return user.is_local or user.memberships.filter(role=Role.OWNER).exists()


@transaction.atomic
def reset_two_factor(*, user: User) -> None:
    if Authenticator.objects.filter(user=user).delete()[0]:
        log_everywhere(user, "had two-factor login turned off by the operator")


@transaction.atomic
def forget_password(*, user: User) -> None:
    user.set_unusable_password()
    user.save(update_fields=["password"])
    log_everywhere(user, "had their password removed by the operator")


def log_everywhere(user: User, action: str) -> None:
    for member in user.memberships.all():
        log(member, action, "")


@transaction.atomic
def local_owner() -> Member:
    """Whoever runs commands on this machine: the owner of the workspace that they fill."""
    defaults = {"email": LOCAL_EMAIL, "password": make_password(None)}
    user, _ = User.objects.get_or_create(is_local=True, defaults=defaults)
    lock(user)  # two commands may start at once
    owner = user.memberships.filter(role=Role.OWNER).order_by("pk").first()
    return owner or create_workspace(user=user, name="My workspace", owner_name="Local owner")


@transaction.atomic
def rename(*, actor: Member, name: str, workspace_name: str) -> None:
    actor.name = name
    actor.save(update_fields=["name"])
    if workspace_name != actor.workspace.name:
        require(actor, Ability.ADMINISTER)
        actor.workspace.name = workspace_name
        actor.workspace.save(update_fields=["name"])
        log(actor, "renamed the workspace", actor.workspace)
