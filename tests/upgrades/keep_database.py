"""Keeps a small database of this release: python -m tests.upgrades.keep_database

Its people and invoices are fictional, and its judge is simulated.
"""

import base64
import lzma
import os
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import django

DATABASES = Path(__file__).parent / "databases"
# It encrypts only the kept databases' own signing keys, which sign nothing real.
ENCRYPTION_KEY = base64.urlsafe_b64encode(b"no secret".ljust(32)).decode()


def main():
    target = DATABASES / f"{version('judgeaudit')}.sqlite3.xz"
    if target.exists():
        sys.exit(f"{target.name} is kept already. A released database is never made again.")
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    os.environ["JUDGEAUDIT_ENCRYPTION_KEYS"] = ENCRYPTION_KEY
    django.setup()
    data = lzma.compress(filled_database())
    DATABASES.mkdir(exist_ok=True)
    target.write_bytes(data)


def filled_database():
    """Models can be imported only once Django is set up."""
    from django.conf import settings
    from django.db import connection

    from adjudication.judges.config import JudgeConfig
    from adjudication.models import Heartbeat, Judge, Mark
    from adjudication.people.accounts import create_user, create_workspace
    from adjudication.review.grades import grade_case
    from adjudication.runs.judges import save_judge
    from adjudication.vocabulary import Provenance
    from judgeaudit import embedded
    from reports.monitoring.sampling import draw_sample
    from tests.cast import colleague
    from tests.judge_server import JudgeServer
    from tests.packs import eventful_run, issue

    embedded.migrate()
    user = create_user(email="olive@example.com")
    owner = create_workspace(user=user, name="Acme (fictional)", owner_name="Olive")
    with embedded.worker(sweep=lambda: None), closing(JudgeServer()) as server:
        judge = Judge(name="Simulated judge", provenance=Provenance.SIMULATED)
        config = JudgeConfig(url=server.url, model="mock")
        run = eventful_run(owner, server, judge=save_judge(actor=owner, judge=judge, config=config))
    draw_sample(actor=owner, run=run, size=2)
    grade_case(actor=colleague(owner, "Gus"), sampled=run.sampled_cases.first(), mark=Mark.PASS)
    issue(owner, run, note="A test's pack, on a simulated judge and fictional invoices.")
    Heartbeat.objects.all().delete()  # they name the machine
    copy = settings.HOME / "kept.sqlite3"
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(copy)])
    return copy.read_bytes()


if __name__ == "__main__":
    main()
