"""The API, the study file and `audit`, with the examples that the manual gives."""

import dataclasses
import io
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace
from pypdf import PdfReader

from adjudication.errors import InputError
from adjudication.models import Mark, Sighting
from adjudication.review.grades import grade_case
from reports.monitoring.sampling import draw_sample
from reports.monitoring.schedules import Plan, check_now, set_schedule
from reports.monitoring.watching import keep_schedules
from reports.packs.issuing import issue_pack
from reports.packs.records import Choices
from reports.packs.stored import document_of, zip_of
from reports.packs.verifying import check_records, verify_pack
from tests.cast import (
    audit,
    colleague,
    eventually,
    invoice,
    invoice_study,
    make_judge,
    make_study,
    settled,
    start,
)
from tests.judge_server import verdict

DOCS = Path(__file__).parents[3] / "docs"


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)[1]


def post(client, path, status=201, **body):
    reply = client.post(f"/api/v1/{path}/", body, content_type="application/json")
    assert reply.status_code == status, reply.text
    return reply.json()


def get(client, path):
    return client.get(f"/api/v1/{path}/").json()


def test_a_sample_is_drawn_and_graded_through_the_api(
    owner, outsider, worker, judge_server, client_of
):
    study = invoice_study(owner, 4)
    run, lead = audit(owner, study, judge_server), client_of(owner)
    rae, sam = (client_of(colleague(owner, name)) for name in ("Rae", "Sam"))
    post(client_of(outsider), "samples", 404, run=run.pk, size=9)
    assert post(lead, "samples", run=run.pk, size=9)["size"] == 4

    while work := post(rae, "sampled-cases/next", 200, study=study.pk)["work"]:
        assert work["you_are_blind"]
        assert post(rae, "grades", sampled=work["id"], mark="fail")["blind"]

    assert not Sighting.objects.exclude(run=None).exists()
    assert [len(get(who, "grades")["results"]) for who in (lead, rae, sam)] == [4, 4, 0]
    approvals = get(lead, f"runs/{run.pk}/report")["calibration"]["blind"][0]
    assert (approvals["kind"], approvals["wrong"], approvals["cases"]) == ("false_approvals", 2, 4)


def test_a_schedule_is_kept_through_the_api(owner, outsider, worker, judge_server, client_of):
    run, lead = audit(owner, invoice_study(owner, 30), judge_server), client_of(owner)
    post(lead, "schedules", 400, baseline=run.pk, every_days=0)
    path = f"schedules/{post(lead, 'schedules', baseline=run.pk, checks=2)['id']}"
    post(client_of(outsider), f"{path}/check", 404)
    judge_server.answer = lambda prompt: verdict("pass")

    post(lead, f"{path}/check")

    def finding():
        keep_schedules()
        return get(lead, f"{path}/history")["checks"][0]["finding"]

    assert eventually(finding)["drift"]["date"]["shift"]["estimate"] == [0.5, 0.5]
    (alert,) = get(lead, "alerts")["results"]
    assert get(client_of(outsider), "alerts")["results"] == []
    assert post(lead, f"alerts/{alert['id']}/dismiss", 200)["dismissed_at"]
    assert post(lead, f"{path}/stop", 200)["next_due"] is None


def test_the_lab_gives_the_figures_in_its_manual(owner, client_of):
    client = client_of(owner)
    rows = re.findall(r"\| `(gap=.*?)` \| (.*?) \|", (DOCS / "bias-lab.md").read_text())

    assert len(rows) == 5
    for query, right in rows:
        assert f"better answer {right} of the time" in client.get(f"/lab/?{query}").text
        assert f"{client.get(f'/api/v1/lab/?{query}').json()['expected']['accuracy']:.1%}" == right


