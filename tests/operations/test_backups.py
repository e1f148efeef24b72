import json
import zipfile

import pytest

from adjudication.custody.backups import write_backup
from reports.packs.stored import download_pack
from reports.packs.verifying import verify_pack
from tests.cast import invoice_study, make_judge, start
from tests.operations.furnishing import KEY, furnish

# Run in the restored database: a new pack from its rows, and the judge's key.
PROOF = """
from pathlib import Path
from adjudication.encryption import decrypt
from adjudication.models import Run
from reports.packs.issuing import issue_pack
from reports.packs.records import Choices
from reports.packs.stored import download_pack
from reports.models import StoredFigures

StoredFigures.objects.all().delete()
run = Run.objects.earliest("pk")
pack = issue_pack(actor=run.started_by, run=run, choices=Choices())
Path("after.zip").write_bytes(download_pack(run.started_by, pack))
print(decrypt(run.judge_version.judge.encrypted_key))
"""


def succeed(done):
    assert done.returncode == 0, done.stderr
    return done.stdout


def tables(path):
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.startswith("tables/")]
        return {name: list(map(json.loads, archive.read(name).splitlines())) for name in names}


def back_up(path):
    with path.open("wb") as file:
        write_backup(file)
    return path


@pytest.mark.parametrize("engine", ["SQLite", "PostgreSQL"])
def test_a_restored_database_gives_a_pack_that_recounts_the_same(
    worker, owner, judge_server, command, tmp_path, request, engine
):
    if engine == "PostgreSQL":
        command.env["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database()
    pack = furnish(owner, judge_server).pack
    before = download_pack(owner, pack)
    succeed(command("restore", back_up(tmp_path / "first.zip")))
    succeed(command("backup", "second.zip"))
    assert tables(tmp_path / "second.zip") == tables(tmp_path / "first.zip")
    assert (tmp_path / "second.zip").stat().st_mode & 0o077 == 0

    assert succeed(command("shell", "-v0", "-c", PROOF)).strip() == KEY
    after = (tmp_path / "after.zip").read_bytes()
    # Both verify with the one key, so the signing key has come along too.
    old, new = (verify_pack(zipped, pack.public_key).contents for zipped in (before, after))
    assert old.about.uid != new.about.uid
    assert (new.report, new.calls) == (old.report, old.calls)


def test_a_restore_is_whole_or_nothing_and_overwrites_nothing(
    owner, judge_server, command, tmp_path
):
    start(owner, invoice_study(owner), make_judge(owner, judge_server))
    whole = back_up(tmp_path / "whole.zip")
    with zipfile.ZipFile(whole) as source, zipfile.ZipFile(tmp_path / "cut.zip", "w") as cut:
        for name in source.namelist():
            cut.writestr(name, b"" if name.endswith(".trial.jsonl") else source.read(name))

    def refusal(*words):
        done = command(*words)
        assert done.returncode == 2, done.stderr
        return done.stderr

    assert "adjudication.trial does not have the 24 rows" in refusal("restore", "cut.zip")
    command.env["JUDGEAUDIT_ENCRYPTION_KEYS"] = "A" * 43 + "="
    assert "lacks a key" in refusal("restore", whole)
    del command.env["JUDGEAUDIT_ENCRYPTION_KEYS"]
    assert "paused (1)" in succeed(command("restore", whole))
    assert "in use" in refusal("restore", whole)
    assert "exists already" in refusal("backup", whole)
