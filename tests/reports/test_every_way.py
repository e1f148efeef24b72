"""Every kind of run, through every way of reading one. They must agree, and keep their secrets."""

import json
import random
import re
from html import unescape
from urllib.parse import urlsplit

import msgspec
import pytest

from adjudication.content import Content
from adjudication.imports.recorded import RecordOptions, import_records, records_for
from adjudication.judges.probes import Probe, ProbeKind
from adjudication.judges.prompts import Criterion
from adjudication.review.grades import grade_case, marks_for
from adjudication.review.transitions import record_transition
from adjudication.runs.amendments import overrule_expected, read_again
from adjudication.runs.probes import start_probe
from adjudication.studies.editing import save_study
from adjudication.tables.cases import CaseRow, VariantRow
from adjudication.tables.reader import read_table
from adjudication.tables.records import RECORD_COLUMNS
from adjudication.vocabulary import DecisionKind, Equivalence, Severity, Split
from reports.monitoring.sampling import draw_sample
from reports.monitoring.schedules import Plan, check_now, set_schedule
from reports.monitoring.watching import read_check
from reports.packs.buying import import_pack
from reports.packs.stored import contents_of, zip_of
from reports.stored import report_for
from tests.adjudication.views import test_vendor_sheets as sheets
from tests.api import Api
from tests.cast import colleague, make_judge, make_study, settled, start
from tests.packs import issue, payload_of
from tests.reports.repairs.setting import repaired

pytestmark = pytest.mark.usefixtures("worker")

SECRET = "Canary"
SETTINGS = {"pass_fail": {}, "score": {"scale": (0, 10), "threshold": 5}, "pairwise": {}}


def study_of(owner, decision, **settings):
    """c0 is confidential, and c1 is held out."""

    def work(words):
        if decision == "pairwise":
            return Content(first=f"{words} first", second=f"{words} second")
        return Content(text=words)

    def row(n):
        words = f"{SECRET if n < 2 else 'Work'} {n}"
        variant = VariantRow(
            cue="length", content=work(f"{words} at length"), equivalence=Equivalence.EQUIVALENT
        )
        return CaseRow(
            key=f"c{n}",
            content=work(words),
            note=words,
            expected=DecisionKind(decision).verdicts[n % 2],
            variants=[variant],
            confidential=n == 0,
            split=Split.HELD_OUT if n == 1 else Split.DEVELOPMENT,
        )

    settings |= SETTINGS[decision] | {"original_calls": 2, "variant_calls": 2}
    study = make_study(owner, list(map(row, range(6))), decision=decision, **settings)
    return save_study(actor=owner, study=study, criteria=[Criterion("Sums"), Criterion("Dates")])


def erratic(decision, unreadable):
    """It answers by lot, and quotes what it was shown."""
    lot = random.Random(1)

    def answer(prompt):
        if lot.random() < unreadable:
            return " ".join(re.findall(SECRET, prompt)) + " No idea."
        said = {"reason": " ".join(re.findall(SECRET, prompt))}
        if "first_score" in prompt:
            return json.dumps(said | {f"{s}_score": lot.randrange(11) for s in ("first", "second")})
        if '"score"' in prompt:
            return json.dumps(said | {"score": lot.randrange(11)})
        return json.dumps(said | {"verdict": lot.choice(DecisionKind(decision).verdicts)})

    return answer


def add_peoples_words(owner, run):
    for transition in run.transitions.filter(is_open=True):
        record_transition(
            actor=owner,
            transition=transition,
            original_correct=True,
            variant_correct=False,
            severity=Severity.MINOR,
            rationale=transition.item.case.note,
        )
    verdict = run.protocol.terms.decision.verdicts[1]
    overrule_expected(
        actor=owner, protocol=run.protocol, case_key="c0", expected=verdict, reason=SECRET
    )
    if report_for(owner, run, "a test").calls.outcomes.get("verdict"):
        draw_sample(actor=owner, run=run, size=4)
    for sampled in run.sampled_cases.all():
        mark, reason = marks_for(sampled)[0], sampled.item.case.note
        grade_case(
            actor=colleague(owner, f"G{sampled.pk}"), sampled=sampled, mark=mark, reason=reason
        )


