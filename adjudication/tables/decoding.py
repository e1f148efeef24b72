"""Turns a file's bytes into text that a database can store."""

import math

from charset_normalizer import CharsetMatch, from_bytes

from adjudication.errors import InputError

UNICODE = ["utf_8", "utf_16", "utf_32"]
WESTERN = "cp1252"
CODE_PAGES = [WESTERN, "cp1251", "cp932", "gb18030", "cp949"]
GARBLED = 0.3


def decode(data: bytes, name: str) -> str:
    matches = from_bytes(
        data, cp_isolation=UNICODE + CODE_PAGES, preemptive_behaviour=False, threshold=math.inf
    )
    # Valid UTF-8 is UTF-8, however garbled a case looks on purpose.
    plausible = [match for match in matches if match.encoding in UNICODE or match.chaos < GARBLED]
    if not plausible:
        raise InputError(f"{name}: this is not text in a known encoding. Save it as CSV UTF-8.")
    # PostgreSQL's text cannot hold NUL.
    return str(max(plausible, key=preference)).replace("\0", "\ufffd")


def preference(match: CharsetMatch) -> tuple[bool, bool]:
    """A few Western accents look just as sound when read as Chinese."""
    return match.encoding in UNICODE, WESTERN in match.could_be_from_charset
