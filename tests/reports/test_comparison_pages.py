import html
import re
from dataclasses import replace

import pytest

from adjudication.content import Content
from adjudication.models import Origin
from adjudication.studies.cases import save_cases
from adjudication.tables.cases import VariantRow
from adjudication.vocabulary import Equivalence
from reports.comparison.sides import comparison_url
from tests.api import Api, rows_in
from tests.cast import colleague, invoice, invoice_study, make_judge, settled, start
from tests.judge_server import by_the_evidence, swayed_by_experts

COUNT_LINK = re.compile(r'<a href="([^"]*/cases/\?[^"]*)">(\d+)</a>')


@pytest.fixture
def run_of(owner, worker, judge_server):
    def run(study, name, answer=by_the_evidence):
        judge_server.answer = answer
        return settled(start(owner, study, make_judge(owner, judge_server, name)))

    return run


def text_of(response):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", response.text)).split())


def test_the_pages_the_api_and_the_tables_give_the_same_numbers(owner, client_of, run_of):
    def gullible(prompt):
        return "Unsure." if "Invoice 0 " in prompt else swayed_by_experts(prompt)

    study, client, api = invoice_study(owner, 24), client_of(owner), Api(owner)
    runs = run_of(study, "Gullible", gullible), run_of(study, "Careful")
    page = client.get(comparison_url(runs))
    compared = api.get("comparison/", run=[run.pk for run in runs])
    assert (
        "On 24 common cases, Careful, version 1 is less swayed than Gullible, version 1 by "
        "authority."
    ) in text_of(page)
    assert "gave no verdict on 6 of 144 calls" in text_of(page)
    assert compared["cues"][0]["differences"][0]["better"] == 1

    for at, (changed, pairs) in enumerate([(12, 23), (0, 24)]):
        path = f"runs/{runs[at].pk}"
        (cue,) = api.get(f"{path}/report/")["cues"]
        assert cue["variant_flips"] == {"changed": changed, "pairs": pairs}
        side = compared["cues"][0]["sides"][at]
        for name in ("variant_flips", "repeat_flips", "ledger", "transitions"):
            assert side[name] == cue[name]
        assert f"{changed}/{pairs}" in text_of(page)
        assert f"{changed}/{pairs}" in text_of(client.get(f"/{path}/report/"))
        for kind in ("csv", "xlsx", "jsonl"):
            (row,) = rows_in(client.get(f"/{path}/exports/cues.{kind}"))
            assert (int(row["changed"]), int(row["pairs"])) == (changed, pairs)
            assert {line: int(row[line]) for line in cue["ledger"]} == cue["ledger"]
            ends = [float(row[f"shift_interval_{end}"]) for end in ("low", "high")]
            assert ends == pytest.approx(cue["shift"]["interval"], abs=1e-12)

    counts = [(html.unescape(url), int(n)) for url, n in COUNT_LINK.findall(page.text)]
    assert len(counts) > 20
    for url, count in counts:
        listed = client.get(url).context["page"].paginator.count
        assert listed == count or "show=calls" in url, url  # those list the texts that were called
    changes = client.get(next(url for url, _ in counts if "show=changed" in url))
    assert "fail, fail, fail, fail → pass, pass fail, fail, fail, fail → fail, fail" in text_of(
        changes
    )
    item = re.search(r'href="([^"]*/items/[^"]*)"', changes.text)[1]
    assert client.get(item).context["item"].case_key == "c1"


def test_two_runs_of_one_judge_cannot_be_told_apart(owner, client_of, run_of):
    study = invoice_study(owner, 2)
    runs = run_of(study, "Same"), run_of(study, "Same")
    page = text_of(client_of(owner).get(comparison_url(runs)))
    assert "We cannot tell them apart: on 2 common cases" in page
    assert all(f"Same, version 1 ({run})" in page for run in runs)


def test_a_refusal_names_the_difference_and_offers_the_shared_cues(owner, client_of, run_of):
    study, client = invoice_study(owner, 2), client_of(owner)
    before = run_of(study, "A")
    longer = VariantRow(
        cue="length", content=Content(text="Long."), equivalence=Equivalence.EQUIVALENT
    )
    save_cases(
        actor=owner, study=study, rows=[replace(invoice(0), variants=[longer])], origin=Origin.FILE
    )
    runs = before, run_of(study, "B")
    difference = "B, version 1 was tested on length variants that A, version 1 was not: case c0."
    page = client.get(comparison_url(runs))
    assert (page.context["differences"], page.context["offered_cues"]) == (
        (difference,),
        ["authority"],
    )
    assert Api(owner).get("comparison/", 422, run=[r.pk for r in runs])["problems"] == [difference]
    assert client.get(comparison_url(runs, ["authority"])).context["comparison"].cases == 2


def test_a_comparison_is_closed_to_reviewers_strangers_and_bad_links(
    owner, outsider, client_of, run_of
):
    study = invoice_study(owner, 1)
    query = f"run={run_of(study, 'A').pk}&run={run_of(study, 'B').pk}"
    people = owner, colleague(owner, "Rae"), outsider
    for path in (f"/compare/?{query}", f"/compare/cases/?{query}"):
        assert [client_of(person).get(path).status_code for person in people] == [200, 403, 404]
    for bad in ("run=x", f"{query}&side=2", f"{query}&show=x", f"run={2**70}", "", "run=1&" * 9):
        assert client_of(owner).get(f"/compare/cases/?{bad}").status_code == 400, bad
    assert client_of(owner).get(f"/compare/?{query}&cue=unknown").status_code == 400


def test_totals_give_an_interval_and_no_verdict(owner, client_of):
    claim = {"cases": 40, "variant_flips": 8, "repeat_flips": 2}
    page = text_of(client_of(owner).get("/compare/totals/", claim))
    for figure in ("8/40 (20%)", "2/40 (5%)", "15.0 points", "−2.9 to +32.4"):
        assert figure in page
    assert Api(owner).get("totals/", **claim)["difference"] == 0.15
    blank = text_of(client_of(owner).get("/compare/totals/", claim | {"repeat_flips": ""}))
    assert "On a plain repeatnot given" in blank
