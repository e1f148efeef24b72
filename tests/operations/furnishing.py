"""A workspace with one of everything in it. Its texts carry marks by which a leak is seen."""

from types import SimpleNamespace

from adjudication import jobs
from adjudication.content import Content
from adjudication.imports.uploads import hold
from adjudication.judges.config import JudgeConfig
from adjudication.judges.probes import Probe, ProbeKind
from adjudication.limits import Limits
from adjudication.models import (
    Alert,
    ApiToken,
    Event,
    Feed,
    Invitation,
    Job,
    Judge,
    Mark,
    Opinion,
    Purpose,
    Role,
    Sighting,
)
from adjudication.people.links import create_login_link
from adjudication.people.members import invite
from adjudication.people.tokens import create_token
from adjudication.review.decisions import decide_pair
from adjudication.review.grades import grade_case
from adjudication.review.transitions import record_transition
from adjudication.runs.amendments import overrule_expected
from adjudication.runs.judges import save_judge
from adjudication.runs.probes import start_probe
from adjudication.sheets.issuing import issue_sheets
from adjudication.studies.entries import save_variant
from adjudication.studies.repairing import try_repair
from adjudication.tables.cases import VariantRow
from adjudication.vocabulary import Provenance, Severity, Split, Verdict
from reports.exports.tables import create_feed
from reports.models import Choice
from reports.monitoring.sampling import draw_sample
from reports.monitoring.schedules import Plan, set_schedule
from reports.packs.buying import record_decision
from reports.packs.issuing import draft_pack, issue_pack
from reports.packs.records import Choices
from reports.packs.sharing import share_pack
from tests import cast
from tests.judge_server import swayed_by_experts

STUDY, JUDGE, KEY = "Canarystudy", "Canaryjudge", "sk-canary-0123456789"
ODD_TEXT = "Größe €   😀 \\u0000 ' \""


def do_nothing(job):
    return "Done."


def furnish(owner, judge_server):
    judge_server.answer = swayed_by_experts
    author = cast.colleague(owner, f"Author{owner.pk}", Role.LEAD)
    rows = [cast.invoice(n, note=ODD_TEXT) for n in range(6)]
    study = cast.make_study(author, [*rows, cast.invoice(6, split=Split.HELD_OUT)])
    study.name = STUDY
    study.save()
    version = cast.make_judge(owner, judge_server, JUDGE, key=KEY)
    run = cast.settled(cast.start(owner, study, version))
    protocol, case = run.protocol, study.cases.get(key="c0")
    repair = try_repair(actor=owner, run=run, settings={"samples": 3}, targets=["authority"])
    cast.settled(repair.after)
    plan = Probe(kind=ProbeKind.CONTRAST, cases=6)
    probe = start_probe(
        actor=owner, protocol=protocol, judge_version=version, probe=plan, limits=Limits()
    )
    cast.settled(probe)

    vendor = Judge(name=f"{JUDGE} by sheet", provenance=Provenance.VENDOR_REPORTED)
    by_sheet = save_judge(actor=owner, judge=vendor, config=JudgeConfig(kind="sheet"))
    sent_out = issue_sheets(actor=owner, protocol=protocol, judge_version=by_sheet)

    undecided, decided = (
        save_variant(actor=author, case=case, row=VariantRow(cue=cue, content=Content(text=cue)))
        for cue in ("length", "fluency")
    )
    recorded, transition, *_ = run.transitions.all()
    record = record_transition(
        actor=owner,
        transition=recorded,
        original_correct=True,
        variant_correct=False,
        severity=Severity.MINOR,
        rationale=ODD_TEXT,
    )
    draw_sample(actor=owner, run=run, size=2)
    graded, sampled = run.sampled_cases.all()
    grade = grade_case(actor=owner, sampled=graded, mark=Mark.PASS)
    schedule = set_schedule(actor=owner, baseline=run, plan=Plan())
    amendment = overrule_expected(
        actor=owner, protocol=protocol, case_key="c2", expected=Verdict.FAIL, reason="Wrong."
    )
    pack = issue_pack(actor=owner, run=run, choices=Choices())
    link, shared = share_pack(actor=owner, pack=pack, recipient="A buyer")
    create_token(actor=owner, name="Script", days=1)
    secrets = {
        "shared": shared.split("/")[-2],
        "feeds": create_feed(actor=owner, subject=run, table="calls", days=1),
        "login": create_login_link(user=owner.user).split("/")[-2],
        "join": invite(
            actor=owner, email="new@example.com", role=Role.VIEWER, site_url=""
        ).link.split("/")[-2],
    }
    # By the part of an address that comes before the id.
    things = {
        "alerts": Alert.objects.create(schedule=schedule, topic="drift", text=STUDY),
        "amendments": amendment,
        "answers": hold(
            actor=owner,
            study=study,
            purpose=Purpose.ANSWERS,
            name="b.csv",
            data=b"id\na",
            run=sent_out,
        ),
        "buyer_decisions": record_decision(
            actor=owner, pack=pack, choice=Choice.ACCEPT, reason="Sound."
        ),
        "cases": case,
        "decisions": decide_pair(actor=owner, variant=decided, opinion=Opinion.EQUIVALENT),
        "drafts": draft_pack(actor=owner, run=run, choices=Choices()),
        "events": Event.objects.latest("pk"),
        "feeds": Feed.objects.latest("pk"),
        "files": run.files.create(name="calls.csv", data=bytes(range(256)), author=owner),
        "grades": grade,
        "invitations": Invitation.objects.latest("pk"),
        "items": protocol.items.earliest("position"),
        "jobs": jobs.start_job(owner, STUDY, "/", do_nothing),
        "judges": version.judge,
        "keys": owner.workspace.signing_keys.get(),
        "links": link,
        "members": author,
        "packs": pack,
        "pairs": undecided,
        "people": author,
        "probes": probe,
        "protocols": protocol,
        "records": record,
        "repairs": repair,
        "runs": run,
        "sampled": sampled,
        "schedules": schedule,
        "sheets": sent_out,
        "sightings": Sighting.objects.latest("pk"),
        "studies": study,
        "tokens": ApiToken.objects.latest("pk"),
        "transitions": transition,
        "uploads": hold(
            actor=owner, study=study, purpose=Purpose.CASES, name="a.csv", data=b"case,text\na,b"
        ),
        "variants": undecided,
        "workspaces": owner.workspace,
    }
    cast.eventually(lambda: not Job.objects.filter(state="working").exists())
    return SimpleNamespace(things=things, secrets=secrets, run=run, pack=pack, study=study)
