"""The key that signs a workspace's packs."""

import secrets

from django.db import transaction
from django.utils import timezone

from adjudication.access import require
from adjudication.database.locking import lock
from adjudication.encryption import encrypt
from adjudication.events import log
from adjudication.models import Ability, Member
from reports.models import SigningKey
from reports.packs.signing import new_secret_key, public_key_of


@transaction.atomic
def key_in_use(actor: Member) -> SigningKey:
    """The first is made when it is first needed."""
    require(actor, Ability.LEAD)
    lock(actor.workspace)
    key = actor.workspace.signing_keys.filter(retired_at=None).first()
    return key or _new_key(actor, encrypt(secrets.token_hex(32)))


@transaction.atomic
def rotate_key(*, actor: Member) -> SigningKey:
    """Earlier packs still verify against the old public key. Its secret half is erased."""
    require(actor, Ability.ADMINISTER)
    old = key_in_use(actor)
    old.retired_at, old.encrypted_secret = timezone.now(), ""
    old.save(update_fields=["retired_at", "encrypted_secret"])
    return _new_key(actor, old.encrypted_salt)


def _new_key(actor: Member, encrypted_salt: str) -> SigningKey:
    secret = new_secret_key()
    key = actor.workspace.signing_keys.create(
        public_key=public_key_of(secret),
        encrypted_secret=encrypt(secret),
        encrypted_salt=encrypted_salt,
    )
    log(actor, "made a signing key", key.fingerprint)
    return key
