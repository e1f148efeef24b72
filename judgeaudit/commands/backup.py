import os
import tempfile
from argparse import Namespace
from pathlib import Path

from adjudication.custody.backups import write_backup
from adjudication.errors import InputError
from judgeaudit.commands.exits import Exit


def main(arguments: Namespace) -> Exit:
    target: Path = arguments.file
    if target.exists():
        raise InputError(f"{target} exists already. Choose a new name.")
    try:
        # It takes its name only once it is whole.
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, "backup.zip")
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                manifest = write_backup(file)
                file.flush()
                os.fsync(file)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror}.") from error
    print(f"{target} holds {sum(manifest.rows.values()):,} rows and the keys. Keep it secret.")
    return Exit.OK
