from typing import TypeVar

import msgspec

from adjudication.errors import InputError

T = TypeVar("T")


def convert(data: object, kind: type[T], where: str, *, strict: bool = True) -> T:
    """Checks what a person wrote against a typed record, and names the setting that is wrong.

    Without `strict`, "5" will do for 5, as it must in a query string.
    """
    try:
        return msgspec.convert(data, kind, strict=strict)
    except msgspec.ValidationError as error:
        raise InputError(f"{where}: {cause_of(error)}.") from error


def cause_of(error: Exception) -> str:
    """In msgspec's words, less the `$.` with which it begins a setting's name."""
    return str(error).replace("`$.", "`")
