from argparse import Namespace

from django.conf import settings

from adjudication.custody.backups import MANIFEST, read_manifest, restore_backup
from adjudication.errors import InputError
from judgeaudit.commands.exits import Exit
from judgeaudit.home import keep_keys


def main(arguments: Namespace) -> Exit:
    manifest = read_manifest(arguments.file)
    missing = [key for key in manifest.encryption_keys if key not in settings.ENCRYPTION_KEYS]
    if missing and settings.ENCRYPTION_KEYS_GIVEN:
        raise InputError(
            "JUDGEAUDIT_ENCRYPTION_KEYS lacks a key that this backup's secrets need. Add those "
            f"under encryption_keys in {MANIFEST}, inside {arguments.file}, after a comma."
        )
    if missing:
        # First, since a spare key does no harm, and rows without their key would.
        keep_keys("encryption.key", settings.ENCRYPTION_KEYS + missing)
    paused = restore_backup(arguments.file)
    print(f"Restored {sum(manifest.rows.values()):,} rows and the keys.")
    if paused:
        print(f"Runs that were under way are paused ({paused}). Resume them on their pages.")
    return Exit.OK
