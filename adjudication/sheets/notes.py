"""What a report has to say about verdicts that came in files."""

from collections.abc import Iterator

from adjudication.models import Resubmission, Run, RunFile
from adjudication.sheets.issuing import files_behind, wave_sizes
from adjudication.tables.vendor_workbook import COVER


def file_notes(run: Run) -> list[str]:
    """Nothing for a run whose calls we made. For a complete run, the notes never change."""
    if run.judge_version.config.callable:
        return []
    files = files_behind(run).defer("data", "rows_json")
    notes = list(_of_sheets(run)) if run.judge_version.config.kind == "sheet" else []
    return notes + [note for file in files for note in _of_file(file)]


def cover_of(file: RunFile) -> list[tuple[str, str]]:
    return [(label, file.cover[key]) for key, label in COVER.items() if key in file.cover]


def _of_sheets(run: Run) -> Iterator[str]:
    resubmission = Resubmission.objects.filter(run=run).first()
    waves = len(wave_sizes(resubmission.of if resubmission else run))
    spread = f"Even in {waves} waves," if waves > 1 else "With all rows at hand,"
    yield (
        "The vendor reported these verdicts, and nobody here saw the calls. "
        f"{spread} the vendor could recognise repeats and make its answers agree."
    )
    if resubmission:
        yield f"This is a resubmission. The first answers, in {resubmission.of}, are the result."


def _of_file(file: RunFile) -> Iterator[str]:
    stated = "; ".join(f"{label.lower()}: {said}" for label, said in cover_of(file))
    cover = f" Its cover sheet says: {stated}." if stated else ""
    yield " ".join([f"Read from {file.name} (SHA-256 {file.digest}).{cover}", *file.warnings])
