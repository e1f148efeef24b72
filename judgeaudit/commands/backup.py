from argparse import Namespace
from pathlib import Path

from django.db import connection

from adjudication.custody.backups import write_backup
from adjudication.errors import InputError
from adjudication.models import User
from judgeaudit.commands.exits import Exit
from judgeaudit.commands.files import whole_file


def main(arguments: Namespace) -> Exit:
    target: Path = arguments.file
    if target.exists():
        raise InputError(f"{target} exists already. Choose a new name.")
    if not User.objects.exists():
        # A scheduled backup with the wrong environment would otherwise seem to succeed.
        raise InputError(
            f"The database {connection.settings_dict['NAME']} is empty, so nothing was backed up. "
            "Are JUDGEAUDIT_HOME and DATABASE_URL what the server has?"
        )
    with whole_file(target, 0o600) as file:
        manifest = write_backup(file)
    print(f"{target} holds {sum(manifest.rows.values()):,} rows and the keys. Keep it secret.")
    return Exit.OK
