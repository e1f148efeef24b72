"""Turns a file's bytes into text that a database can store."""

import codecs
import io
import re
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from adjudication.errors import InputError
from adjudication.tables.problems import quoted

WESTERN = "cp1252"
CODE_PAGES = {
    WESTERN: "Western (Windows)",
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
WIDE_MARKS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}
SAMPLE_LINES = 2000
# Any reading but a plain Western one must rest on this many bytes, and lead the next by this much.
ENOUGH_BYTES, CLEAR_LEAD = 10, 1.15
# What other code pages look like when read as Western: itÕs, op³acona, ÒSoÓ.
GARBLED = re.compile(r"[a-z][À-ÖØ-ÞŠŽŒ]|[a-z][¡-¬¯°±³¸¹¼-¿][a-z]|(?<!\w)[ÐÑÒÓ](?![a-z]{2})")
SAY_WHICH = "Save it as CSV UTF-8, or name its encoding."


class Decoded(NamedTuple):
    text: str
    code_page: str  # blank for Unicode


def decode(data: bytes, name: str) -> str:
    return decoded(data, name).text


def decoded(data: bytes, name: str, encoding: str = "") -> Decoded:
    """`encoding` is only for a file that is not Unicode, and is otherwise guessed."""
    wide = next((wide for wide, marks in WIDE_MARKS.items() if data.startswith(marks)), "")
    try:
        text, page = data.decode(wide or "utf-8-sig"), ""
    except UnicodeDecodeError as error:
        page = wide or encoding or guess_code_page(data, name, error.start)
        text = in_code_page(data, name, page)
    # PostgreSQL's text cannot hold NUL.
    return Decoded(text.replace("\0", "\ufffd"), page)


def in_code_page(data: bytes, name: str, page: str) -> str:
    try:
        # Encoded once more, since some codecs let half a surrogate pair through.
        return data.decode(page).encode().decode()
    except LookupError as error:
        raise InputError(f"{name}: there is no encoding {quoted(page)}. Try cp1252.") from error
    except ValueError as error:
        raise InputError(f"{name}: this is not {quoted(page)} text. {SAY_WHICH}") from error


def guess_code_page(data: bytes, name: str, first_fault: int) -> str:
    lines = (line for line in io.BytesIO(data) if not line.isascii())
    sample = b"".join(islice(lines, SAMPLE_LINES))
    line = data.count(b"\n", 0, first_fault) + 1
    if is_mostly_utf8(sample):
        raise InputError(f"{name}, line {line}: this is not UTF-8, as the rest is. {SAY_WHICH}")
    readings = ranked_readings(sample)
    if not readings:
        raise InputError(f"{name}: this is not text in a known encoding. {SAY_WHICH}")
    (text, page, confidence), *others = readings
    if text == sample.decode(WESTERN, "replace") and not GARBLED.search(text):
        return WESTERN
    is_slight = beyond_ascii(sample.decode("latin-1")) < ENOUGH_BYTES
    for rival, its_page, its_confidence in others[:1]:
        if is_slight or confidence < CLEAR_LEAD * its_confidence:
            words = zip(text.split(" "), rival.split(" "), strict=False)
            one, other = next((pair for pair in words if pair[0] != pair[1]), (text, rival))
            raise InputError(
                f"{name}, from line {line}: this is not UTF-8, and could say {quoted(one)} "
                f"({page}) or {quoted(other)} ({its_page}). {SAY_WHICH}"
            )
    return page


def is_mostly_utf8(sample: bytes) -> bool:
    """Read in a code page, every sound character of a cut or joined file would be garbled."""
    text = sample.decode(errors="replace")
    return beyond_ascii(text) > 3 * text.count("\ufffd")


def beyond_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


def ranked_readings(sample: bytes) -> list[tuple[str, str, float]]:
    """Each different text that the bytes could be, with its code page and how likely it is."""
    # Imported here so that a Unicode file does not wait for the models of languages.
    import chardet

    readings: dict[str, tuple[str, str, float]] = {}
    for guess in chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=CODE_PAGES, compat_names=False
    ):
        if page := guess["encoding"]:
            with suppress(UnicodeDecodeError):
                text = sample.decode(page)
                readings.setdefault(text, (text, page, guess["confidence"]))
    return list(readings.values())
