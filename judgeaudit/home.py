"""The folder that holds the database and the generated keys."""

import os
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from adjudication.errors import InputError


def home_folder() -> Path:
    home = Path(os.environ.get("JUDGEAUDIT_HOME") or user_data_path("judgeaudit")).expanduser()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"The folder {home} cannot be made: {error.strerror}. Set JUDGEAUDIT_HOME to another."
        ) from error
    return home.resolve()


def private_file(name: str) -> Path:
    """A file in the home folder that only its owner can read, whoever can read the folder."""
    path = home_folder() / name
    if not path.exists():
        path.touch(mode=0o600)
    return path


def generated_key(name: str, size: int = 32) -> str:
    return kept_secret(name, lambda: urlsafe_b64encode(secrets.token_bytes(size)).decode())


def kept_secret(name: str, make: Callable[[], str]) -> str:
    """What a private file holds. Of the processes that find it empty, the first fills it."""
    path = private_file(name)
    with FileLock(home_folder() / "keys.lock"):
        if not path.stat().st_size:
            path.write_text(make())
        return path.read_text().strip()


def keep_keys(name: str, keys: list[str]) -> None:
    """Replaces the file in one step, so that a crash cannot leave it without any key."""
    draft = private_file(f"{name}.new")
    draft.write_text(",".join(keys))
    draft.replace(home_folder() / name)


def move_to_demo_home() -> None:
    """The demo keeps a database and a worker of its own, and touches no deployment's."""
    os.environ["JUDGEAUDIT_HOME"] = str(home_folder() / "demo")
    for name in ("DATABASE_URL", "REDIS_URL", "JUDGEAUDIT_URL", "EMAIL_URL", "OIDC_ISSUER"):
        os.environ.pop(name, None)
