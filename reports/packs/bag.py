"""The container: a BagIt bag (RFC 8493) whose tag manifest is signed.

The signature covers the tag manifest, that covers the manifest, and that every file in data/.
"""

import hashlib
import re
from collections.abc import Mapping

from adjudication.errors import InputError
from reports.packs.archive import Archive
from reports.packs.signing import check_signature, sign

MANIFEST, TAG_MANIFEST = "manifest-sha256.txt", "tagmanifest-sha256.txt"
SIGNATURE = f"{TAG_MANIFEST}.minisig"
DECLARATION, INFO = "bagit.txt", "bag-info.txt"
MAX_TAG_BYTES = 100_000

_LINE = re.compile(r"([0-9a-f]{64})[ \t]+(\S.*)")


def signed_bag(payload: Mapping[str, bytes], secret_key: str) -> dict[str, bytes]:
    data = {f"data/{name}": content for name, content in payload.items()}
    tags = {
        DECLARATION: b"BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n",
        INFO: f"Payload-Oxum: {sum(map(len, data.values()))}.{len(data)}\n".encode(),
        MANIFEST: _manifest(data),
    }
    signed = _manifest(tags)
    return tags | {TAG_MANIFEST: signed, SIGNATURE: sign(signed, secret_key)} | data


def checked_payload(archive: Archive, public_key: str) -> dict[str, bytes]:
    """Nothing large is unpacked until the signature holds."""
    if DECLARATION not in archive.names:
        raise InputError(f"This zip is not an evidence pack: it has no {DECLARATION}.")
    signed = archive.read(TAG_MANIFEST, MAX_TAG_BYTES)
    check_signature(signed, archive.read(SIGNATURE, MAX_TAG_BYTES), public_key)
    tag_hashes = _hashes(signed, TAG_MANIFEST)
    if set(tag_hashes) != {DECLARATION, INFO, MANIFEST}:
        raise InputError(f"{TAG_MANIFEST} must list {DECLARATION}, {INFO} and {MANIFEST} alone.")
    hashes = _hashes(_checked(archive, tag_hashes, MAX_TAG_BYTES)[MANIFEST], MANIFEST)
    listed = {name for name in hashes if name.startswith("data/")}
    if unlisted := archive.names - {*listed, *tag_hashes, TAG_MANIFEST, SIGNATURE}:
        raise InputError(*(f"{name!r} is in no manifest." for name in sorted(unlisted)))
    return {name.removeprefix("data/"): data for name, data in _checked(archive, hashes).items()}


def _manifest(files: Mapping[str, bytes]) -> bytes:
    lines = (f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files))
    return "".join(lines).encode()


def _hashes(manifest: bytes, name: str) -> dict[str, str]:
    lines = [_LINE.fullmatch(line) for line in manifest.decode(errors="replace").splitlines()]
    hashes = {line[2]: line[1] for line in lines if line}
    if len(hashes) != len(lines):
        raise InputError(f"{name} has a line that is no hash and name, or names a file twice.")
    return hashes


def _checked(archive: Archive, hashes: dict[str, str], most: int | None = None) -> dict[str, bytes]:
    files = {name: archive.read(name, most) for name in hashes}
    changed = [name for name in files if hashlib.sha256(files[name]).hexdigest() != hashes[name]]
    if changed:
        raise InputError(*(f"{name} was changed after signing." for name in changed))
    return files
