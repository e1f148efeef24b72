"""Zips a pack, and opens a stranger's zip without trusting anything that it says of itself."""

import re
import stat
import struct
import zlib
from collections import Counter
from collections.abc import Mapping
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from adjudication.errors import InputError

MB = 1_000_000
MAX_FILES = 100
MAX_RATIO = 200
ALWAYS_UNPACKED = 20 * MB  # up to here, a zip may be as dense as it likes

_SAFE_PART = re.compile(r"(?!\.\.?$)[^\x00-\x1f\\:]{1,200}")
_DAMAGE = (BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError, RuntimeError)
_HEADER = struct.Struct("<26xHH")  # a local header ends with the lengths of its name and extra
_LONGEST_DESCRIPTOR = 24


class SizeLimit(NamedTuple):
    zipped: int
    unpacked: int


PACK_LIMIT = SizeLimit(zipped=200 * MB, unpacked=1000 * MB)


def zip_files(files: Mapping[str, bytes], *, compress: bool = True) -> bytes:
    """Nothing of the machine or the moment goes in."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.create_system, entry.external_attr = 3, (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, content, ZIP_DEFLATED if compress else ZIP_STORED)
    zipped = buffer.getvalue()
    if compress and _too_dense(sum(map(len, files.values())), len(zipped)):
        return zip_files(files, compress=False)
    return zipped


class Archive:
    """The files of a zip by name, less the one folder that may hold them all."""

    def __init__(self, zipped: bytes, limit: SizeLimit = PACK_LIMIT) -> None:
        if len(zipped) > limit.zipped:
            raise InputError(f"The file is larger than {limit.zipped // MB:,} MB.")
        try:
            _check_count(zipped)
            self._zip = ZipFile(BytesIO(zipped))
            entries = self._zip.infolist()
            _check_entries(entries, len(zipped), limit)
            _check_nothing_is_hidden(zipped, entries, self._zip.start_dir)
        except _DAMAGE as error:
            raise InputError("The file is not a zip, or it is damaged.") from error
        files = [entry for entry in entries if not entry.is_dir()]
        tops = {entry.filename.partition("/")[0] + "/" for entry in files}
        folder = tops.pop() if len(tops) == 1 and "data/" not in tops else ""
        self._entries = {entry.filename.removeprefix(folder): entry for entry in files}
        self.names = set(self._entries)

    def read(self, name: str, most: int | None = None) -> bytes:
        entry = self._entries.get(name)
        if entry is None:
            raise InputError(f"{name} is missing.")
        if most is not None and entry.file_size > most:
            raise InputError(f"{name} is larger than {most:,} bytes.")
        try:
            with self._zip.open(entry) as file:
                # Asked for everything, zipfile would inflate it all before it looked at the size.
                return file.read(entry.file_size + 1)
        except _DAMAGE as error:
            raise InputError(f"{name} is damaged.") from error


def _too_dense(unpacked: int, zipped: int) -> bool:
    return unpacked > max(ALWAYS_UNPACKED, MAX_RATIO * zipped)


def _check_count(zipped: bytes) -> None:
    """Before zipfile makes an object of each. Chance alone gives a few of these marks."""
    if zipped.count(b"PK\x01\x02") > 2 * MAX_FILES:
        raise InputError(f"The zip holds more than {MAX_FILES} files.")


def _check_entries(entries: list[ZipInfo], zipped: int, limit: SizeLimit) -> None:
    if len(entries) > MAX_FILES:
        raise InputError(f"The zip holds more than {MAX_FILES} files.")
    uses = Counter(entry.filename.casefold() for entry in entries)
    for entry in entries:
        name = entry.orig_filename
        if not all(map(_SAFE_PART.fullmatch, name.removesuffix("/").split("/"))):
            raise InputError(f"The zip holds the unsafe name {name[:100]!r}.")
        if uses[entry.filename.casefold()] > 1:
            raise InputError(f"The zip holds {name!r} twice.")
        if stat.S_IFMT(entry.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
            raise InputError(f"{name!r} is a link or a device, not a file.")
        if entry.flag_bits & 1 or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InputError(f"{name!r} is encrypted, or compressed in an unusual way.")
    unpacked = sum(entry.file_size for entry in entries)
    if unpacked > limit.unpacked:
        raise InputError(f"The zip would unpack to more than {limit.unpacked // MB:,} MB.")
    if _too_dense(unpacked, zipped):
        raise InputError(f"The zip would unpack to more than {MAX_RATIO} times its size.")


def _check_nothing_is_hidden(zipped: bytes, entries: list[ZipInfo], directory: int) -> None:
    """A program that reads from the front would find files that the directory does not list."""
    end, gaps = 0, []
    for entry in sorted(entries, key=lambda entry: entry.header_offset):
        gaps.append(entry.header_offset - end)
        lengths = _HEADER.unpack_from(zipped, entry.header_offset)
        end = entry.header_offset + _HEADER.size + sum(lengths) + entry.compress_size
    if not all(0 <= gap <= _LONGEST_DESCRIPTOR for gap in [*gaps, directory - end]):
        raise InputError("The zip holds data outside its files, or files that overlap.")
