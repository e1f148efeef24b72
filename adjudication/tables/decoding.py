"""Turns a file's bytes into text that a database can store."""

from typing import NamedTuple

import chardet

from adjudication.errors import InputError

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")
CODE_PAGES = {
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "cp949": "Korean",
}
# A few stray accents are as likely Western as anything, so another reading needs more evidence.
MINIMUM_CONFIDENCE = 0.12


class Decoded(NamedTuple):
    text: str
    code_page: str  # blank for Unicode


def decode(data: bytes, name: str) -> str:
    return decoded(data, name).text


def decoded(data: bytes, name: str, encoding: str = "") -> Decoded:
    encoding = encoding or detected(data)
    try:
        text = data.decode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(
            f"{name}: this is not text in {encoding}, and no other encoding is certain. "
            "Save it as CSV UTF-8, or name its encoding."
        ) from error
    # PostgreSQL's text cannot hold NUL.
    return Decoded(text.replace("\0", "\ufffd"), "" if encoding in UNICODE else encoding)


def detected(data: bytes) -> str:
    found = chardet.detect(
        data,
        include_encodings=[*UNICODE, *CODE_PAGES],
        no_match_encoding="utf-8",
        compat_names=False,
        max_bytes=len(data) + 1,
    )
    encoding = found["encoding"] or "utf-8"
    is_sure = encoding in UNICODE or found["confidence"] >= MINIMUM_CONFIDENCE
    # Code pages overlap: Größe is as much Central European as Western.
    if is_sure or data.decode(encoding, "replace") == data.decode("cp1252", "replace"):
        return encoding
    return "utf-8"
