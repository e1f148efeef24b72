"""Judges, their versions and their keys."""

import hashlib

import msgspec
from django.conf import settings
from django.db import transaction

from adjudication.access import require
from adjudication.database.locking import lock
from adjudication.encryption import decrypt, encrypt
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.judges.client import AddressPolicy, JudgeClient
from adjudication.judges.config import JudgeConfig
from adjudication.judges.exchange import endpoint
from adjudication.judges.redaction import SHORTEST_REAL_KEY
from adjudication.limits import Limits
from adjudication.models import Ability, Judge, JudgeVersion, Member
from adjudication.vocabulary import Provenance

_LABELS_OF_UNCALLED = {"sheet": Provenance.VENDOR_REPORTED, "recorded": Provenance.IMPORTED}


@transaction.atomic
def save_judge(
    *,
    actor: Member,
    judge: Judge,
    config: JudgeConfig,
    key: str | None = None,
    from_command_line: bool = False,
) -> JudgeVersion:
    """Any change to `config` makes a new version. A `key` of None keeps the stored one."""
    require(actor, Ability.LEAD)
    if not 0 < len(judge.name.strip()) <= 200:
        raise InputError("A judge needs a name, of 200 characters at most.")
    _settle_label(judge, config)
    config_json = msgspec.json.encode(config)
    if key:
        _check_key(key.strip(), f"{judge.name} {judge.vendor} {config_json.decode()}")
    if judge.pk is None:
        judge.workspace = actor.workspace
    else:
        _log_renaming(actor, judge)
    if key is not None or judge.key_url != config.url:
        if judge.pk and (key or judge.encrypted_key):
            log(actor, "set a judge's key" if key else "dropped a judge's key", judge)
        judge.encrypted_key = encrypt(key.strip()) if key else ""
        judge.key_url = config.url
    judge.save()
    lock(judge)

    fingerprint = hashlib.sha256(config_json).hexdigest()
    latest = judge.versions.order_by("number").last()
    if latest and latest.digest == fingerprint and latest.from_command_line >= from_command_line:
        return latest
    version = judge.versions.create(
        number=latest.number + 1 if latest else 1,
        config_json=config_json.decode(),
        digest=fingerprint,
        from_command_line=from_command_line,
        author=actor,
    )
    log(actor, "saved a judge", version)
    return version


def _settle_label(judge: Judge, config: JudgeConfig) -> None:
    """Its figures are labelled by how it is reached, so that cannot change."""
    label = _LABELS_OF_UNCALLED.get(config.kind)
    if judge.pk is None and label:
        judge.provenance = label
    elif label != judge.provenance and (label or judge.provenance in _LABELS_OF_UNCALLED.values()):
        raise InputError(f"{judge} is {judge.label}, and that cannot change. Add another judge.")


def _check_key(key: str, shown_to_others: str) -> None:
    if not (key.isascii() and key.isprintable()):
        raise InputError("The key holds a character that a header cannot. Copy it again.")
    if len(key) >= SHORTEST_REAL_KEY and key in shown_to_others:
        raise InputError(
            "The key is also in the judge's other settings, which reports show. Take it out; "
            "in a header, write {key} in its place."
        )


def _log_renaming(actor: Member, judge: Judge) -> None:
    """A vendor's name decides which other runs a report lists."""
    name, vendor = Judge.objects.values_list("name", "vendor").get(pk=judge.pk)
    if (name, vendor) != (judge.name, judge.vendor):
        log(actor, "renamed a judge", judge, was=name, vendor=judge.vendor, vendor_was=vendor)


def forget_key(judge: Judge) -> None:
    Judge.objects.filter(pk=judge.pk).update(encrypted_key="")


def client_for(version: JudgeVersion, limits: Limits) -> JudgeClient:
    judge, config = version.judge, version.config
    config.check_callable()
    key = decrypt(judge.encrypted_key) if version.has_key else ""
    trusted = version.from_command_line or settings.ALLOW_PRIVATE_JUDGES
    return JudgeClient(
        endpoint(config, key),
        policy=AddressPolicy(
            allow_loopback=trusted or settings.ALLOW_LOOPBACK_JUDGES, allow_private=trusted
        ),
        concurrency=limits.concurrency,
        timeout=limits.timeout,
        secret=key,
    )
