"""Keeps a spreadsheet from running the text of a CSV file as a formula, reversibly."""

import codecs
import re

# Text that only looks escaped is escaped again, or reading it back would drop its apostrophe.
FORMULA_START = re.compile(r"'* *[=+\-@\t\r\n＝＋－＠]")

# Our files quote their first header and not the second. Other programs quote all headers, or
# only those that need it, so a leading apostrophe in their files is left alone.
OWN_HEADER = re.compile(re.escape(codecs.BOM_UTF8) + rb'"[^",\r\n]+"(,[^"]|\r\n)')


def escape(text: str) -> str:
    return f"'{text}" if FORMULA_START.match(text) else text


def unescape(text: str) -> str:
    return text.removeprefix("'") if FORMULA_START.match(text) else text


def is_own_export(data: bytes) -> bool:
    return OWN_HEADER.match(data) is not None
