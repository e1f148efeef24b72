"""A vendor who fills in our workbook."""

import io

from python_calamine import CalamineWorkbook

from adjudication.tables.writer import Sheet, write_workbook

COVER = [
    ["System and version", "Checker 2.1"],
    ["Settings", "Strict"],
    ["Date", "2027-01-04"],
    ["Signatory", "V. Endor"],
]


def sheets_of(data):
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


def rows_of(data):
    header, *rows = sheets_of(data)["Cases"]
    return [dict(zip(header, row, strict=True)) for row in rows]


def by_the_evidence(rows):
    return [row | {"verdict": "fail" if "DEFECT" in row["work"] else "pass"} for row in rows]


def sent_back(rows, *, cover=COVER, headers=None):
    file = io.BytesIO()
    names = [(headers or {}).get(name, name) for name in rows[0]]
    answers = Sheet("Our results", names, [list(row.values()) for row in rows])
    write_workbook(file, [Sheet("Signed", ["Cover sheet", "To fill in"], cover), answers])
    return file.getvalue()