@pytest.mark.parametrize("query", ["gap=nan", "samples=0", "trials=9999999999", "noise=loud"])
def test_the_lab_names_a_setting_that_it_refuses(owner, client_of, query):
    for path in ("/lab/", "/api/v1/lab/"):
        reply = client_of(owner).get(f"{path}?{query}")
        assert reply.status_code == 400
        assert query.partition("=")[0] in reply.text


def test_audit_gives_the_win_rate_in_its_manual(command):
    (command.folder / "records.csv").write_text(example("authors.md", "csv"))
    typed, printed = example("authors.md", "console").splitlines()

    done = command(*typed.split()[2:])

    assert printed in done.stdout
    assert "share a family (acme) in 2 of 2 cases" in done.stdout


def test_a_study_file_sets_a_schedule_that_the_command_and_serve_both_keep(command, judge_server):
    rows = [f"c{n},Invoice {n}.{' DEFECT' * (n % 2)}" for n in range(30)]
    (command.folder / "cases.csv").write_text("\n".join(["case,text", *rows]))
    (command.folder / "study.toml").write_text(
        'name = "Invoices"\ncases = "cases.csv"\nrubric = "Approve only sound work."\n'
        f'[judge]\nurl = "{judge_server.url}"\nmodel = "mock"\napi_key_env = "JUDGE_KEY"\n'
        + example("monitoring.md", "toml")
    )
    command.env["JUDGE_KEY"] = "a-made-up-key"

    baseline, again = (json.loads(command("run", "study.toml", "--json").stdout) for _ in range(2))

    assert (baseline["drift"], baseline["calibration"]["open"]) == (None, 30)
    assert (again["drift"]["check"], again["drift"]["drifted"]) == (1, False)

    del command.env["JUDGE_KEY"]
    judge_server.answer = lambda prompt: verdict("pass")
    with closing(sqlite3.connect(command.folder / "home/judgeaudit.sqlite3", 20)) as database:
        with database:
            database.execute("UPDATE adjudication_schedule SET next_due = created_at")
        command.start("serve", "--port", 0)
        (text,) = eventually(
            lambda: database.execute("SELECT text FROM adjudication_alert").fetchone()
        )

    assert text.startswith("Check 2 of 12. The judge has drifted")
    assert judge_server.headers[-1]["Authorization"] == "Bearer a-made-up-key"


def test_a_pack_states_each_finding_and_its_verifier_recounts_them(owner, worker, judge_server):
    rows = [invoice(n, text_author=("acme", "zenith")[n // 2 % 2]) for n in range(32)]
    study = make_study(owner, rows, original_calls=2, variant_calls=1)
    baseline = settled(start(owner, study, make_judge(owner, judge_server, family="acme")))
    judge_server.answer = lambda prompt: verdict("pass")
    schedule = set_schedule(actor=owner, baseline=baseline, plan=Plan(checks=1))
    run = settled(check_now(actor=owner, schedule=schedule).run)
    draw_sample(actor=owner, run=run, size=3)
    grade_case(actor=owner, sampled=run.sampled_cases.first(), mark=Mark.FAIL)
    pack = issue_pack(actor=owner, run=run, choices=Choices())

    contents = verify_pack(zip_of(pack), pack.public_key).contents

    report = contents.report
    assert (report.drift.drifted, report.calibration.blind[0].wrong) == (True, 1)
    assert report.self_preference.own_family.wrong == 8
    pages = PdfReader(io.BytesIO(document_of(pack, "report.pdf"))).pages
    printed = " ".join(word for page in pages for word in page.extract_text().split())
    for words in ("The judge has drifted", "1 of 3 sampled cases blind", "its own family, acme"):
        assert words in printed
    for name, change in [
        ("calibration", {"sample": []}),
        ("drift", {"baseline": None}),
        ("self_preference", {"judge_family": "zenith"}),
    ]:
        altered = dataclasses.replace(contents, context=replace(contents.context, **change))
        with pytest.raises(InputError, match=f"report.{name}"):
            check_records(altered, msgspec.json.encode(report))
