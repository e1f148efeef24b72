"""Packs in the database: storing one, and reading it back for whoever may see it."""

import hashlib
from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache

import msgspec
from django.db.models import QuerySet
from django.utils import timezone

from adjudication.access import require
from adjudication.judges.storable import storable
from adjudication.models import Ability, Member, Run
from adjudication.review.sightings import saw_held_out
from reports.models import Pack, PackFile, PendingPack
from reports.packs.archive import Archive
from reports.packs.contents import Contents
from reports.packs.documents import DOCUMENTS
from reports.packs.payload import ABOUT, RECORD_FILES, read_records
from reports.packs.records import About
from reports.stored import open_results

PENDING_LIFE = timedelta(days=1)


def open_pack(actor: Member, pack: Pack | PendingPack, how: str) -> Contents:
    """A pack of the workspace's own run is one more way to that run's verdicts."""
    require(actor, Ability.READ_RESULTS)
    contents = contents_of(pack)
    if pack.run:
        open_results(actor, pack.run, how)
        shown = zip(contents.items, contents.texts, strict=True)
        if any(item.split == "held_out" and text.content for item, text in shown):
            saw_held_out(actor, pack.run.protocol.study, "opened an evidence pack", run=pack.run)
    return contents


def download_pack(actor: Member, pack: Pack) -> bytes:
    open_pack(actor, pack, "a downloaded pack")
    return zip_of(pack)


def contents_of(pack: Pack | PendingPack) -> Contents:
    """Shared between requests, so it must not be changed."""
    return _read(pack, pack.sha256)


def forget_contents() -> None:
    """Makes room before a pack is built or verified."""
    _read.cache_clear()


def about_of(pack: Pack) -> About:
    return msgspec.json.decode(Archive(zip_of(pack)).read(f"data/{ABOUT}"), type=About)


def records_of(pack: Pack | PendingPack) -> dict[str, bytes]:
    archive = Archive(zip_of(pack))
    return {name: archive.read(f"data/{name}") for name in RECORD_FILES}


def zip_of(pack: Pack | PendingPack) -> bytes:
    rows = PackFile.objects if isinstance(pack, Pack) else PendingPack.objects
    return bytes(rows.values_list("content", flat=True).get(pk=pack.pk))


def document_of(pack: Pack | PendingPack, name: str) -> bytes:
    """One that could not be checked is never handed on: it is written afresh from the records."""
    if isinstance(pack, Pack) and name not in pack.foreign_documents:
        return Archive(zip_of(pack)).read(f"data/{name}")
    return DOCUMENTS[name](contents_of(pack))


def store_pack(
    actor: Member,
    contents: Contents,
    zipped: bytes,
    *,
    public_key: str,
    unchecked: Sequence[str],
    foreign_documents: Sequence[str] = (),
    run: Run | None = None,
    supersedes: Pack | None = None,
) -> Pack:
    about = contents.about
    names = {
        name: storable(getattr(about, name)) for name in ("study", "judge", "vendor", "issuer")
    }
    pack = actor.workspace.packs.create(
        **names,
        run=run,
        uid=about.uid,
        sha256=hashlib.sha256(zipped).hexdigest(),
        size=len(zipped),
        public_key=public_key,
        issuer_role=about.role,
        label=about.label,
        verdict=contents.report.verdict,
        issued_at=about.issued_at,
        supersedes=supersedes,
        unchecked=list(unchecked),
        foreign_documents=list(foreign_documents),
        added_by=actor,
    )
    PackFile.objects.create(pack=pack, content=zipped)
    return pack


def hold(actor: Member, zipped: bytes, **of_a_draft: object) -> PendingPack:
    sha256 = hashlib.sha256(zipped).hexdigest()
    return PendingPack.objects.create(author=actor, sha256=sha256, content=zipped, **of_a_draft)


def pending() -> QuerySet[PendingPack]:
    return PendingPack.objects.defer("content")


def discard_stale() -> None:
    pending().filter(created_at__lt=timezone.now() - PENDING_LIFE).delete()


@lru_cache(maxsize=1)  # a large pack takes hundreds of megabytes
def _read(pack: Pack | PendingPack, sha256: str) -> Contents:
    return read_records(records_of(pack))
