"""Issues a pack: at once, or as a draft that is previewed and then signed. And withdraws one."""

from dataclasses import replace as with_fields
from functools import partial

import msgspec
from django.db import transaction
from django.urls import reverse
from msgspec.structs import replace

from adjudication.access import owned, require
from adjudication.canonical import digest
from adjudication.database.locking import lock
from adjudication.encryption import decrypt
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.jobs import report_progress
from adjudication.models import Ability, Job, Member, Run
from adjudication.progress import Progress, no_progress
from adjudication.review.decisions import check_words
from reports.models import Pack, PendingPack, Withdrawal
from reports.packs.archive import zip_files
from reports.packs.collecting.from_run import collect, sensitive_cases
from reports.packs.keys import key_in_use
from reports.packs.payload import write_records
from reports.packs.records import Choices
from reports.packs.sealing import seal
from reports.packs.signing import public_key_of
from reports.packs.stored import (
    contents_of,
    discard_stale,
    forget_contents,
    hold,
    pending,
    records_of,
    store_pack,
)
from reports.stored import report_for


def issue_pack(
    *, actor: Member, run: Run, choices: Choices, supersedes: Pack | None = None
) -> Pack:
    return _sign(actor, run, _gather(actor, run, choices, supersedes), supersedes, no_progress)


def draft_pack(
    *, actor: Member, run: Run, choices: Choices, supersedes: Pack | None = None
) -> PendingPack:
    marks, files = _marks_digest(run), _gather(actor, run, choices, supersedes)
    discard_stale()
    zipped = zip_files({f"data/{name}": content for name, content in files.items()})
    return hold(actor, zipped, run=run, supersedes=supersedes, marks_digest=marks)


def sign_draft(*, actor: Member, draft: PendingPack, progress: Progress = no_progress) -> Pack:
    """Signs the very records that were previewed, unless they are out of date."""
    assert draft.run
    report = report_for(actor, draft.run, "an evidence pack")
    if contents_of(draft).report != report or draft.marks_digest != _marks_digest(draft.run):
        raise InputError("The record has changed since this preview. Prepare the pack again.")
    forget_contents()
    pack = _sign(actor, draft.run, records_of(draft), draft.supersedes, progress)
    pending().filter(pk=draft.pk).delete()
    return pack


@transaction.atomic
def withdraw_pack(*, actor: Member, pack: Pack, reason: str) -> Withdrawal:
    """Its links then say so, and show nothing else. Copies that were downloaded stay valid."""
    require(actor, Ability.LEAD)
    lock(pack)
    check_words(reason)
    if not reason.strip():
        raise InputError("Say why the pack is withdrawn. Its readers will see the reason.")
    if Withdrawal.objects.filter(pack=pack).exists():
        raise InputError(f"{pack} is withdrawn already.")
    log(actor, "withdrew a pack", pack)
    return Withdrawal.objects.create(pack=pack, reason=reason.strip(), author=actor)


def draft_job(job: Job, *, run: int, choices: dict[str, object], supersedes: int | None) -> str:
    draft = draft_pack(
        actor=job.actor,
        run=owned(job.actor, Run).get(pk=run),
        choices=msgspec.convert(choices, Choices),
        supersedes=owned(job.actor, Pack).filter(pk=supersedes or 0).first(),
    )
    job.next_url = reverse("pack-preview", args=[draft.pk])
    return "Nothing has been signed or shared yet."


def sign_job(job: Job, *, draft: int, uid: str) -> str:
    pack = owned(job.actor, Pack).filter(uid=uid, run__isnull=False).first()
    if pack is None:
        found = pending().filter(pk=draft, author=job.actor).first()
        if found is None:
            raise InputError("This preview has expired. Prepare the pack again.")
        pack = sign_draft(actor=job.actor, draft=found, progress=partial(report_progress, job))
    job.next_url = pack.get_absolute_url()
    return f"{pack} is signed."


def check_replacement(run: Run, supersedes: Pack | None, note: str) -> None:
    if supersedes is None:
        return
    if not supersedes.run or supersedes.run.judge_version.judge_id != run.judge_version.judge_id:
        raise InputError("A pack can only replace one that was issued here for the same judge.")
    if Pack.objects.filter(supersedes=supersedes).exists():
        raise InputError(f"{supersedes} has been replaced already.")
    if not note.strip():
        raise InputError(f"Say in the note why {supersedes} is replaced.")


def _marks_digest(run: Run) -> str:
    _, confidential = sensitive_cases(run)
    return digest(sorted(confidential))


def _gather(actor: Member, run: Run, choices: Choices, supersedes: Pack | None) -> dict[str, bytes]:
    salt = decrypt(key_in_use(actor).encrypted_salt)
    check_replacement(run, supersedes, choices.note)
    forget_contents()
    contents = collect(actor, run, choices, salt)
    earlier = supersedes.uid if supersedes else None
    return write_records(with_fields(contents, about=replace(contents.about, supersedes=earlier)))


def _sign(
    actor: Member, run: Run, files: dict[str, bytes], supersedes: Pack | None, progress: Progress
) -> Pack:
    secret = decrypt(key_in_use(actor).encrypted_secret)
    sealed = seal(files, secret, progress)
    about = sealed.contents.about
    with transaction.atomic():
        lock(actor.workspace)
        for twin in run.packs.filter(uid=about.uid):
            return twin  # the same draft, signed twice at once
        check_replacement(run, supersedes, about.note)
        pack = store_pack(
            actor,
            sealed.contents,
            sealed.zipped,
            public_key=public_key_of(secret),
            unchecked=sealed.unchecked,
            run=run,
            supersedes=supersedes,
        )
        log(actor, "issued a pack", pack, run=run.pk, sha256=pack.sha256)
    return pack
