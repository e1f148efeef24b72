import functools
import os
import shutil
import subprocess
import sys
from contextlib import closing

import pytest
from django.core.cache import caches
from django.test import Client

from adjudication.models import Job, JobState, Run, RunState, Workspace
from adjudication.people.accounts import create_user, create_workspace
from judgeaudit import embedded
from tests.cast import PASSWORD, eventually
from tests.judge_server import JudgeServer

DATABASE = "judgeaudit.sqlite3"


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("NO_SKIPS") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
def owner(db):
    for cache in caches.all():
        cache.clear()
    user = create_user(email="olive@example.com", password=PASSWORD)
    yield create_workspace(user=user, name="Acme", owner_name="Olive")
    # Otherwise the database would refuse to be emptied of its evidence.
    Workspace.objects.update(deleting=True)


@pytest.fixture
def outsider(owner):
    return create_workspace(user=create_user(email="oz@example.com"), name="Other", owner_name="Oz")


@pytest.fixture
def client_of():
    def logged_in(member):
        client = Client()
        client.force_login(member.user)
        return client

    return logged_in


@pytest.fixture
def judge_server():
    with closing(JudgeServer()) as server:
        yield server


@pytest.fixture(scope="session")
def _celery_worker():
    with embedded.worker(sweep=lambda: None):
        yield


@pytest.fixture
def worker(transactional_db, owner, _celery_worker):
    """A real Celery worker in this process. It is idle again before the test's rows go."""
    yield
    Run.with_probes.filter(state=RunState.RUNNING).update(state=RunState.CANCELLED)
    eventually(lambda: not Run.with_probes.exclude(leased_by="").exists())
    eventually(lambda: not Job.objects.filter(state=JobState.WORKING).exists())


class Command:
    """The installed command in processes of its own, with a home of its own."""

    def __init__(self, folder, migrated=None):
        self.folder, self.started, self._migrated = folder, [], migrated
        own = ("DJANGO_", "DATABASE_URL", "REDIS_URL")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(own)}
        self.env["JUDGEAUDIT_HOME"] = str(folder / "home")

    def start(self, *words, program=("-m", "judgeaudit")):
        # Migrating takes longer than most runs. The other commands still start from nothing.
        database = self.folder / "home" / DATABASE
        if words[0] in ("run", "restore") and self._migrated and not database.exists():
            database.parent.mkdir(mode=0o700, exist_ok=True)
            shutil.copy(self._migrated(), database)
        process = subprocess.Popen(
            [sys.executable, *program, *map(str, words)],
            cwd=self.folder,
            env=self.env,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        self.started.append(process)
        return process

    def __call__(self, *words):
        process = self.start(*words)
        output = process.communicate(timeout=180)
        return subprocess.CompletedProcess(words, process.returncode, *output)


@pytest.fixture(scope="session")
def _migrated(tmp_path_factory):
    @functools.cache
    def empty_database():
        first = Command(tmp_path_factory.mktemp("migrated"))
        assert "is empty" in first("backup", "nothing.zip").stderr
        return first.folder / "home" / DATABASE

    return empty_database


@pytest.fixture
def command(tmp_path, _migrated):
    command = Command(tmp_path, _migrated)
    yield command
    for process in command.started:
        if process.poll() is None:
            process.kill()
            process.communicate()
