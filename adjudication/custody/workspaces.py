"""Taking a workspace's record away, and deleting it for good."""

import logging
import re
from typing import IO

import msgspec
from django.db import connection, transaction
from django.db.models import Exists, Field, Model, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from adjudication.access import owned, require
from adjudication.custody.archive import new_archive, snapshot, write_table
from adjudication.custody.belongings import belongings
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.models import (
    Ability,
    DeletedWorkspace,
    ExportPiece,
    Job,
    Member,
    Reach,
    Run,
    Study,
    User,
    Workspace,
)
from adjudication.progress import Progress
from adjudication.review.sightings import saw_held_out, saw_verdicts

_SECRET = re.compile(r"^encrypted_|token(?!s$|_id$)|^password")
_HOW = "exported the workspace"
_ABOUT = (
    "Each file under tables/ is a table of the database, one JSON object a row. Columns that end "
    "in _id refer to another table's id. Bytes, such as requests and replies, are in base64. "
    "Keys and the hashes of links and tokens are left out."
)

logger = logging.getLogger(__name__)


def export_workspace(*, actor: Member, file: IO[bytes], progress: Progress) -> None:
    require(actor, Ability.ADMINISTER)
    _note_what_is_seen(actor)
    with new_archive(file) as archive, snapshot():
        tables = [t for t in belongings(actor.workspace) if t.model not in (Job, ExportPiece)]
        rows: dict[str, int] = {}
        for table in tables:
            progress(len(rows), len(tables))
            rows[table.model._meta.label_lower] = write_table(archive, table, _shown(table.model))
        people = User.objects.filter(memberships__workspace=actor.workspace)
        write_table(archive, people, [User._meta.pk, User._meta.get_field("email")])
        about = {"workspace": actor.workspace.name, "at": timezone.now(), "about": _ABOUT}
        summary = msgspec.json.encode(about | {"rows": rows})
        archive.writestr("workspace.json", msgspec.json.format(summary))


@transaction.atomic
def delete_workspace(*, actor: Member, confirmation: str) -> None:
    """The one way to remove evidence. The accounts of those who were only here go too."""
    require(actor, Ability.ADMINISTER)
    workspace = actor.workspace
    if confirmation.strip() != workspace.name.strip():
        raise InputError(f"Nothing was deleted. To delete it, type its name: {workspace.name}")
    assert actor.user
    DeletedWorkspace.objects.create(
        number=workspace.pk, name=workspace.name, deleted_by=actor.user.email
    )
    people = list(workspace.members.values_list(Coalesce("user", "former_user"), flat=True))
    Workspace.objects.filter(pk=workspace.pk).update(deleting=True)
    # A worker needs its lease to store anything.
    _runs(actor).update(lease_token="")
    for table in belongings(workspace):
        # `delete` would load every row first. Foreign keys are still checked, at commit.
        table._raw_delete(table.db)
    elsewhere = Member.objects.filter(Q(user=OuterRef("pk")) | Q(former_user=OuterRef("pk")))
    leaving = User.objects.filter(~Exists(elsewhere), pk__in=people, is_local=False)
    leaving.exclude(pk=actor.user.pk).delete()
    logger.warning("Workspace %s was deleted by user %s", workspace.pk, actor.user_id)
    if connection.vendor == "sqlite":
        transaction.on_commit(_wipe_free_pages, robust=True)


def _shown(model: type[Model]) -> list[Field]:
    return [field for field in model._meta.concrete_fields if not _SECRET.search(field.attname)]


@transaction.atomic
def _note_what_is_seen(actor: Member) -> None:
    log(actor, _HOW, actor.workspace)
    for run in _runs(actor).filter(calls_done__gt=0).select_related("protocol"):
        saw_verdicts(actor, run, _HOW)
    for study in owned(actor, Study):
        saw_held_out(actor, study, _HOW, reach=Reach.ANYONE)


def _runs(actor: Member) -> QuerySet[Run]:
    return Run.with_probes.filter(protocol__study__workspace=actor.workspace_id)


def _wipe_free_pages() -> None:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