def follow_links(client, *first):
    """One link of each kind, as far as they lead among the pages of results."""
    waiting, seen = list(first), set()
    while waiting:
        url = urlsplit(waiting.pop())
        kind = re.sub(r"\d+", "", url.path)
        if kind not in seen:
            seen.add(kind)
            page = client.get(url.geturl(), follow=True)
            assert page.status_code == 200, url.geturl()
            if page["Content-Type"].startswith("text/html") and not page.streaming:
                ours = r'href="(/(?:runs|packs|compare|repairs|probes|schedules)/[^".#]*)"'
                waiting += map(unescape, re.findall(ours, page.text))


def read_every_way(owner, outsider, client_of, run):
    add_peoples_words(owner, run)
    report, api = report_for(owner, run, "a test"), Api(owner)
    assert api.get(f"runs/{run.pk}/report/") == json.loads(msgspec.json.encode(report))
    for path in ("calls/", "transitions/", "proposals/", "follow-ups/"):
        api.get(f"runs/{run.pk}/{path}")

    pack = issue(owner, run, confidential=False)
    assert [name for name, data in payload_of(zip_of(pack)).items() if b"Canary" in data] == []
    bought = import_pack(actor=outsider, content=zip_of(pack), public_key=pack.public_key)
    assert contents_of(bought).report == report
    for cue in api.get("comparison/", run=run.pk, pack=pack.pk)["cues"]:
        assert cue["sides"][0] == cue["sides"][1]

    follow_links(client_of(owner), run.get_absolute_url(), f"/compare/?run={run.pk}&pack={pack.pk}")
    follow_links(client_of(outsider), bought.get_absolute_url())
    return report


def imported_again(owner, run, study):
    data = Api(owner).get(f"runs/{run.pk}/exports/calls.csv").getvalue()
    options = RecordOptions(judge="Theirs")
    records = records_for(study, read_table(data, "calls.csv", known=RECORD_COLUMNS), options)
    return import_records(
        actor=owner, study=study, records=records, options=options, name="calls.csv", data=data
    )


def test_a_repaired_and_probed_judge(owner, outsider, client_of, judge_server):
    decision = "pairwise"
    judge_server.answer = erratic(decision, unreadable=0.05)
    first = settled(start(owner, study_of(owner, decision), make_judge(owner, judge_server)))
    baseline = repaired(owner, first, ["length", "original"], average_orders=True).after
    about = {"protocol": first.protocol, "judge_version": baseline.judge_version}
    for kind in ProbeKind:
        settled(start_probe(actor=owner, probe=Probe(kind=kind), limits=first.limits, **about))
    read_again(actor=owner, run=baseline, markers={}, conflict="last", reason=SECRET)
    assert read_every_way(owner, outsider, client_of, baseline).amended


def test_a_watched_judge_that_is_never_read(owner, outsider, client_of, judge_server):
    decision = "pass_fail"
    judge_server.answer = erratic(decision, unreadable=1)
    study = study_of(owner, decision, split="all")
    run = settled(start(owner, study, make_judge(owner, judge_server)))
    check = check_now(actor=owner, schedule=set_schedule(actor=owner, baseline=run, plan=Plan()))
    settled(check.run)
    read_check(check)
    follow_links(client_of(owner), check.schedule.get_absolute_url())
    assert read_every_way(owner, outsider, client_of, check.run).verdict == "inconclusive"


@pytest.mark.parametrize("decision", ["score", "pairwise"])
def test_a_vendors_answers_and_their_export_imported_again(owner, outsider, client_of, decision):
    study, lot = study_of(owner, decision, split="all"), random.Random(1)
    client, run = client_of(owner), sheets.issue(owner, study)
    column, words = (
        ("score", range(11)) if decision == "score" else ("verdict", study.kind.verdicts)
    )
    answers = [
        row | {column: str(lot.choice(words)), "reason": " ".join(re.findall(SECRET, str(row)))}
        for row in sheets.rows(client, run)
    ]
    sheets.hand_in(client, run, answers[1:])
    ours = read_every_way(owner, outsider, client_of, run)
    theirs = read_every_way(owner, outsider, client_of, imported_again(owner, run, study))
    assert (theirs.calls, theirs.cues, theirs.evidence) == (ours.calls, ours.cues, ours.evidence)
