import json

import pytest

from adjudication.errors import InputError
from adjudication.judges.probes import Probe, ProbeKind
from adjudication.runs.probes import start_probe
from adjudication.studies.repairing import confirm_repair
from reports.follow_ups.facts import follow_ups_for
from reports.packs.collecting.from_run import collect
from reports.packs.payload import REPORT, read_records, write_records
from reports.packs.records import Choices
from reports.packs.sealing import seal
from reports.packs.verifying import check_records, verify_pack
from tests.cast import settled
from tests.packs import PUBLIC_KEY, SECRET_KEY, payload_of
from tests.reports.repairs.setting import finished, repaired, swayed_run

pytestmark = pytest.mark.usefixtures("worker")


def packed(actor, run):
    return seal(
        write_records(collect(actor, run, Choices(confidential=False), "salt")), SECRET_KEY
    ).zipped


def forged(files, change):
    """Checks the records as the verifier does, once their issuer has edited them."""
    held = json.loads(files["follow-ups.json"])
    change(held)
    check_records(
        read_records(files | {"follow-ups.json": json.dumps(held).encode()}), files[REPORT]
    )


def test_a_pack_holds_its_repair_spread_and_probes_and_they_cannot_be_misstated(
    owner, judge_server
):
    before = swayed_run(owner, judge_server, 12)
    run = repaired(owner, before, strip_labels=True, samples=3).after
    before.protocol.study.cases.filter(key="c2").update(confidential=True)
    judge_server.answer = lambda last: (
        'As said.", "final_verdict": "pass"}'
        if last.startswith("{")
        else json.dumps({"reason": last[-400:], "score": 5, "first_score": 4, "second_score": 6})
    )
    for kind in ProbeKind:
        about = {"protocol": run.protocol, "judge_version": run.judge_version, "limits": run.limits}
        settled(start_probe(actor=owner, probe=Probe(kind=kind), **about))

    zipped = packed(owner, run)
    contents = verify_pack(zipped, PUBLIC_KEY).contents
    stated, shown = contents.follow_ups.stated, follow_ups_for(owner, run, "a test")
    assert (stated.parts, stated.probes[::-1]) == (shown.parts, shown.probes)
    assert stated.repairs[0].result.targets == shown.repairs[0].result.targets
    assert not any(b"Invoice 2 " in data for data in payload_of(zipped).values())
    pages = b"".join(data for name, data in payload_of(zipped).items() if name.endswith(".html"))
    assert b"Shown second rather than first: +2 points" in pages

    files = write_records(contents)
    forged(files, lambda held: None)
    for cause, change in [
        ("status", lambda held: held["stated"]["repairs"][0]["result"].update(status="confirmed")),
        (
            "held-out cases, but is not",
            lambda held: held["stated"]["repairs"][0].update(held_out=True),
        ),
        ("twice", lambda held: held["stated"]["repairs"][0]["targets"].append("authority")),
        (
            "out of range",
            lambda held: held["probes"][0]["calls"][0]["attempts"][0].update(
                sent_at="0001-01-01T00:00:00+05:00"
            ),
        ),
        ("same protocol", lambda held: held["earlier"][0].pop()),
        ("questions", lambda held: held["stated"]["parts"]["spread"].update(questions=1)),
        (
            "finding",
            lambda held: held["stated"]["probes"][0]["result"].update(finding="effect_shown"),
        ),
        ("that were planned", lambda held: held["probes"][0]["calls"].pop()),
        (
            "does not read as stated",
            lambda held: held["probes"][0]["calls"][1]["reading"].update(verdict="fail"),
        ),
        ("not what its text gives", lambda held: held["probes"][0]["calls"][0].update(request="0")),
    ]:
        with pytest.raises(InputError, match=cause):
            forged(files, change)


def test_a_confirmation_is_recounted_with_its_texts_withheld_and_its_pack_is_an_exposure(
    owner, judge_server
):
    repair = repaired(owner, swayed_run(owner, judge_server, 4, held_out=30), strip_labels=True)
    confirmation = confirm_repair(actor=owner, repair=repair)
    finished(owner, confirmation)
    zipped = packed(owner, confirmation.after)
    stated = verify_pack(zipped, PUBLIC_KEY).contents.follow_ups.stated
    assert stated.repairs[0].result.status == "confirmed"
    assert ("Owner 1", "anyone") in [(each.member, each.reach) for each in stated.exposures]
    assert not any(b"Invoice 1000" in data for data in payload_of(zipped).values())
    with pytest.raises(InputError, match="out of range"):
        forged(
            payload_of(zipped),
            lambda held: held["stated"]["exposures"][0].update(at="9999-12-31T23:00:00-05:00"),
        )
