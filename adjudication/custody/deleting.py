"""Deleting a workspace for good."""

import logging

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Coalesce
from django.urls import reverse

from adjudication.access import require
from adjudication.custody.belongings import belongings
from adjudication.errors import InputError
from adjudication.jobs import start_job
from adjudication.models import (
    Ability,
    DeletedWorkspace,
    Job,
    Member,
    Run,
    User,
    Workspace,
)

logger = logging.getLogger(__name__)


def start_deleting(*, actor: Member, confirmation: str) -> Job:
    """The job goes with the workspace. If it fails, both stay, and the Workers page says so."""
    _check(actor, confirmation)
    url = reverse("workspace-data", args=[actor.workspace_id])
    return start_job(actor, "Deleting the workspace", url, _delete, confirmation=confirmation)


@transaction.atomic
def delete_workspace(*, actor: Member, confirmation: str) -> None:
    """The one way to remove evidence. The accounts of those who were only here go too."""
    _check(actor, confirmation)
    workspace = actor.workspace
    assert actor.user
    DeletedWorkspace.objects.create(
        number=workspace.pk, name=workspace.name, deleted_by=actor.user.email
    )
    people = list(workspace.members.values_list(Coalesce("user", "former_user"), flat=True))
    Workspace.objects.filter(pk=workspace.pk).update(deleting=True)
    # A worker needs its lease to store anything.
    Run.with_probes.filter(protocol__study__workspace=workspace).update(lease_token="")
    for table in belongings(workspace):
        # `delete` would load every row first. Foreign keys are still checked, at commit.
        table._raw_delete(table.db)
    elsewhere = Member.objects.filter(Q(user=OuterRef("pk")) | Q(former_user=OuterRef("pk")))
    leaving = User.objects.filter(~Exists(elsewhere), pk__in=people, is_local=False)
    leaving.exclude(pk=actor.user.pk).delete()
    logger.warning("Workspace %s was deleted by user %s", workspace.pk, actor.user_id)
    if connection.vendor == "sqlite":
        transaction.on_commit(_wipe_free_pages, robust=True)


def _check(actor: Member, confirmation: str) -> None:
    require(actor, Ability.ADMINISTER)
    if confirmation.strip() != actor.workspace.name.strip():
        raise InputError(f"Nothing was deleted. To delete it, type its name: {actor.workspace}")


def _delete(job: Job, *, confirmation: str) -> str:
    delete_workspace(actor=job.actor, confirmation=confirmation)
    return "The workspace is deleted."


def _wipe_free_pages() -> None:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
