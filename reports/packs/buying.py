"""What a buyer with an account does: imports vendors' packs, and decides."""

from django.db import transaction

from adjudication.access import owned, require
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.models import Ability, Job, Member
from adjudication.review.decisions import check_words
from reports.models import BuyerDecision, Choice, Pack
from reports.packs.signing import read_public_key
from reports.packs.stored import about_of, contents_of, forget_contents, pending, store_pack, zip_of
from reports.packs.verifying import verify_pack


class ReplacedError(InputError):
    """The pack verifies, but its successor was imported first."""


def import_pack(*, actor: Member, content: bytes, public_key: str) -> Pack:
    """Only a pack that verifies is kept. One that is here already is returned."""
    require(actor, Ability.LEAD)
    public_key = read_public_key(public_key)
    forget_contents()
    verified = verify_pack(content, public_key)
    about = verified.contents.about
    with transaction.atomic():
        lock(actor.workspace)
        # By the same key alone: nobody may supersede another vendor's pack.
        of_issuer = owned(actor, Pack).filter(public_key=public_key)
        for same in of_issuer.filter(uid=about.uid):
            if contents_of(same) != verified.contents:
                raise InputError(f"The issuer has signed two different packs as {same}.")
            return same
        # A pack's row cannot be edited, so this one would stand as current for good.
        for later in of_issuer.filter(issued_at__gte=about.issued_at, supersedes=None):
            if about_of(later).supersedes == about.uid:
                raise ReplacedError(f"The issuer has replaced this pack by {later}, which is here.")
        pack = store_pack(
            actor,
            verified.contents,
            content,
            public_key=public_key,
            unchecked=verified.unchecked,
            foreign_documents=verified.foreign_documents,
            supersedes=of_issuer.filter(uid=about.supersedes or "", successor=None).first(),
        )
        log(actor, "imported a pack", pack, sha256=pack.sha256)
    return pack


def import_job(job: Job, *, upload: int, public_key: str) -> str:
    uploads = pending().filter(pk=upload, author=job.actor)
    found = uploads.first()
    if found is None:
        raise InputError("The upload is gone. If the pack is not in the list, import it again.")
    try:
        pack = import_pack(actor=job.actor, content=zip_of(found), public_key=public_key)
    except ReplacedError:
        uploads.delete()
        raise
    except InputError as error:
        uploads.delete()
        raise InputError("This pack does not verify, and was not kept.", *error.problems) from error
    uploads.delete()
    job.next_url = pack.get_absolute_url()
    return f"{pack} verifies: its signature holds, and every figure was recounted."


@transaction.atomic
def record_decision(*, actor: Member, pack: Pack, choice: Choice, reason: str) -> BuyerDecision:
    require(actor, Ability.LEAD)
    lock(pack)
    check_words(reason)
    if not reason.strip():
        raise InputError("A decision needs its reason.")
    said = {"author_id": actor.pk, "choice": Choice(choice), "reason": reason.strip()}
    earlier = pack.decisions.order_by("pk").last()
    if earlier and all(getattr(earlier, name) == value for name, value in said.items()):
        return earlier  # the same form, sent twice
    log(actor, "decided on a pack", pack, choice=said["choice"])
    return pack.decisions.create(**said)
