import stat
import struct
import tracemalloc
from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile, ZipInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adjudication.errors import InputError
from reports.packs.archive import MB, Archive, SizeLimit, zip_files
from reports.packs.bag import checked_payload
from tests.packs import PUBLIC_KEY, payload_of


def zip_of(*entries, method=ZIP_DEFLATED):
    buffer = BytesIO()
    with ZipFile(buffer, "w", method) as archive:
        for name, content in entries:
            archive.writestr(name, content)
    return buffer.getvalue()


def link():
    entry = ZipInfo("data/calls.jsonl")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zip_of((entry, "elsewhere"))


def patched(zipped, offset, value):
    """Changes a field of the last entry in the directory."""
    at = zipped.rindex(b"PK\x01\x02") + offset
    return zipped[:at] + value + zipped[at + len(value) :]


PLAIN = zip_of(("a", "a"), ("b", "b"))
HOSTILE = {
    "not a zip": [lambda: b"", lambda: b"%PDF-1.7", lambda: PLAIN[:-30]],
    "unsafe name": [
        lambda name=name: zip_of((name, "x"))
        for name in ("../x", "/x", "data/../../x", "C:x", "data\\x", "a\nb", "a//b")
    ],
    "twice": [lambda: zip_of(("data/a", "1"), ("data/A", "2"))],
    "link": [link],
    "more than 100 files": [
        lambda n=n: zip_of(*((str(i), "") for i in range(n))) for n in (101, 999)
    ],
    "times its size": [lambda: zip_of(("a", bytes(30 * MB)))],
    "more than 1,000 MB": [lambda: patched(PLAIN, 24, struct.pack("<I", 2**31))],
    "encrypted, or compressed": [
        lambda: zip_of(("a", "a"), method=ZIP_BZIP2),
        lambda: patched(PLAIN, 8, b"\1\0"),
    ],
    "outside its files": [lambda: PLAIN + PLAIN, lambda: patched(PLAIN, 42, bytes(4))],
}


@pytest.mark.parametrize(("cause", "make"), [(c, make) for c in HOSTILE for make in HOSTILE[c]])
def test_a_hostile_zip_is_refused_before_anything_is_unpacked(cause, make):
    with pytest.raises(InputError, match=cause):
        Archive(make())


def test_a_file_that_understates_its_size_is_not_inflated():
    archive = Archive(patched(zip_of(("a", bytes(50 * MB))), 24, struct.pack("<I", 10)))
    tracemalloc.start()
    with pytest.raises(InputError, match="damaged"):
        archive.read("a")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < MB


def test_the_limit_on_size_is_the_callers(honest):
    with pytest.raises(InputError, match="larger than"):
        Archive(honest, SizeLimit(zipped=1000, unpacked=MB))


def test_our_own_zip_is_never_too_dense_to_open():
    assert len(Archive(zip_files({"a": bytes(30 * MB)})).read("a")) == 30 * MB


@settings(max_examples=300, derandomize=True, deadline=None)
@given(at=st.integers(-1500, 700), patch=st.binary(min_size=1, max_size=4))
def test_a_damaged_zip_is_refused_or_gives_the_same_files(honest, at, patch):
    at %= len(honest)
    try:
        found = checked_payload(
            Archive(honest[:at] + patch + honest[at + len(patch) :]), PUBLIC_KEY
        )
    except InputError:
        return
    assert found == payload_of(honest)
