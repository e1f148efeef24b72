"""Reading and writing the files that a command names."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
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
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """`path` appears complete or not at all."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    finally:
        partial.unlink(missing_ok=True)


def refuse_overwriting(output: Path | None, *inputs: Path) -> None:
    if output and output.resolve() in [path.resolve() for path in inputs]:
        raise InputError(f"{output}: this is one of the input files. Write to another name.")
