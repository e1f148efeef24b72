"""Checks a pack against a key that came separately. It needs no database."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import msgspec

from adjudication.errors import InputError
from reports.packs.archive import PACK_LIMIT, Archive, SizeLimit
from reports.packs.bag import checked_payload
from reports.packs.checks.chain import Chain
from reports.packs.checks.follow_ups import follow_up_breaks, recount_follow_ups
from reports.packs.checks.recount import false_figures, recount
from reports.packs.checks.shape import misfits
from reports.packs.contents import Contents
from reports.packs.documents import DOCUMENTS, writer
from reports.packs.payload import RECORD_FILES, REPORT, read_records
from reports.packs.signing import fingerprint
from reports.wording import listed

MAX_PROBLEMS = 10


@dataclass(frozen=True)
class Verification:
    contents: Contents
    checked: list[str]
    unchecked: list[str]
    foreign_documents: list[str]  # written by another version, and not what this one writes


def verify_pack(zipped: bytes, public_key: str, limit: SizeLimit = PACK_LIMIT) -> Verification:
    """Raises an InputError that says what is wrong, unless all that can be checked holds."""
    files = checked_payload(Archive(zipped, limit), public_key)
    contents = read_records(files)
    expected = {*RECORD_FILES, *DOCUMENTS}
    _refuse(f"data/{name!r:.100} is no part of a pack." for name in sorted(set(files) - expected))
    _refuse(f"data/{name} is missing." for name in sorted(expected - set(files)))
    if contents.about.key_fingerprint != fingerprint(public_key):
        raise InputError("The pack names another key than the one that signed it.")
    # The records are in `contents` now, and a large pack has no room for them twice.
    files = {name: files[name] for name in (REPORT, *DOCUMENTS)}
    chain = check_records(contents, files[REPORT])

    # From the stated report, which is now known to be true: a recount may differ in a last digit.
    differing = [name for name, write in DOCUMENTS.items() if write(contents) != files[name]]
    if contents.about.written_by == writer():
        _refuse(f"data/{name} does not say what the records give." for name in differing)
    checked = [
        f"It was signed with the key {fingerprint(public_key)}.",
        f"All {len(expected)} files have their hashes, and none is unlisted.",
        *chain.checked(),
        f"Every figure was recounted from {len(contents.calls):,} calls.",
    ]
    if same := [name for name in DOCUMENTS if name not in differing]:
        checked.append(f"Written again from the records, byte for byte the same: {listed(same)}.")
    unchecked = chain.unchecked()
    if differing:
        unchecked.insert(
            0,
            f"Do not rely on {listed(differing)} in this pack: another version of judgeaudit is "
            "named as the writer, and this one writes something else. Use fresh copies.",
        )
    return Verification(contents, checked, unchecked, differing)


def check_records(contents: Contents, report_json: bytes) -> Chain:
    _refuse(misfits(contents))
    chain = Chain(contents)
    _refuse(chain.breaks())
    _refuse(false_figures(report_json, recount(contents)))
    _refuse(follow_up_breaks(contents))
    stated = msgspec.json.encode(contents.follow_ups.stated)
    _refuse(false_figures(stated, recount_follow_ups(contents), "follow_ups"))
    return chain


def _refuse(problems: Iterable[str]) -> None:
    if found := list(islice(problems, MAX_PROBLEMS)):
        raise InputError(*(problem[:500] for problem in found))
