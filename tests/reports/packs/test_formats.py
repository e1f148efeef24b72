"""Packs that were issued long ago must still verify.

To keep one of a new format: KEEP_PACK=1 pytest tests/reports/packs/test_formats.py
"""

import hashlib
import os
import shutil
import subprocess
import sys
from io import BytesIO
from zipfile import ZipFile

import pytest

from reports.packs.records import FORMAT
from reports.packs.signing import public_key_file, read_public_key
from reports.packs.stored import zip_of
from reports.packs.verifying import verify_pack
from tests.packs import FIXTURES, PUBLIC_KEY, issue


def test_a_new_pack_verifies_in_full(owner, run):
    pack = issue(owner, run, note="A test's pack, on a mock judge and fictional invoices.")
    found = verify_pack(zip_of(pack), pack.public_key)
    assert (found.foreign_documents, len(found.unchecked)) == ([], 1)
    assert "read again, with the same result: 34." in " ".join(found.checked)
    if os.environ.get("KEEP_PACK"):
        (FIXTURES / f"format-{FORMAT}.zip").write_bytes(zip_of(pack))
        (FIXTURES / f"format-{FORMAT}.zip.pub").write_bytes(public_key_file(pack.public_key))


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_kept_pack_of_each_format_is_recounted(version):
    key = read_public_key((FIXTURES / f"format-{version}.zip.pub").read_text())
    report = verify_pack((FIXTURES / f"format-{version}.zip").read_bytes(), key).contents.report
    flips = report.cues[0].variant_flips
    assert (flips.changed, flips.pairs, report.calls.planned) == (2, 4, 34)
    assert report.amended.evidence.false_approvals.wrong == 1


@pytest.fixture
def unzipped(honest, tmp_path):
    ZipFile(BytesIO(honest)).extractall(tmp_path / "bag")
    return tmp_path / "bag"


def test_the_bagit_library_accepts_a_pack(unzipped):
    subprocess.run([sys.executable, "-m", "bagit", "--validate", unzipped], check=True)


@pytest.mark.skipif(not shutil.which("minisign"), reason="minisign is not installed")
def test_minisign_accepts_the_signature_and_no_changed_manifest(unzipped, tmp_path):
    key, manifest = tmp_path / "key.pub", unzipped / "tagmanifest-sha256.txt"
    key.write_bytes(public_key_file(PUBLIC_KEY))
    command = ["minisign", "-V", "-p", key, "-m", manifest]
    assert subprocess.run(command).returncode == 0
    manifest.write_bytes(manifest.read_bytes() + b"\n")
    assert subprocess.run(command).returncode == 1


def test_the_protocols_hash_is_that_of_its_file(honest, unzipped):
    stated = verify_pack(honest, PUBLIC_KEY).contents.about.protocol_digest
    assert hashlib.sha256((unzipped / "data/protocol.json").read_bytes()).hexdigest() == stated


def test_a_pack_may_be_unzipped_and_zipped_again_with_its_folder(unzipped, tmp_path):
    again = shutil.make_archive(tmp_path / "again", "zip", tmp_path, "bag")
    assert verify_pack((tmp_path / again).read_bytes(), PUBLIC_KEY).foreign_documents == []
