"""Judges, their versions and their keys."""

import hashlib

import msgspec
from django.conf import settings
from django.db import transaction

from adjudication.access import require
from adjudication.encryption import decrypt, encrypt
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.judges.client import AddressPolicy, JudgeClient
from adjudication.judges.config import JudgeConfig
from adjudication.judges.exchange import endpoint
from adjudication.limits import Limits
from adjudication.locking import lock
from adjudication.models import Ability, Judge, JudgeVersion, Member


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
    if judge.pk is None:
        judge.workspace = actor.workspace
    if key is not None or judge.key_url != config.url:
        judge.encrypted_key = encrypt(key.strip()) if key else ""
        judge.key_url = config.url
    judge.save()
    lock(judge)

    config_json = msgspec.json.encode(config)
    fingerprint = hashlib.sha256(config_json).hexdigest()
    latest = judge.versions.order_by("number").last()
    if latest and latest.digest == fingerprint and latest.from_command_line >= from_command_line:
        if key:
            log(actor, "set a judge's key", judge)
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


def forget_key(judge: Judge) -> None:
    Judge.objects.filter(pk=judge.pk).update(encrypted_key="")


def client_for(version: JudgeVersion, limits: Limits) -> JudgeClient:
    judge, config = version.judge, version.config
    has_key = judge.encrypted_key and judge.key_url == config.url
    key = decrypt(judge.encrypted_key) if has_key else ""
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
