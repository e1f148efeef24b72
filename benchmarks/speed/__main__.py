"""Times judgeaudit beside its peers, on loopback and on Linux, and prints the ratios."""

import argparse
import os
import secrets
import signal
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed import calls, desk, features, large
from tests.services import PostgreSQL

PARTS = {"calls": calls, "desk": desk, "large": large, "features": features}
DATABASES = ["SQLite", "PostgreSQL"]


@dataclass
class Bench:
    folder: Path
    peers: Path
    seed: int
    databases: list[str]
    postgres: PostgreSQL

    @property
    def postgres_pid(self):
        return int((self.postgres.folder / "data/postmaster.pid").read_text().split()[0])

    def fresh(self, database):
        """An empty home, and the address of an empty database."""
        url = self.postgres.new_database() if database == "PostgreSQL" else ""
        return tempfile.mkdtemp(dir=self.folder), url

    def faster(self, work, ours, peer, theirs, target, unit=" ms"):
        ratio = ours / theirs if unit == "/s" else theirs / ours
        return _row(work, ours, peer, theirs, unit, ratio, f"≥ {target:g}", ratio >= target)

    def within(self, work, ours, peer, theirs, target, unit=" ms"):
        ratio = ours / theirs
        return _row(work, ours, peer, theirs, unit, ratio, f"≤ {target:g}", ratio <= target)


def _row(work, ours, peer, theirs, unit, ratio, target, met):
    ours, theirs = (f"{n:,.{0 if n >= 20 else 1 if n >= 2 else 2}f}{unit}" for n in (ours, theirs))
    result = "met" if met else "**missed**"
    return f"| {work} | {ours} | {peer}: {theirs} | {ratio:.2f} | {target}, {result} |"


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--databases", nargs="+", choices=DATABASES, default=DATABASES)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--peers", type=Path, default=Path(".venv/peers"), help="their own folder")
    given = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is compiled
    print(f"Seed {given.seed}", flush=True)
    with tempfile.TemporaryDirectory() as folder, PostgreSQL(durable=True) as postgres:
        bench = Bench(Path(folder), given.peers.absolute(), given.seed, given.databases, postgres)
        for part in given.only:
            rows = list(PARTS[part].compare(bench))
            print("\n| Work | judgeaudit | Against | Ratio | Target |\n|---|---|---|---|---|")
            print(*rows, sep="\n", flush=True)


main()
