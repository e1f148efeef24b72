"""Turns a pack's records into the signed zip."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from adjudication.canonical import readable_json
from adjudication.errors import InputError
from adjudication.progress import Progress, no_progress
from reports.packs.archive import MB, PACK_LIMIT, zip_files
from reports.packs.bag import signed_bag
from reports.packs.contents import Contents
from reports.packs.documents import DOCUMENTS, writer
from reports.packs.payload import ABOUT, REPORT, read_records
from reports.packs.records import About
from reports.packs.signing import fingerprint, public_key_of
from reports.packs.verifying import check_records


class Sealed(NamedTuple):
    contents: Contents
    zipped: bytes
    unchecked: list[str]


def seal(records: Mapping[str, bytes], secret_key: str, progress: Progress = no_progress) -> Sealed:
    """Takes what `write_records` gave, and signs nothing that a verifier would refuse."""
    about = replace(
        msgspec.json.decode(records[ABOUT], type=About),
        issued_at=datetime.now(UTC).replace(microsecond=0),
        key_fingerprint=fingerprint(public_key_of(secret_key)),
        written_by=writer(),
    )
    files = {**records, ABOUT: readable_json(about)}
    _check_size(sum(map(len, files.values())), PACK_LIMIT.unpacked)
    as_read = read_records(files)
    try:
        unchecked = check_records(as_read, files[REPORT]).unchecked()
    except InputError as error:
        raise InputError("No pack was signed, as it would not verify.", *error.problems) from error
    for done, (name, write) in enumerate(DOCUMENTS.items(), 1):
        progress(done, len(DOCUMENTS) + 1)
        files[name] = write(as_read)
    bag = signed_bag(files, secret_key)
    _check_size(sum(map(len, bag.values())), PACK_LIMIT.unpacked)
    zipped = zip_files(bag)
    _check_size(len(zipped), PACK_LIMIT.zipped)
    return Sealed(as_read, zipped, unchecked)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"This pack would take {size // MB:,} MB. The limit is {limit // MB:,}.")
