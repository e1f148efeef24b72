"""Breaks a deployment while it works, and checks that nothing is lost, doubled or changed.

    python -m benchmarks.drill [--short] [--runs N]

It starts all that it needs on loopback, prints its figures as JSON, and exits 1 if a check fails.
"""

import argparse
import json
import os
import signal
import sys
import tempfile
from dataclasses import dataclass, replace
from importlib import import_module

import django

from benchmarks.drill_judge import Judge
from tests.deployment import Deployment
from tests.services import PostgreSQL, Redis


@dataclass(frozen=True)
class Size:
    calls: int = 100_000
    runs: int = 4  # more than there are threads to work on them, so that a newcomer must queue
    workers: int = 3
    concurrency: int = 32
    latency: float = 0.1
    reviewers: int = 50
    thinking: float = 10
    patience: float = 1800


SHORT = Size(calls=5_000, concurrency=4, reviewers=10, thinking=3, patience=600)


def drill(size):
    with (
        tempfile.TemporaryDirectory() as folder,
        Judge(size.latency).running() as judge,
        PostgreSQL(durable=True) as database,
        Redis() as broker,
        Deployment(
            folder,
            database.url,
            broker.url,
            JUDGEAUDIT_ALLOW_PRIVATE_JUDGES="true",
            CELERY_WORKER_CONCURRENCY="1",
        ) as deployment,
    ):
        os.environ.update(deployment.env, DJANGO_SETTINGS_MODULE="judgeaudit.settings")
        django.setup()
        steps = import_module("benchmarks.drill_steps")  # it needs the models
        return steps.Drill(size, deployment, database, broker, judge).perform()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true", help=f"{SHORT.calls:,} calls")
    parser.add_argument("--runs", type=int, default=Size.runs, help="that share the calls")
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    result = drill(replace(SHORT if arguments.short else Size(), runs=arguments.runs))
    print(json.dumps(result, indent=2))
    sys.exit(not all(result["checks"].values()))
