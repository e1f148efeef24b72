"""A running `judgeaudit serve`, used as a browser and a script would use it."""

import re
import subprocess
import time
from contextlib import contextmanager

import requests

from benchmarks.speed.processes import JUDGEAUDIT, environment, measure, running
from tests.pages import form_values

CAST = """
from adjudication.models import Scope
from adjudication.people.accounts import create_user, local_owner
from adjudication.people.links import create_login_link
from adjudication.people.tokens import create_token
owner, user = local_owner(), create_user(email="reviewer@example.com")
reviewer = owner.workspace.members.create(user=user, name="Reviewer", role="reviewer")
print(create_token(actor=owner, name="Benchmark", days=1, scopes=list(Scope)))
print(create_token(actor=reviewer, name="Benchmark", days=1, scopes=[Scope.REVIEW]))
print(create_login_link(user=user, destination="/"))
"""
FRESH_CONNECTION = {"Connection": "close"}


class Site:
    """As one person sees it."""

    def __init__(self, link, pid, env):
        self.url, self.pid, self.env = link.partition("/login/")[0], pid, env
        self.browser = requests.Session()
        self.browser.headers.update(FRESH_CONNECTION)
        self.browser.trust_env = False
        checked(self.browser.get(link))
        self.first_page_at = time.perf_counter()
        self.page("/account/")  # for the form cookie
        self.token = self.reviewer = None

    def page(self, path, **options):
        return checked(self.browser.get(self.url + path.removeprefix(self.url), **options))

    def post(self, path, data=None, **options):
        """Waits for the job, if the form starts one."""
        headers = {"X-CSRFToken": self.browser.cookies["csrftoken"]}
        url = self.url + path.removeprefix(self.url)
        page = checked(self.browser.post(url, data, headers=headers, **options))
        while "/jobs/" in page.url:
            assert 'data-state="failed"' not in page.text, page.text
            time.sleep(0.05)
            page = self.page(page.url)
        return page

    def api(self, method, path, **options):
        url = f"{self.url}/api/v1/{path}"
        return checked(call(method, url, f"Bearer {self.token}", **options))

    def new_study(self):
        study = {"name": "Benchmark", "rubric": "Approve only sound work."}
        return self.api("POST", "studies/", json=study).json()["id"]

    def import_by_page(self, study, path, into="cases"):
        files = {"file": (path.name, path.read_bytes())}
        preview = self.post(f"/studies/{study}/{into}/import/", files=files)
        previewed = re.search(r'name="import" value="(\w+)"', preview.text)[1]
        return self.post(preview.url, form_values(preview.text) | {"import": previewed})

    def import_by_api(self, study, path):
        self.api("POST", f"studies/{study}/import/", data=path.read_bytes())

    def start_run(self, study, judge_url, **limits):
        judge = {"name": "Mock", "config": {"url": f"{judge_url}/v1", "model": "mock"}}
        run = {
            "protocol": self.api("POST", "protocols/", json={"study": study}).json()["id"],
            "judge": self.api("POST", "judges/", json=judge).json()["id"],
            "limits": limits,
        }
        return self.api("POST", "runs/", json=run).json()["id"]

    def state_of(self, run):
        return self.api("GET", f"runs/{run}/").json()["state"]

    def finish(self, run):
        while (state := self.state_of(run)) == "running":
            time.sleep(0.1)
        assert state == "complete", state
        return run


def call(method, url, authorization, **options):
    with requests.Session() as session:
        session.trust_env = False
        session.headers["Authorization"] = authorization
        return session.request(method, url, **options)


def checked(reply):
    assert reply.ok, f"{reply.url}: {reply.status_code} {reply.text[:500]}"
    return reply


@contextmanager
def serving(home, database_url):
    env = environment(home, database_url) | {"JUDGEAUDIT_API_RATE": "1000000"}
    with running([*JUDGEAUDIT, "serve", "--port", 0], env=env, stdout=subprocess.PIPE) as process:
        link = next(line.strip() for line in process.stdout if "/login/" in line)
        site = Site(link, process.pid, env)
        made = measure([*JUDGEAUDIT, "shell", "-v0", "-c", CAST], env=env).output.split()
        site.reviewer = Site(site.url + made[2], process.pid, env)
        site.token, site.reviewer.token = made[:2]
        yield site
