"""Links by which someone without an account reads one pack. Only a hash of each is stored."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from adjudication.access import require
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.models import Ability, Member
from adjudication.people.links import hash_token
from reports.models import BuyerLink, Pack
from reports.packs.stored import open_pack

DEFAULT_DAYS, MAX_DAYS = 30, 365
MAX_RECIPIENT = 200


def share_pack(
    *, actor: Member, pack: Pack, recipient: str, days: int = DEFAULT_DAYS
) -> tuple[BuyerLink, str]:
    """The link, and its path, which cannot be had again."""
    require(actor, Ability.LEAD)
    if pack.standing != "current":
        raise InputError(f"{pack} is {pack.standing}, so it gets no new link.")
    if not 1 <= days <= MAX_DAYS:
        raise InputError(f"A link lasts from 1 to {MAX_DAYS} days.")
    if not (recipient.strip() and len(recipient) <= MAX_RECIPIENT and recipient.isprintable()):
        raise InputError(f"Say who the link is for, in up to {MAX_RECIPIENT} characters.")
    open_pack(actor, pack, "a buyer's link")  # whoever holds a link can read it unrecorded
    token = secrets.token_urlsafe(24)
    with transaction.atomic():
        link = pack.links.create(
            recipient=recipient.strip(),
            token_hash=hash_token(token),
            author=actor,
            expires_at=timezone.now() + timedelta(days=days),
        )
        log(actor, "shared a pack", pack, link=link.pk, days=days)
    return link, reverse("shared-report", args=[token])


@transaction.atomic
def revoke_link(*, actor: Member, link: BuyerLink) -> None:
    require(actor, Ability.LEAD)
    if BuyerLink.objects.filter(pk=link.pk, revoked_at=None).update(revoked_at=timezone.now()):
        log(actor, "revoked a link", link.pack, link=link.pk)
    link.refresh_from_db(fields=["revoked_at"])


def follow_link(token: str) -> BuyerLink | None:
    """An expired or revoked link is as good as one that never was."""
    links = BuyerLink.objects.filter(token_hash=hash_token(token))
    link, now = links.select_related("pack__withdrawal", "pack__successor").first(), timezone.now()
    if link is None or not link.works:
        return None
    if not link.last_opened_at or now - link.last_opened_at > timedelta(minutes=1):
        links.update(last_opened_at=now)
    return link
