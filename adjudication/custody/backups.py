"""The whole database and the keys that open its secrets, in one file."""

import zlib
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

import msgspec
from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from adjudication.custody.archive import dump_rows, load_rows, new_archive, snapshot
from adjudication.errors import InputError
from adjudication.models import Run, RunState, User, Workspace

MANIFEST = "backup.json"
OUR_APPS = ("adjudication", "reports")
# Migrating makes the first two again, and everyone logs in anew.
_LEFT_OUT_APPS = ("auth", "contenttypes", "sessions")
_LEFT_OUT_MODELS = ("exportpiece", "heartbeat", "loginlink")
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, ValidationError)


class Manifest(msgspec.Struct):
    migrations: list[str]
    encryption_keys: list[str]
    rows: dict[str, int]


def write_backup(file: IO[bytes]) -> Manifest:
    with new_archive(file) as archive, snapshot():
        rows = {
            model._meta.label_lower: dump_rows(
                archive, model._base_manager.all(), model._meta.concrete_fields
            )
            for model in _models()
        }
        manifest = Manifest(_migrations(), settings.ENCRYPTION_KEYS, rows)
        archive.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
    return manifest


def read_manifest(path: Path) -> Manifest:
    try:
        with ZipFile(path) as archive:
            return msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except _DAMAGE as error:
        raise InputError(f"{path} is not a backup of judgeaudit, or is damaged.") from error


def restore_backup(path: Path) -> int:
    """All of it or none. Returns how many runs it paused, so that a rehearsal pays for no call."""
    manifest = read_manifest(path)
    if manifest.migrations != _migrations():
        raise InputError(
            f"{path} was made by another version. Restore it with that one, and upgrade then."
        )
    if User.objects.exists() or Workspace.objects.exists():
        raise InputError("This database is in use. A backup is restored only into an empty one.")
    try:
        with ZipFile(path) as archive, transaction.atomic():
            _fill(archive, manifest)
            return Run.with_probes.filter(state=RunState.RUNNING).update(
                state=RunState.PAUSED,
                message="It was restored from a backup.",
                lease_token="",
                leased_by="",
            )
    except (*_DAMAGE, DataError, IntegrityError) as error:
        raise InputError(f"{path} cannot be restored, and nothing was changed: {error}") from error


def _fill(archive: ZipFile, manifest: Manifest) -> None:
    for model in _models():
        label = model._meta.label_lower
        if load_rows(archive, model) != manifest.rows[label]:
            raise ValueError(f"{label} does not have the {manifest.rows[label]:,} rows it had")
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), _models()):
            cursor.execute(statement)
        # Without statistics, the checks of foreign keys at commit may scan whole tables.
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")


def _models() -> list[type[Model]]:
    return [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label not in _LEFT_OUT_APPS
        and model._meta.model_name not in _LEFT_OUT_MODELS
    ]


def _migrations() -> list[str]:
    applied = MigrationRecorder(connection).applied_migrations()
    return sorted(f"{app}.{name}" for app, name in applied if app in OUR_APPS)
