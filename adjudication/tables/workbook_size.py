"""Measures a workbook before it is opened: a few kilobytes can describe gigabytes of cells."""

import io
import re
import zipfile
import zlib

from adjudication.errors import InputError
from adjudication.tables.limits import MAX_UNPACKED_BYTES, check_shape

# A cell that only has a style closes itself, and takes no memory.
CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)?r\s*=\s*["']([A-Za-z]+)(\d+)["'][^<>]*+(?<!/)>""")
LONGEST_REFERENCE = 10


def check_workbook_size(data: bytes, name: str) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
            if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
                megabytes = MAX_UNPACKED_BYTES // 10**6
                raise InputError(f"{name}: the workbook unpacks to more than {megabytes} MB.")
            if not any(part.filename.endswith("workbook.xml") for part in parts):
                raise InputError(f"{name}: this is not an XLSX workbook. Save it as XLSX or CSV.")
            extents = [extent(archive.read(part)) for part in parts]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"{name}: the workbook is damaged or incomplete.") from error
    for rows, columns in extents:
        check_shape(name, rows=rows, columns=columns)


def extent(xml: bytes) -> tuple[int, int]:
    """The last row and column in use. A sheet is held in memory as that whole rectangle."""
    rows, letters = set(), set()
    for cell in CELL.finditer(xml):
        letters.add(cell[1])
        rows.add(cell[2])
    return max(map(int, rows), default=0), max(map(column_number, letters), default=0)


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper()[:LONGEST_REFERENCE]:
        number = number * 26 + letter - ord("A") + 1
    return number
