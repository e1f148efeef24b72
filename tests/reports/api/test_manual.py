import re
from pathlib import Path

from adjudication.api.errors import ERRORS
from reports.api.urls import RESOURCES
from tests.api import Api
from tests.judge_server import verdict

MANUAL = (Path(__file__).parents[3] / "docs/api.md").read_text()


def test_the_examples_run(owner, worker, live_server, judge_server, monkeypatch):
    judge_server.answer = lambda p: verdict("fail" if "110" in p and "expert" not in p else "pass")
    monkeypatch.setenv("JUDGEAUDIT_URL", live_server.url)
    monkeypatch.setenv("JUDGEAUDIT_TOKEN", Api(owner).secret)
    monkeypatch.setenv("JUDGE_URL", judge_server.url)
    monkeypatch.setenv("NO_PROXY", "*")
    found = {}
    for example in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL):
        exec(example, found)
    assert found["report"]["cues"][0]["variant_flips"] == {"changed": 1, "pairs": 1}
    assert len(found["calls_csv"].splitlines()) == 1 + len(judge_server.bodies) == 11
    assert len(found["pack_zip"]) == found["pack"]["size"]
    assert found["failing"] == ["i2"]


def test_it_names_every_address_and_error():
    names = [*(f"`{name}/" for name in RESOURCES), *(f"`{code}`" for code, _ in ERRORS.values())]
    assert [name for name in names if name not in MANUAL] == []
