"""Keys and signatures, as text in minisign's formats."""

import hashlib

import minisign

from adjudication.errors import InputError

MAX_KEY_BYTES = 2000


def new_secret_key() -> str:
    return minisign.KeyPair.generate().secret_key.to_base64().decode()


def public_key_of(secret_key: str) -> str:
    return minisign.SecretKey.from_base64(secret_key).get_public_key().to_base64().decode()


def read_public_key(text: str) -> str:
    """From a whole .pub file, or from its last line alone."""
    try:
        return minisign.PublicKey.from_base64(text.split()[-1]).to_base64().decode()
    except (ValueError, IndexError) as error:
        raise InputError(
            "The key is not a public key: a .pub file whose last line begins with RW."
        ) from error


def public_key_file(public_key: str) -> bytes:
    return f"untrusted comment: judgeaudit key {fingerprint(public_key)}\n{public_key}\n".encode()


def fingerprint(public_key: str) -> str:
    """Short enough to read out. Minisign's own key id would not do, as anyone can copy it."""
    digits = hashlib.sha256(public_key.encode()).hexdigest()[:32].upper()
    return " ".join(digits[at : at + 4] for at in range(0, len(digits), 4))


def sign(message: bytes, secret_key: str) -> bytes:
    key = minisign.SecretKey.from_base64(secret_key)
    return bytes(key.sign(message, trusted_comment="judgeaudit evidence pack")) + b"\n"


def check_signature(message: bytes, signature: bytes, public_key: str) -> None:
    try:
        key = minisign.PublicKey.from_base64(public_key)
        key.verify(message, minisign.Signature.from_bytes(signature))
    except ValueError as error:
        raise InputError(
            "The signature does not match: another key signed this pack, or it was changed "
            "after signing."
        ) from error
