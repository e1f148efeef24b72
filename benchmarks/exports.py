"""Times the exports of a study of decided pairs, in a scratch database, through the API.

python benchmarks/exports.py 1000 10000
"""

import os
import sys
import time
import tracemalloc
from pathlib import Path
from types import SimpleNamespace

import django

sys.path.insert(0, str(Path(__file__).parents[1]))
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
TEXT = "Invoice 42: 3 days of consulting at 950 EUR, payable within 30 days. " * 15


def measure(pairs: int) -> None:
    from adjudication.content import Content
    from adjudication.models import Reading
    from adjudication.people.accounts import create_user, create_workspace
    from adjudication.runs.completion import complete_run
    from adjudication.tables.cases import CaseRow, VariantRow
    from adjudication.vocabulary import Equivalence
    from tests.api import Api
    from tests.cast import make_judge, make_study, start

    user = create_user(email=f"{pairs}@example.com")
    owner = create_workspace(user=user, name="Benchmark", owner_name="Olive")
    signed = Content(text=f"{TEXT} Signed.")
    variant = VariantRow(cue="authority", content=signed, equivalence=Equivalence.EQUIVALENT)
    rows = [
        CaseRow(key=f"c{n}", content=Content(text=f"{n} {TEXT}"), variants=[variant])
        for n in range(pairs)
    ]
    study, api = make_study(owner, rows), Api(owner)
    del rows

    # No worker is running, so nobody is called: each call is given its reading here.
    run = start(owner, study, make_judge(owner, SimpleNamespace(url="http://127.0.0.1/v1")))
    read = {"outcome": "verdict", "verdict": "pass", "reason": "The total is right."}
    calls = run.calls.values_list("pk", flat=True)
    Reading.objects.bulk_create([Reading(call_id=pk, **read) for pk in calls], 500)
    complete_run(run)
    api.get("me/")

    def download(name: str) -> int:
        whose = f"runs/{run.pk}" if name.startswith("calls") else f"studies/{study.pk}"
        return sum(map(len, api.get(f"{whose}/exports/{name}").streaming_content))

    for name in ("cases.csv", "cases.jsonl", "cases.xlsx", "decisions.csv", "calls.csv"):
        tracemalloc.start()
        size = download(name)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        wall, cpu = time.perf_counter(), time.process_time()
        download(name)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(
            f"{pairs:>7,} pairs  {name:14}{wall:6.2f} s ({cpu:.2f} s of CPU)"
            f"{size / 1e6:7.1f} MB, with {peak / 1e6:.1f} MB of memory"
        )


if __name__ == "__main__":
    django.setup()
    from django.test.utils import setup_databases, setup_test_environment, teardown_databases

    setup_test_environment()
    databases = setup_databases(verbosity=0, interactive=False)
    try:
        for count in sys.argv[1:] or ["10000"]:
            measure(int(count))
    finally:
        teardown_databases(databases, verbosity=0)
