"""What people read of a pack. Each follows from the records, so a verifier writes it again."""

import hashlib
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from adjudication import plurals
from adjudication.cues import descriptions, diff, matching
from adjudication.tables import writer as spreadsheets
from reports import wording
from reports.charts import cues as chart
from reports.follow_ups import wording as follow_up_wording
from reports.monitoring import wording as monitoring_wording
from reports.packs.contents import Contents
from reports.packs.documents.page import write_page
from reports.packs.documents.pdf import write_pdf
from reports.packs.documents.workbook import write_workbook

PDF, PAGE, WORKBOOK = "report.pdf", "report.html", "workbook.xlsx"
DOCUMENTS: dict[str, Callable[[Contents], bytes]] = {
    PDF: write_pdf,
    PAGE: write_page,
    WORKBOOK: write_workbook,
}


@cache
def writer() -> str:
    """Names the code that writes the documents. Under one name, they are always the same bytes."""
    folders = (Path(__file__).parent, Path(wording.__file__).parent)
    sources = sorted(path for folder in folders for path in folder.iterdir() if path.is_file())
    modules = (
        monitoring_wording,
        follow_up_wording,
        descriptions,
        plurals,
        chart,
        diff,
        matching,
        spreadsheets,
    )
    sources += [Path(str(module.__file__)) for module in modules]
    code = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
    libraries = ", ".join(f"{name} {version(name)}" for name in ("typst", "xlsxwriter"))
    return f"judgeaudit {version('judgeaudit')} ({code}), {libraries}"
