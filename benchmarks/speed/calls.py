"""Judge calls a second, beside bare aiohttp and Inspect AI.

Each rate runs from the first request that the judge sees until the last result is stored. CPU is
that of the whole process, start-up, import and report included, and of PostgreSQL.
"""

import json
import sys
from datetime import datetime

import requests

from benchmarks.speed import corpus
from benchmarks.speed.processes import (
    HERE,
    JUDGEAUDIT,
    cpu_of_family,
    environment,
    measure,
    mock_judge,
    peer,
)

CALLS, CONCURRENCY, DELAY = 10_002, 256, 0.2
STUDY = """name = "Benchmark"
cases = "{cases}"
rubric = "Approve only sound work."
[judge]
url = "{url}/v1"
model = "mock"
concurrency = {concurrency}
"""
ENDED = "from adjudication.models import Run; print(Run.objects.get().ended_at)"


def write_study(cases, url, concurrency=CONCURRENCY):
    path = cases.with_suffix(".toml")
    path.write_text(STUDY.format(cases=cases.name, url=url, concurrency=concurrency))
    return path


def compare(bench):
    rows = list(corpus.cases(CALLS // 6, bench.seed, size=2000))
    prompts = bench.folder / "prompts.json"
    prompts.write_text(json.dumps([t for _, a, b in rows for t in [a] * 4 + [b] * 2]))
    with mock_judge(DELAY) as url:

        def figures(ended_at, cpu):
            seen = requests.get(url).json()
            assert seen["calls"] == CALLS, seen
            return CALLS / (ended_at - seen["first"]), 1000 * cpu / CALLS

        def of_peer(python, script):
            command = [python, HERE / "peers" / script, prompts, f"{url}/v1", CONCURRENCY]
            ran = measure(command, cwd=bench.folder)
            return figures(float(ran.output.split()[-1]), ran.cpu)

        def ours(database):
            env = environment(*bench.fresh(database))
            measure([*JUDGEAUDIT, "migrate"], env=env)
            study = write_study(corpus.write_cases(bench.folder / "calls.csv", rows), url)
            before = cpu_of_family(bench.postgres_pid)
            cpu = measure([*JUDGEAUDIT, "run", study], env=env).cpu
            cpu += cpu_of_family(bench.postgres_pid) - before
            ended = measure([*JUDGEAUDIT, "shell", "-v0", "-c", ENDED], env=env).output.strip()
            return figures(datetime.fromisoformat(ended).timestamp(), cpu)

        floor, _ = of_peer(sys.executable, "bare_aiohttp.py")
        mine = {database: ours(database) for database in bench.databases}
        python = peer(bench.peers, "inspect", "inspect-ai", "openai") / "python"
        inspect_rate, inspect_cpu = of_peer(python, "inspect_eval.py")
    for database, (rate, cpu) in mine.items():
        work = f"Stored calls a second, {database}"
        yield bench.faster(work, rate, "bare aiohttp", floor, 0.9, unit="/s")
        yield bench.faster(work, rate, "Inspect AI", inspect_rate, 8, unit="/s")
        yield bench.faster(f"CPU a stored call, {database}", cpu, "Inspect AI", inspect_cpu, 10)
