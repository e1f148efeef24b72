"""The commands that docker-compose.yml names, as local processes on throwaway servers."""

import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import requests
import yaml

from tests.services import free_port

COMPOSE_FILE = Path(__file__).parents[1] / "docker-compose.yml"
SERVICES = yaml.safe_load(COMPOSE_FILE.read_text())["services"]


class Deployment:
    def __init__(self, folder, database_url, redis_url, **settings):
        port = free_port()
        self.folder, self.url = Path(folder), f"http://127.0.0.1:{port}"
        self.processes = []
        own = ("DJANGO_", "JUDGEAUDIT_", "OIDC_", "CELERY_")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(own)}
        self.env |= {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "DATABASE_URL": database_url,
            "REDIS_URL": redis_url,
            "JUDGEAUDIT_URL": self.url,
            "JUDGEAUDIT_HOME": str(self.folder / "deployment"),
            "JUDGEAUDIT_LOG_LEVEL": "INFO",
            "GRANIAN_HOST": "127.0.0.1",
            "GRANIAN_PORT": str(port),
            **settings,
        }

    def __enter__(self):
        self.run(*shlex.split(SERVICES["migrate"]["command"]))
        return self

    def __exit__(self, *_):
        for process in self.processes:
            self.kill(process)

    def start(self, service):
        with (self.folder / f"{service}.log").open("a") as log:
            command = shlex.split(SERVICES[service]["command"])
            options = {"stdout": log, "stderr": log, "start_new_session": True}
            process = subprocess.Popen(command, cwd=self.folder, env=self.env, **options)
        self.processes.append(process)
        return process

    def kill(self, process):
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def run(self, *words):
        command = list(map(str, words))
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def check_health(self, service):
        kind, *words = SERVICES[service]["healthcheck"]["test"]
        self.run(*(["sh", "-c", words[0].replace("$$", "$")] if kind == "CMD-SHELL" else words))

    def wait_for(self, path, status=200, seconds=120):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with suppress(requests.ConnectionError):
                reply = requests.get(self.url + path)
                if reply.status_code == status:
                    return reply
            time.sleep(0.2)
        raise TimeoutError(f"{path} never gave {status}.\n{self.log('web')[-2000:]}")

    def log(self, service):
        return (self.folder / f"{service}.log").read_text()
