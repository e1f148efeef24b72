"""Label Studio on SQLite, with its telemetry off, doing the review desk's work."""

import json
import os
import subprocess
import time
from statistics import median

from benchmarks.speed.processes import peer, running, wait_for
from benchmarks.speed.site import call, checked
from benchmarks.speed.timing import IMPORTS, p95, timed
from tests.services import free_port

QUIET = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
    "LOG_LEVEL": "WARNING",
}
CONFIG = """<View><Text name="original" value="$original"/><Text name="variant" value="$variant"/>
<Choices name="opinion" toName="variant"><Choice value="equivalent"/><Choice value="not"/></Choices>
</View>"""
AS_JSON = {"Content-Type": "application/json"}
RESULT = [
    {"from_name": "opinion", "to_name": "variant", "type": "choices"}
    | {"value": {"choices": ["equivalent"]}}
]


def figures(bench, rows):
    """Milliseconds, by the name of the work."""
    program, port = peer(bench.peers, "label-studio", "label-studio") / "label-studio", free_port()
    url = f"http://127.0.0.1:{port}"
    command = [
        *(program, "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", port),
        *("--data-dir", bench.folder / "label-studio", "--username", "a@example.com"),
        *("--password", "benchmark", "--user-token", "benchmark", "--enable-legacy-api-token"),
    ]

    def api(method, path, **options):
        return checked(call(method, f"{url}/api/{path}", "Token benchmark", **options))

    def project():
        return api("POST", "projects", json={"title": "Pairs", "label_config": CONFIG}).json()["id"]

    def next_and_submit():
        task = api("GET", f"projects/{to_decide}/next").json()["id"]
        api("POST", f"tasks/{task}/annotations", json={"result": RESULT})

    tasks = [{"data": {"original": a, "variant": b}} for _, a, b in rows]
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    started = time.perf_counter()
    with running(command, env=os.environ | QUIET, **silent) as process:
        wait_for(f"{url}/user/login/", process)
        found = {"start": 1000 * (time.perf_counter() - started)}
        projects, decided = [project() for _ in range(IMPORTS)], project()
        to_decide, body = projects[0], {"data": json.dumps(tasks).encode(), "headers": AS_JSON}
        found["import"] = median(
            timed(api, "POST", f"projects/{p}/import", **body) for p in projects
        )
        found["pair"] = p95(next_and_submit)
        found["list"] = p95(api, "GET", f"tasks?project={to_decide}&page=7&page_size=50")
        annotated = [task | {"annotations": [{"result": RESULT}]} for task in tasks]
        api("POST", f"projects/{decided}/import", json=annotated)
        found["export"] = timed(api, "GET", f"projects/{decided}/export?exportType=CSV")
    return found
