"""Turns a file's bytes into text that a database can store."""

import math

from charset_normalizer import from_bytes

from adjudication.errors import InputError

# Best first. Text that is valid UTF-8 is UTF-8, however garbled a case looks on purpose.
ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]


def decode(data: bytes, name: str) -> str:
    matches = from_bytes(
        data, cp_isolation=ENCODINGS, preemptive_behaviour=False, threshold=math.inf
    )
    if not matches:
        raise InputError(f"{name}: this is not text in a known encoding. Save it as CSV UTF-8.")
    text = str(min(matches, key=lambda match: ENCODINGS.index(match.encoding)))
    # PostgreSQL's text cannot hold NUL.
    return text.replace("\0", "\ufffd")
