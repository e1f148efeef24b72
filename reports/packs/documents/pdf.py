"""The report for print. It uses only typst's own fonts, so every machine gives the same bytes."""

import re
import unicodedata
from importlib.resources import files

import msgspec
import typst

from reports.packs.contents import Contents
from reports.packs.documents.blocks import clipped
from reports.packs.documents.details import details
from reports.packs.documents.summary import summary

# All but what the fonts have: Latin, Greek, Cyrillic, punctuation, currencies and common signs.
UNPRINTABLE = re.compile(
    "[^\x20-\x7e\xa0-\xac\xae-\u036f\u0384-\u038a\u038c\u038e-\u03a1\u03a3-\u03ce\u0400-\u045f"
    "\u0490-\u04c4\u04cf-\u04f9\u1e00-\u1e9b\u1e9e-\u1ef9\u2010-\u2027\u2030-\u2037\u2039-\u203f"
    "\u20a0-\u20b5\u20b8-\u20ba\u20bd\u2116\u2122\u2190-\u2220\u2248\u2260\u2264\u2265]"
)
MISSING_NOTE = "[U+…] stands for a character that this document's fonts lack. See report.html."


def printable(text: str) -> str:
    composed = unicodedata.normalize("NFC", text)
    return UNPRINTABLE.sub(lambda found: f"[U+{ord(found[0]):04X}]", composed)


def write_pdf(contents: Contents) -> bytes:
    about = contents.about
    document = {
        "title": clipped(about.judge, 100),
        "subtitle": f"Evidence pack {about.uid[:8]} · {clipped(about.study, 100)}",
        "label": f"Figures: {about.label.label}",
        "blocks": msgspec.to_builtins([*summary(contents, printable), *details(contents)]),
    }
    missing = UNPRINTABLE.search(msgspec.json.encode(document).decode())
    data = {"document": _printable(document), "note": MISSING_NOTE if missing else ""}
    return typst.compile(
        files(__package__).joinpath("report.typ").read_bytes(),
        sys_inputs={"data": msgspec.json.encode(data).decode()},
        ignore_system_fonts=True,
        # This standard forbids the box of a missing character, so none can slip through.
        pdf_standards=["a-2b"],
        timestamp=int(about.issued_at.timestamp()),
    )


def _printable(value: object) -> object:
    if isinstance(value, dict):
        return {name: _printable(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_printable(inner) for inner in value]
    return printable(value) if isinstance(value, str) else value
