"""Throwaway PostgreSQL and Redis servers on free ports of loopback.

`python -m tests.services COMMAND` points the tests that COMMAND runs at a new pair of them.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psycopg
import redis

# Debian keeps the server's programs off the path.
_DEBIAN = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
PG_CTL = shutil.which("pg_ctl", path=os.pathsep.join([os.environ["PATH"], *_DEBIAN]))
REDIS_SERVER = shutil.which("redis-server")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Service:
    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="judgeaudit-service-"))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


class PostgreSQL(Service):
    def __init__(self, *, durable=False):
        super().__init__()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self._options = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync={durable}"
        # PostgreSQL refuses to run as root.
        self._as_user = ["runuser", "-u", "postgres", "--"] if os.geteuid() == 0 else []
        if self._as_user:
            shutil.chown(self.folder, "postgres")
        self._control("initdb", "-o", "-U postgres -A trust -E UTF8 --locale=C --no-sync")

    def start(self):
        self._control("start", "-l", "log", "-o", self._options)

    def stop(self):
        """As a crash would: the next start has to recover from the write-ahead log."""
        self._control("stop", "-m", "immediate")

    def new_database(self):
        name = f"d{secrets.token_hex(4)}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url.removesuffix("postgres") + name

    def _control(self, *words):
        command = [*self._as_user, PG_CTL, "--silent", "-D", "data", *words]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)


class Redis(Service):
    def __init__(self):
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = [REDIS_SERVER, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        while self._process.poll() is None:
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.02)
        raise RuntimeError("Redis did not start.")

    def stop(self):
        self._process.kill()
        self._process.wait()

    def flush(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with PostgreSQL() as database, Redis() as broker:
        urls = {"TEST_DATABASE_URL": database.url, "TEST_REDIS_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
