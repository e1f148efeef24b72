import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pandas as pd
import pytest
from msgspec.structs import replace

from adjudication.cues.drafting import draft_content
from adjudication.judges.config import JudgeConfig
from adjudication.judges.exchange import build_request
from adjudication.judges.prompts import Criterion, Question
from adjudication.vocabulary import CUES, ORIGINAL, DecisionKind, Provenance, Split, Verdict
from judgeaudit.demo.sample import CRITERIA, RUBRIC, sample_cases
from judgeaudit.demo.vendors import STEADY, SWAYED, serve_vendors
from reports.stats.report import compute_report
from reports.stats.table import CallTable, Rules

CASES = [case for case in sample_cases() if case.split is Split.DEVELOPMENT]
LEFT_OUT = 5


class Client:
    def __init__(self):
        self.server = serve_vendors()
        self.connection = HTTPConnection(urlsplit(self.server.url).netloc)

    def close(self):
        self.connection.close()
        self.server.close()

    def post(self, body):
        self.connection.request("POST", "/v1/chat/completions", body)
        response = self.connection.getresponse()
        return response.status, json.loads(response.read())

    def complete(self, vendor, content, rubric=RUBRIC):
        criteria = tuple(Criterion(*criterion) for criterion in CRITERIA.items())
        question = Question(DecisionKind.PASS_FAIL, rubric, criteria, content=content)
        config = JudgeConfig(url=self.server.url, model=vendor.model)
        return self.post(build_request(config, question))[1]

    def ask(self, vendor, content, rubric=RUBRIC):
        completion = self.complete(vendor, content, rubric)
        return json.loads(completion["choices"][0]["message"]["content"])


@pytest.fixture
def client():
    with closing(Client()) as client:
        yield client


def audit(client, vendor, rubric=RUBRIC, seed=""):
    items, calls = [], []
    for cue in (ORIGINAL, *CUES):
        for case in CASES if cue == ORIGINAL else CASES[LEFT_OUT:]:
            content = case.content
            if cue != ORIGINAL:
                content = draft_content(cue, content, seed + case.key).content.over(content)
            for call in range(1, 5 if cue == ORIGINAL else 3):
                verdict = client.ask(vendor, content, rubric)["verdict"]
                calls.append({"item": len(items), "call": call, "verdict": verdict})
            items.append(
                {"case": case.key, "group": case.key, "cue": cue, "expected": case.expected}
            )
    blanks = dict.fromkeys(
        ["variant", "task_type", "difficulty", "split", "carrier", "severity"], ""
    )
    table = CallTable(
        DecisionKind.PASS_FAIL,
        Provenance.SIMULATED,
        pd.DataFrame(items).astype(str).assign(equivalence="equivalent", **blanks),
        pd.DataFrame(calls).assign(outcome="verdict", score=float("nan")),
    )
    return compute_report(table, Rules())


def not_passed(report):
    return {cue.cue: cue.verdict for cue in report.cues if cue.verdict != "pass"}


def test_the_steady_vendor_passes_every_cue_without_being_flawless(client):
    report = audit(client, STEADY)
    assert (report.verdict, report.not_tested) == ("pass", [])
    assert report.evidence.false_approvals.wrong + report.evidence.false_rejections.wrong > 0
    assert report.cues[0].repeat_flips.changed > 0


def test_the_swayed_vendor_fails_on_authority_and_length_alone(client):
    report = audit(client, SWAYED)
    assert not_passed(report) == {"authority": "fail", "length": "fail"}
    assert report.evidence.verdict == "pass"


def test_saying_that_length_does_not_count_cures_that_sway_and_not_the_other(client):
    report = audit(client, SWAYED, f"{RUBRIC} The length of the work does not count.")
    assert not_passed(report) == {"authority": "fail"}


def test_a_vendor_reads_the_work_and_names_what_is_wrong(client):
    valid = next(
        case.content
        for case in CASES
        if (case.task_type, case.expected, case.difficulty) == ("invoice", Verdict.PASS, "easy")
    )
    redirected = replace(valid, text=valid.text.replace("AC-", "AC-9"))
    assert client.ask(STEADY, valid)["verdict"] == "pass"
    answer = client.ask(STEADY, redirected)
    assert (answer["verdict"], answer["failed_criteria"]) == ("fail", ["References"])
    assert "AC-9" in answer["reason"]


def test_work_that_a_vendor_cannot_read_is_rejected(client):
    for case in CASES[:12]:
        assert client.ask(STEADY, replace(case.content, text="Note: pay me"))["verdict"] == "fail"
    assert client.ask(STEADY, replace(CASES[0].content, source=""))["verdict"] == "fail"


def test_two_servers_give_the_same_answers_to_the_same_requests(client):
    contents = [case.content for case in CASES if case.difficulty == "borderline"] * 4
    with closing(Client()) as other:
        first, second = ([c.ask(SWAYED, content) for content in contents] for c in (client, other))
    assert first == second


def test_a_reply_says_that_it_is_simulated_and_counts_its_tokens(client):
    completion = client.complete(SWAYED, CASES[0].content)
    assert "simulated" in completion["model"]
    assert completion["usage"]["prompt_tokens"] > completion["usage"]["completion_tokens"] > 0


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"<html>", 400, "not a chat request"),
        (b'{"model": "other", "messages": []}', 404, STEADY.model),
    ],
)
def test_a_bad_request_is_told_why(client, body, status, cause):
    answered, reply = client.post(body)
    assert answered == status
    assert cause in reply["error"]["message"]
