from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from adjudication.errors import InputError
from judgeaudit.commands.exits import Exit
from judgeaudit.commands.files import read_file, whole_file
from judgeaudit.commands.printing import plain, print_json
from reports import wording
from reports.packs.archive import PACK_LIMIT
from reports.packs.documents import DOCUMENTS, advice
from reports.packs.documents.blocks import moment
from reports.packs.signing import MAX_KEY_BYTES, read_public_key
from reports.packs.verifying import Verification, verify_pack


def main(arguments: Namespace) -> Exit:
    zipped = read_file(arguments.pack, PACK_LIMIT.zipped)
    key = read_file(arguments.key, MAX_KEY_BYTES).decode(errors="replace")
    try:
        found = verify_pack(zipped, read_public_key(key))
    except InputError as error:
        raise InputError(f"{arguments.pack}: NOT VERIFIED.", *map(plain, error.problems)) from error
    if arguments.documents:
        _write_documents(found, arguments.documents)
    if arguments.json:
        said = {"checked": found.checked, "unchecked": found.unchecked}
        print_json({"pack": found.contents.about, **said, "report": found.contents.report})
    else:
        _print(found)
    return Exit.INCONCLUSIVE if found.foreign_documents else Exit.OK


def _write_documents(found: Verification, folder: Path) -> None:
    with suppress(OSError):  # writing the first file will name the cause
        folder.mkdir(exist_ok=True)
    for name, write in DOCUMENTS.items():
        with whole_file(folder / name) as file:
            file.write(write(found.contents))


def _print(found: Verification) -> None:
    about, report = found.contents.about, found.contents.report
    lines = [
        f"VERIFIED{' IN PART' * bool(found.foreign_documents)}. Pack {about.uid[:8]} is as it was "
        "signed, and its figures follow from its records.",
        f"Judge: {about.judge}. Issued {moment(about.issued_at)} by {advice.issued_by(about)}.",
        "",
        f"{report.verdict.label}. {wording.headline(report)}",
        wording.errors_sentence(report),
        wording.scope_sentence(report),
        "",
        "Checked:",
        *(f"  {sentence}" for sentence in found.checked),
        "Could not be checked:",
        *(f"  {sentence}" for sentence in found.unchecked),
    ]
    if found.foreign_documents:
        lines += ["", "--documents FOLDER writes fresh copies from the records."]
    else:
        lines += ["", "To read it, unzip it and open data/report.pdf, or data/report.html."]
    print(*map(plain, lines), sep="\n")
