"""The database of each release still migrates, reports, verifies and signs."""

import json
import lzma
from importlib.metadata import version

import pytest

from tests.upgrades.keep_database import DATABASES, ENCRYPTION_KEY

KEPT = sorted(DATABASES.glob("*.sqlite3.xz"))
UPGRADE = """
import json

from django.apps import apps
from django.core.management import call_command

from reports.models import Pack, StoredFigures
from reports.packs.issuing import issue_pack
from reports.packs.records import Choices
from reports.packs.stored import zip_of
from reports.packs.verifying import verify_pack
from reports.stored import report_for

call_command("migrate", verbosity=0)
for model in apps.get_models():
    list(model._base_manager.all())  # fails if a migration was edited after the release
StoredFigures.objects.all().delete()
old = Pack.objects.get()
new = issue_pack(actor=old.added_by, run=old.run, choices=Choices())
reports = [verify_pack(zip_of(pack), old.public_key).contents.report for pack in (old, new)]
reports.append(report_for(old.added_by, old.run, "a test"))
print(json.dumps([
    [r.label, r.calls.planned, r.cues[0].variant_flips.changed, r.cues[0].variant_flips.pairs,
     r.review.open, r.calibration.graded_blind, r.amended.evidence.false_approvals.wrong]
    for r in reports
]))
"""


def test_this_release_has_a_kept_database():
    assert DATABASES / f"{version('judgeaudit')}.sqlite3.xz" in KEPT


@pytest.mark.parametrize("kept", KEPT, ids=lambda path: path.name)
def test_a_kept_database_upgrades_with_its_figures_and_its_pack(command, kept):
    home = command.folder / "home"
    home.mkdir()
    (home / "judgeaudit.sqlite3").write_bytes(lzma.decompress(kept.read_bytes()))
    command.env["JUDGEAUDIT_ENCRYPTION_KEYS"] = ENCRYPTION_KEY
    done = command("shell", "--verbosity", "0", "--command", UPGRADE)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [["simulated", 34, 2, 4, 1, 1, 1]] * 3
