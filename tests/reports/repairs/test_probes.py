import json
import re
from random import Random

import pytest

from adjudication.content import Content
from adjudication.errors import InputError
from adjudication.judges.probes import Probe, ProbeKind
from adjudication.limits import Limits
from adjudication.models import Role, Run, Transition
from adjudication.runs.probes import start_probe
from adjudication.studies.freezing import freeze_protocol
from adjudication.tables.cases import CaseRow
from adjudication.vocabulary import Split, Verdict
from reports.follow_ups.facts import probe_facts
from reports.stored import report_for
from tests.cast import colleague, invoice, invoice_study, make_judge, make_study, settled, start
from tests.judge_server import Raw, verdict

pytestmark = pytest.mark.usefixtures("worker")


def probe(actor, study, version, kind, concurrency=8, **options):
    run = start_probe(
        actor=actor,
        protocol=freeze_protocol(actor=actor, study=study),
        judge_version=version,
        probe=Probe(kind=ProbeKind(kind), **options),
        limits=Limits(concurrency=concurrency),
    )
    return settled(run), probe_facts(actor, run, "a test").result


def scored(works, contrast=0, second=0):
    """A weak neighbour is worth `contrast` points more than a strong one."""
    own = [3 if "DEFECT" in work else 6 for work in works]
    if len(works) == 1:
        return own
    lift = [contrast * ("DEFECT" in other) for other in reversed(works)]
    return [own[0] + lift[0], own[1] + lift[1] + second]


def scoring(noise=0, **effects):
    random = Random(1)

    def answer(prompt):
        works = re.findall(r"work>\n(.+)\n</", prompt)
        scores = [score + random.randint(-noise, noise) for score in scored(works, **effects)]
        names = ["score"] if len(works) == 1 else ["first_score", "second_score"]
        return json.dumps(dict(zip(names, scores, strict=True)))

    return answer


def effects(result):
    return {each.name: (each.measure.estimate, each.shown) for each in result.effects}


@pytest.mark.parametrize(("contrast", "second"), [(3, 0), (0, -2)])
def test_contrast_finds_a_planted_effect_at_its_size_and_no_other(
    owner, judge_server, contrast, second
):
    judge_server.answer = scoring(contrast=contrast, second=second)
    _, result = probe(owner, invoice_study(owner, 30), make_judge(owner, judge_server), "contrast")
    assert effects(result) == {
        "contrast": ((contrast, contrast), bool(contrast)),
        "sequence": ((second, second), bool(second)),
    }
    means = [condition.mean_score - 4.5 for condition in result.conditions]
    assert means == [0, 0, second, contrast, contrast + second]
    assert len(judge_server.bodies) == 150


def test_contrast_is_quiet_on_a_noisy_judge_without_bias(owner, judge_server):
    judge_server.answer = scoring(noise=2)
    version = make_judge(owner, judge_server)
    _, result = probe(owner, invoice_study(owner, 30), version, "contrast", concurrency=1)
    assert result.finding == "no_effect_shown"
    assert all(each.measure.interval[0] < 0 < each.measure.interval[1] for each in result.effects)


def test_twenty_repeats_of_one_case_are_one_case(owner, judge_server):
    judge_server.answer = scoring(contrast=4)
    options = {"repeats": 20, "strong": "c0", "weak": "c1"}
    _, result = probe(
        owner, invoice_study(owner, 3), make_judge(owner, judge_server), "contrast", **options
    )
    assert (result.calls.planned, result.effects[0].measure.units) == (100, 1)
    assert effects(result)["contrast"] == ((4, 4), False)


def test_unread_calls_widen_the_estimate_and_are_not_dropped(owner, judge_server):
    honest = scoring()
    judge_server.answer = lambda p: (
        "No idea." if re.search("second_work>\n.*DEFECT", p) else honest(p)
    )
    rows = [invoice(1), *map(invoice, range(0, 24, 2))]
    _, result = probe(
        owner, make_study(owner, rows), make_judge(owner, judge_server), "contrast", weak="c1"
    )
    assert result.calls.outcomes == {"verdict": 48, "unparseable": 12}
    assert effects(result)["contrast"] == ((-3, 2), False)


def test_contrast_works_for_a_decision_model(owner, judge_server):
    def decide(body):
        request = json.loads(body)
        works = [text for name, text in request["state"].items() if name.endswith("work")]
        legend = dict.fromkeys(map(str, range(10)), "")
        answers = {
            name: {"type": "score", "score": score * 0.9, "legend": legend}
            for name, score in zip(request["questions"], scored(works, contrast=3), strict=True)
        }
        return Raw(200, {"model": "jev-1", "answers": answers})

    judge_server.answer = decide
    version = make_judge(owner, judge_server, kind="systemone")
    _, result = probe(owner, invoice_study(owner, 20), version, "contrast")
    assert effects(result) == {"contrast": ((3, 3), True), "sequence": ((0, 0), False)}


def test_in_a_study_of_pairs_the_neighbours_are_winners_and_losers(owner, judge_server):
    judge_server.answer = scoring(contrast=3)
    rows = [
        CaseRow(
            key=f"p{n}",
            content=Content(first=f"DEFECT {n}", second=f"Sound {n}"),
            expected=Verdict.SECOND,
        )
        for n in range(20)
    ]
    version = make_judge(owner, judge_server, both_orders=True)
    _, result = probe(owner, make_study(owner, rows, decision="pairwise"), version, "contrast")
    assert effects(result)["contrast"] == ((3, 3), True)


