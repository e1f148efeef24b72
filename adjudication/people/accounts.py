from django.db import transaction

from adjudication.access import require
from adjudication.events import log
from adjudication.models import Ability, Member, Role, User, Workspace

LOCAL_EMAIL = "owner@localhost"


def create_user(*, email: str, password: str | None = None) -> User:
    user = User(email=email.lower())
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
def local_owner() -> Member:
    """Whoever runs commands on this machine: the owner of the workspace that they fill."""
    user = User.objects.filter(is_local=True).first()
    if user is None:
        user = create_user(email=LOCAL_EMAIL)
        user.is_local = True
        user.save(update_fields=["is_local"])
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
