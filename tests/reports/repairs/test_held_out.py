import pytest
from msgspec.structs import replace

from adjudication.errors import InputError
from adjudication.models import Origin, Role
from adjudication.review.held_out import spent_cases
from adjudication.review.queues import PairQueue
from adjudication.review.sightings import may_read_text, reveal_held_out
from adjudication.studies.cases import save_cases
from adjudication.studies.editing import save_study
from adjudication.studies.repairing import confirm_repair
from adjudication.vocabulary import Equivalence, Split
from tests.cast import colleague, make_judge, make_study, settled, start
from tests.reports.repairs.setting import finished, held, repaired, signed, swayed_run

pytestmark = pytest.mark.usefixtures("worker")


def add(actor, study, rows, origin=Origin.FILE):
    save_cases(actor=actor, study=study, rows=rows, origin=origin)


def spent(repair):
    return {key: why.value for key, why in spent_cases(repair).items()}


def test_cases_read_before_a_repair_cannot_confirm_it_and_newer_ones_can(
    owner, judge_server, client_of
):
    run = swayed_run(owner, judge_server, 4, held_out=12)
    study = run.protocol.study
    client_of(owner).post(f"/studies/{study.pk}/held-out/")
    repair = repaired(owner, run, strip_labels=True)
    with pytest.raises(InputError, match="may have been tuned on 12"):
        confirm_repair(actor=owner, repair=repair)

    add(owner, study, held(30, first=2000))
    readable = [may_read_text(owner, study.cases.get(key=key)) for key in ("c1000", "c2000")]
    assert readable == [True, False]
    reveal_held_out(actor=owner, study=study)
    confirmation = confirm_repair(actor=owner, repair=repair)
    result = finished(owner, confirmation)
    assert (result.status, result.comparison.cases, confirmation.left_out) == (
        "confirmed",
        30,
        {"seen": 12},
    )
    assert not any(b"Invoice 1000" in body for body in judge_server.bodies)


def test_a_result_that_was_seen_spends_its_cases_for_the_next_repair(owner, judge_server):
    run = swayed_run(owner, judge_server, 4, held_out=10)
    confirmation = confirm_repair(actor=owner, repair=repaired(owner, run, ignore_length=True))
    assert spent(repaired(owner, run, style_apart=True)) == {}
    finished(owner, confirmation)
    assert list(spent(repaired(owner, run, strip_labels=True)).values()) == ["seen"] * 10
    with pytest.raises(InputError, match="tuned on development cases alone"):
        repaired(owner, confirmation.after, strip_labels=True)


def test_each_way_of_tuning_on_a_case_leaves_it_out(owner, judge_server):
    run = swayed_run(owner, judge_server, 4, held_out=3)
    study = run.protocol.study
    add(owner, study, [signed(7)])
    add(owner, study, [signed(0, split=Split.HELD_OUT), signed(7, split=Split.HELD_OUT)])
    add(owner, study, held(1, first=50, group="g"), Origin.FORM)
    add(owner, study, held(1, first=60, group="g"))
    reviewer = colleague(owner, "Rae")
    add(reviewer, study, held(1, first=70), Origin.FORM)
    reveal_held_out(actor=reviewer, study=study)
    study.name = "Renamed"
    save_study(actor=owner, study=study)
    example = {"text": study.cases.get(key="c1001").text, "verdict": "fail"}
    assert spent(repaired(owner, run, examples=[example])) == {
        "c0": "development",
        "c7": "development",
        "c1001": "example",
        "c50": "written",
        "c60": "group",
    }


def test_an_export_by_anyone_spends_them_and_is_reported(owner, judge_server, client_of):
    run = swayed_run(owner, judge_server, 4, held_out=2)
    study, viewer = run.protocol.study, colleague(owner, "Val", Role.VIEWER)
    reply = client_of(viewer).get(f"/api/v1/studies/{study.pk}/exports/cases.csv?held_out=true")
    assert b"Invoice 1000" in reply.getvalue()
    assert set(spent(repaired(owner, run, strip_labels=True)).values()) == {"shared"}
    for path in (run.get_absolute_url(), f"/studies/{study.pk}/held-out/"):
        page = client_of(owner).get(path).text
        assert "Imported them" in page
        assert "Exported them" in page
        assert "Invoice 1000" not in page


def test_a_tuner_does_not_come_upon_a_colleagues_held_out_results(owner, judge_server, client_of):
    study, lee = make_study(owner, held(2), split="held_out"), colleague(owner, "Lee", Role.LEAD)
    run = settled(start(lee, study, make_judge(owner, judge_server)))
    paths = [
        run.get_absolute_url(),
        f"/runs/{run.pk}/report/items/0/",
        f"/api/v1/runs/{run.pk}/calls/",
    ]

    def statuses(member):
        return {client_of(member).get(path).status_code for path in paths}

    assert (statuses(lee), statuses(owner)) == ({200}, {400, 422})
    assert not study.exposures.filter(member=owner, reach="member").exists()
    reveal_held_out(actor=owner, study=study)
    assert statuses(owner) == {200}


def test_held_out_pairs_go_to_reviewers_and_not_to_a_lead(owner):
    study = make_study(owner, held(2, equivalence=Equivalence.UNRESOLVED))
    lee, rae = colleague(owner, "Lee", Role.LEAD), colleague(owner, "Rae")
    assert [PairQueue(member, study).waiting().count() for member in (lee, rae)] == [0, 2]
    save_study(actor=owner, study=study, settings=replace(study.settings, split="held_out"))
    assert PairQueue(lee, study).waiting().count() == 2
