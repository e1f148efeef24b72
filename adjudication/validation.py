from typing import TypeVar

import msgspec

from adjudication.errors import InputError

T = TypeVar("T")


def convert(data: object, kind: type[T], where: str) -> T:
    """Checks what a person wrote against a typed record, and names the setting that is wrong."""
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{where}: {str(error).replace('`$.', '`')}.") from error
