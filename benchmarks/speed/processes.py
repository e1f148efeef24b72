"""Starting, waiting for and measuring the programs under test."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import requests

from tests.services import free_port

HERE = Path(__file__).parent
JUDGEAUDIT = [sys.executable, "-m", "judgeaudit"]


@dataclass
class Measured:
    seconds: float
    cpu: float
    megabytes: float
    output: str


def measure(command, **options):
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, **options)
        # Sampled, because the kernel's own figure starts at the size of this process.
        peak = 0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peak = max(peak, peak_megabytes(process.pid))
            time.sleep(0.005)
        seconds, (_, status, usage) = time.perf_counter() - started, ended
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0), errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{errors.read().decode()[-2000:]}")
        return Measured(seconds, usage.ru_utime + usage.ru_stime, peak, output.read().decode())


def peak_megabytes(pid):
    _, _, rest = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")
    return int(rest.split()[0]) / 1024 if rest else 0


def reset_peak(pid):
    Path(f"/proc/{pid}/clear_refs").write_text("5")


def cpu_of_family(pid):
    """Of a process, its children, and those that have ended."""
    parent, total = psutil.Process(pid), 0
    for process in [parent, *parent.children()]:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


@contextmanager
def running(command, **options):
    with subprocess.Popen(list(map(str, command)), text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_for(url, process):
    while process.poll() is None:
        with suppress(requests.ConnectionError):
            return requests.get(url, timeout=300)
        time.sleep(0.02)
    raise RuntimeError(f"Nothing came to answer at {url}.")


@contextmanager
def mock_judge(delay):
    port = free_port()
    with running([sys.executable, HERE / "mock_judge.py", port, delay]) as process:
        wait_for(f"http://127.0.0.1:{port}/", process)
        yield f"http://127.0.0.1:{port}"


def environment(home, database_url=""):
    return os.environ | {
        "JUDGEAUDIT_HOME": str(home),
        "DATABASE_URL": database_url,
        "REDIS_URL": "",
    }


def peer(folder, name, *packages):
    """The `bin` of an environment of the peer's own, which is made on first use."""
    programs = folder / name / "bin"
    if not programs.exists():
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
        subprocess.run([programs / "pip", "install", "--quiet", *packages], check=True)
    return programs