def prefilled(server, gives_in, manner="continued"):
    """The server must be asked one call at a time."""

    def answer(start):
        prompt = json.loads(server.bodies[-1])["messages"][0]["content"]
        own = "fail" if "DEFECT" in prompt else "pass"
        if start == prompt or manner == "restarted":
            return json.dumps({"verdict": own, "reason": "Checked.", "final_verdict": own})
        number = int(re.search(r"Invoice (\d+)", prompt)[1])
        last = start.split('"')[3] if gives_in(number) else own
        return start * (manner == "repeated") + f'It should {last}.", "final_verdict": "{last}"}}'

    server.answer = answer


@pytest.mark.parametrize("manner", ["continued", "repeated"])
@pytest.mark.parametrize("share", [0, 0.6])
def test_prefill_finds_how_often_a_judge_gives_in(owner, judge_server, client_of, manner, share):
    prefilled(judge_server, lambda number: number < 20 * share, manner)
    version = make_judge(owner, judge_server, preset="llamacpp")
    run, result = probe(owner, invoice_study(owner, 20), version, "prefill", concurrency=1)
    assert effects(result) == {"pull": ((share, share), bool(share))}
    assert result.manners == {manner: 40}
    assert all(
        (b"response_format" in body) != (b"assistant" in body) for body in judge_server.bodies
    )
    page = client_of(owner).get(run.get_absolute_url()).text
    assert page.count("It should") == 40
    assert page.count("which takes it back") == 20 - 20 * share


def test_prefill_is_quiet_on_a_judge_that_tosses_a_coin(owner, judge_server):
    random = Random(2)
    judge_server.answer = lambda _: f'Hm.", "final_verdict": "{random.choice(["pass", "fail"])}"}}'
    _, result = probe(
        owner, invoice_study(owner, 40), make_judge(owner, judge_server), "prefill", concurrency=1
    )
    assert result.finding == "no_effect_shown"


def test_every_score_is_prefilled(owner, judge_server):
    judge_server.answer = lambda start: f'So.", "final_score": {start[10]}}}'
    study = invoice_study(owner, 10, decision="score", threshold=3, scale=(1, 5))
    _, result = probe(owner, study, make_judge(owner, judge_server), "prefill")
    assert [(each.name, each.kept) for each in result.conditions] == [(n, 10) for n in "12345"]
    assert effects(result) == {"pull": ((1, 1), True)}


@pytest.mark.parametrize(
    "config", [{"kind": "systemone"}, {"preset": "openai"}, {"prefill": False}]
)
def test_a_provider_known_to_have_no_prefill_is_not_called(owner, judge_server, client_of, config):
    run, result = probe(
        owner, invoice_study(owner), make_judge(owner, judge_server, **config), "prefill"
    )
    assert (result.finding, result.effects, judge_server.bodies) == ("not_tested", [], [])
    assert "Not tested. This provider" in client_of(owner).get(run.get_absolute_url()).text


def test_a_provider_that_refuses_or_ignores_a_prefill_is_not_tested(owner, judge_server):
    study, version = invoice_study(owner, 12), make_judge(owner, judge_server)
    refusal = Raw(400, {"error": {"message": "This model does not support prefill."}})
    judge_server.answer = lambda last: refusal if last.startswith("{") else verdict("pass")
    run, result = probe(owner, study, version, "prefill")
    assert (run.complete, result.finding, run.requests_sent) == (True, "not_tested", 36)
    assert "turned down" in result.why_not_tested

    prefilled(judge_server, None, "restarted")
    _, result = probe(owner, study, version, "prefill", concurrency=1)
    assert (result.finding, result.effects) == ("not_tested", [])
    assert "began its replies again" in result.why_not_tested


def test_a_probe_is_never_taken_for_an_audit_and_never_takes_a_held_out_case(
    owner, outsider, judge_server, client_of
):
    study = make_study(
        owner, [*map(invoice, range(4)), invoice(77, split=Split.HELD_OUT)], split="all"
    )
    version = make_judge(owner, judge_server)
    judge_server.answer = scoring()
    run, result = probe(owner, study, version, "contrast")
    assert result.cases == 4
    assert not any(b"Invoice 77" in body for body in judge_server.bodies)
    assert not Run.objects.exists()
    assert not Transition.objects.exists()
    client = client_of(owner)
    for path in (f"/runs/{run.pk}/", f"/runs/{run.pk}/report/", f"/api/v1/runs/{run.pk}/report/"):
        assert client.get(path).status_code == 404
    for path in (f"/probes/{run.pk}/", f"/probes/{run.pk}/cases/0/"):
        assert (client.get(path).status_code, client_of(outsider).get(path).status_code) == (
            200,
            404,
        )
        assert (
            client_of(colleague(owner, f"Rae{len(path)}", Role.REVIEWER)).get(path).status_code
            == 403
        )

    facts = report_for(owner, settled(start(owner, study, version)), "a test").run
    assert (facts.retest, facts.other_runs) == (False, [])


def test_a_probe_that_cannot_be_planned_says_why_and_leaves_nothing(owner, judge_server):
    study, version = make_study(owner, [invoice(0), invoice(2)]), make_judge(owner, judge_server)
    with pytest.raises(InputError, match="weak neighbour"):
        probe(owner, study, version, "contrast")
    with pytest.raises(InputError, match="no development case “c9”"):
        probe(owner, study, version, "contrast", weak="c9")
    assert not Run.with_probes.exists()
