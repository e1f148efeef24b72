"""Reading and writing the files that a command names."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from adjudication.errors import InputError
from adjudication.tables.limits import MAX_BYTES


def read_file(path: Path, most: int = MAX_BYTES) -> bytes:
    """Stops just past the size limit, which is enough for the reader to refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error


@contextmanager
def whole_file(path: Path, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """`path` appears complete or not at all. If it is a link, the link stays."""
    target = path.resolve()
    try:
        with TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.touch(mode)
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error


def key_beside(pack: Path) -> Path:
    return pack.with_name(f"{pack.name}.pub")


def refuse_overwriting(arguments: Namespace, *inputs: Path) -> None:
    """No file that `audit` or `run` writes may be one that it reads, or writes already."""
    taken = {path.resolve() for path in inputs}
    pack = [arguments.pack, key_beside(arguments.pack)] if arguments.pack else []
    for output in filter(None, [arguments.calls_out, *pack]):
        if output.resolve() in taken:
            raise InputError(f"{output}: this command already uses that file. Choose another name.")
        taken.add(output.resolve())
