"""Text that a database column can hold."""

import re

from adjudication.errors import InputError

# PostgreSQL refuses NUL, and UTF-8 has no form for half of a surrogate pair.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """For a judge's text. Its raw reply keeps the exact bytes."""
    return UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def refuse_nul(json: bytes) -> None:
    """For what a person wrote, which must not be altered."""
    if rb"\u0000" in json.replace(rb"\\", b""):
        raise InputError("A text cannot hold a NUL character.")
