"""Goes through a workbook's XML before the library opens it.

A few kilobytes can describe gigabytes of cells, and the library gives an error value as a blank.
"""

import io
import zipfile
import zlib
from functools import lru_cache
from pathlib import PurePosixPath
from string import digits
from xml.etree import ElementTree
from xml.parsers import expat

from adjudication.errors import InputError
from adjudication.tables.limits import MAX_UNPACKED_BYTES, MAX_WORKBOOK_CELLS

LONGEST_COLUMN_NAME = 4
LONGEST_ERROR = 20
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    ElementTree.ParseError,
    EOFError,
    RuntimeError,
    ValueError,
)
NO_RESULT = "a formula with no saved result"

ErrorCells = dict[tuple[int, int], str]  # by row and column, from 1


def inspect_workbook(data: bytes, name: str) -> dict[str, ErrorCells]:
    """Refuses a workbook that is too large. Returns the error values of each sheet, by its name."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_unpacked(sum(part.file_size for part in archive.infolist()), name)
            if "xl/workbook.xml" not in archive.namelist():
                raise InputError(f"{name}: this is not an XLSX workbook. Save it as XLSX or CSV.")
            errors = measure(archive, name)
            names = sheet_names(archive) if errors else {}
            return {names[part]: cells for part, cells in errors.items() if part in names}
    except (*DAMAGE, LookupError) as error:
        raise InputError(f"{name}: the workbook is damaged or incomplete.") from error


def check_unpacked(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        megabytes = MAX_UNPACKED_BYTES // 10**6
        raise InputError(f"{name}: the workbook unpacks to more than {megabytes} MB.")


def measure(archive: zipfile.ZipFile, name: str) -> dict[str, ErrorCells]:
    gauge, errors = Gauge(name), {}
    parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
    # Cells refer to the shared strings, so those come first.
    for part in sorted(parts, key=lambda part: "sharedstrings" not in part.filename.lower()):
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = gauge.start
        parser.CharacterDataHandler = gauge.text
        with archive.open(part) as xml:
            parser.ParseFile(xml)
        if cells := gauge.next_part():
            errors[PurePosixPath(part.filename).name] = cells
    return errors


def sheet_names(archive: zipfile.ZipFile) -> dict[str, str]:
    """By the name of the file that holds the sheet."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    files = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {
        files[link]: sheet.attrib["name"]
        for sheet in sheets
        for attribute, link in sheet.items()
        if attribute.endswith("}id")
    }


class Gauge:
    """Each sheet is held as a rectangle up to its last value, with shared strings copied out."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.string_lengths: list[int] = []
        self.characters = self.earlier_cells = 0
        self.row = self.column = self.height = self.width = 0
        self.tag = self.cell_type = ""
        self.in_sheet = False
        self.errors: ErrorCells = {}

    def start(self, qualified_tag: str, attributes: dict[str, str]) -> None:
        self.tag = qualified_tag.rpartition(":")[2]
        match self.tag:
            case "c" if self.in_sheet:
                self.enter_cell(attributes)
            case "v" | "is" if self.row > self.height or self.column > self.width:
                self.grow()
            case "f" if self.in_sheet and self.cell_type in ("", "n"):
                self.errors[self.row, self.column] = NO_RESULT
            case "row" if self.in_sheet:
                self.row, self.column = int(attributes.get("r", self.row + 1)), 0
            case "si":
                self.string_lengths.append(0)
            case "sheetData":
                self.in_sheet = True

    def next_part(self) -> ErrorCells:
        """Returns those of the part that has ended."""
        errors, self.errors = self.errors, {}
        self.earlier_cells += self.height * self.width
        self.row = self.column = self.height = self.width = 0
        self.in_sheet, self.cell_type = False, ""
        return errors

    def enter_cell(self, attributes: dict[str, str]) -> None:
        self.cell_type = attributes.get("t", "")
        if reference := attributes.get("r"):
            letters = reference.rstrip(digits)
            self.row, self.column = int(reference[len(letters) :]), column_number(letters)
        else:
            self.column += 1

    def grow(self) -> None:
        self.height, self.width = max(self.height, self.row), max(self.width, self.column)
        if self.earlier_cells + self.height * self.width > MAX_WORKBOOK_CELLS:
            raise InputError(
                f"{self.name}: the workbook spans more than {MAX_WORKBOOK_CELLS:,} cells. "
                "Delete stray cells far from the table, or save it as CSV."
            )

    def text(self, text: str) -> None:
        if self.tag == "t" and self.string_lengths and not self.in_sheet:
            self.string_lengths[-1] += len(text)
        elif self.tag == "v" and self.cell_type == "s" and text.strip():
            self.characters += self.string_lengths[int(text)]
            check_unpacked(self.characters, self.name)
        elif self.tag == "v" and self.cell_type == "e" and text.strip():
            self.errors[self.row, self.column] = text.strip()[:LONGEST_ERROR]
        elif self.tag == "v" and self.errors and text.strip():
            self.errors.pop((self.row, self.column), None)


@lru_cache(maxsize=1024)
def column_number(letters: str) -> int:
    number = 0
    for letter in letters[:LONGEST_COLUMN_NAME].upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number
