"""Secrets at rest. They are encrypted with a key of their own, not with Django's SECRET_KEY."""

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings

from adjudication.errors import InputError


def encrypt(secret: str) -> str:
    return _fernet().encrypt(secret.encode()).decode()


def decrypt(token: str) -> str:
    try:
        return _fernet().decrypt(token).decode()
    except InvalidToken as error:
        raise InputError(
            "A stored key cannot be decrypted: JUDGEAUDIT_ENCRYPTION_KEYS is not what it was."
        ) from error


def _fernet() -> MultiFernet:
    try:
        return MultiFernet(map(Fernet, settings.ENCRYPTION_KEYS))
    except ValueError as error:
        raise InputError(
            "JUDGEAUDIT_ENCRYPTION_KEYS needs keys of 32 bytes each, in URL-safe base64."
        ) from error
