"""No Docker engine is needed: the compose file is validated, and its commands run as they are."""

import json
import os
import re
import shutil
import subprocess

import pytest
import requests
import yaml

from tests.cast import PASSWORD, eventually
from tests.deployment import COMPOSE_FILE, Deployment
from tests.operations.study import write_study

REQUIRED = {
    "POSTGRES_PASSWORD": "one",
    "REDIS_PASSWORD": "two",
    "JUDGEAUDIT_URL": "https://audit.example.com",
}


def compose_config(folder, variables):
    if not shutil.which("docker-compose"):
        pytest.skip("docker-compose is not installed")
    shutil.copy(COMPOSE_FILE, folder)
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
    options = {"cwd": folder, "env": {"PATH": os.environ["PATH"]}, "text": True}
    return subprocess.run(["docker-compose", "config"], capture_output=True, **options)


def submit(browser, url, **form):
    browser.get(url)
    return browser.post(url, form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})


def test_the_compose_file_is_valid_and_opens_only_the_web_port(tmp_path):
    config = compose_config(tmp_path, REQUIRED)
    assert config.returncode == 0, config.stderr
    services = yaml.safe_load(config.stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    assert services["worker"]["environment"]["REDIS_URL"] == "redis://:two@redis/0"


@pytest.mark.parametrize("missing", REQUIRED)
def test_no_secret_has_a_default(tmp_path, missing):
    config = compose_config(tmp_path, REQUIRED | {missing: ""})
    assert config.returncode != 0
    assert missing in config.stderr


def test_a_company_starts_it_gets_in_and_runs_an_audit(tmp_path, postgresql, broker, judge_server):
    with Deployment(tmp_path, postgresql.new_database(), broker.url) as site:
        web, beat = site.start("web"), site.start("beat")
        site.wait_for("/health/ready/")
        site.check_health("web")

        owner = requests.Session()
        link = site.run("judgeaudit", "workspace", "Acme", "olive@example.com").strip()
        assert "Acme" in owner.get(link).text
        assert owner.get(f"{site.url}/static/site.css").ok
        submit(owner, f"{site.url}/accounts/password/set/", password1=PASSWORD, password2=PASSWORD)

        # With no worker, the command waits and calls no judge itself.
        study = write_study(tmp_path, judge_server)
        words = ["judgeaudit", "run", study, "--json"]
        run = subprocess.Popen(words, env=site.env, stdout=subprocess.PIPE, start_new_session=True)
        site.processes.append(run)
        local_owner = requests.Session()
        local_owner.get(site.run("judgeaudit", "link").strip())
        eventually(lambda: "0 of 60" in local_owner.get(f"{site.url}/workspace/workers/").text)
        assert judge_server.bodies == []
        worker = site.start("worker")
        report = json.loads(run.communicate(timeout=120)[0])
        assert report["calls"] == {"planned": 60, "outcomes": {"verdict": 60}}
        site.wait_for("/health/work/")
        site.check_health("worker")

        # Failed logins are still counted after the web server has been replaced.
        login = f"{site.url}/accounts/login/"
        for _ in range(5):
            submit(requests.Session(), login, login="olive@example.com", password="wrong")
        web.terminate()
        web.wait(30)
        site.start("web")
        site.wait_for("/health/")
        refused = submit(requests.Session(), login, login="olive@example.com", password=PASSWORD)
        assert "Too many failed login attempts" in refused.text

        broker.stop()
        assert site.wait_for("/health/work/", 503).json()["broker"] is False
        assert owner.get(f"{site.url}/studies/").ok
        broker.start()
        for process in (worker, beat):
            process.terminate()
            assert process.wait(60) == 0

    logs = "".join(map(site.log, ("web", "worker", "beat")))
    assert '"route": "/login/<str:token>/"' in logs
    assert not re.search(f"{link.split('/')[-2]}|{PASSWORD}|Invoice 1", logs)
