"""Takes the sample through the chain. Its reviewers, like its vendors, are simulated."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.db import transaction

from adjudication.directions import Direction
from adjudication.judges.config import JudgeConfig
from adjudication.judges.prompts import Criterion
from adjudication.limits import Limits
from adjudication.models import (
    EquivalenceDecision,
    Judge,
    JudgeVersion,
    Member,
    Opinion,
    Origin,
    Repair,
    Role,
    Run,
    Study,
    TransitionRecord,
)
from adjudication.people.accounts import create_user
from adjudication.protocol import Settings
from adjudication.review.standing import restate
from adjudication.review.transitions import expected_correctness, record_transition
from adjudication.runs.control import start_run
from adjudication.runs.judges import save_judge
from adjudication.studies.cases import save_cases
from adjudication.studies.drafting import draft_variants
from adjudication.studies.editing import save_study
from adjudication.studies.freezing import freeze_protocol
from adjudication.studies.repairing import REPAIRS, confirm_repair, try_repair
from adjudication.tables.cases import CaseRow
from adjudication.vocabulary import CUES, DecisionKind, Provenance, Severity, Split
from judgeaudit.demo.sample import CRITERIA, RUBRIC, sample_cases
from judgeaudit.demo.vendors import STEADY, SWAYED, VendorServer, serve_vendors
from reports.follow_ups.facts import open_proposals
from reports.stored import report_for

AUTHOR, REVIEWER = "Sample author (simulated)", "Sample reviewer (simulated)"
OPEN_PAIRS_A_CUE = 3
OPEN_TRANSITIONS = 12
RECORDS = {
    Direction.FALSE_APPROVAL: (Severity.MAJOR, "The defect is still there, and would go through."),
    Direction.FALSE_REJECTION: (Severity.MINOR, "Sound work would be sent back for no reason."),
    Direction.BECAME_RIGHT: (Severity.NONE, "The later verdict is the right one."),
}


def start_vendors(owner: Member) -> VendorServer:
    """On their earlier port if it is free, so that the sample's judges can be run again."""
    earlier = owner.workspace.judges.filter(name=STEADY.name).first()
    try:
        return serve_vendors(urlsplit(earlier.latest.config.url).port or 0 if earlier else 0)
    except OSError:
        return serve_vendors()


@transaction.atomic
def sample_runs(owner: Member, vendors_url: str) -> list[Run]:
    """The steady vendor's run and the swayed one's, started unless they are complete."""
    study = owner.workspace.studies.filter(is_sample=True).first() or _create_study(owner)
    protocol = study.protocols.order_by("number").first() or freeze_protocol(
        actor=owner, study=study
    )
    runs = []
    for vendor in (STEADY, SWAYED):
        version = _judge(owner, vendor.name, JudgeConfig(url=vendors_url, model=vendor.model))
        earlier = protocol.runs.filter(judge_version__judge=version.judge).order_by("pk")
        run = earlier.filter(state="complete").first()
        run = run or earlier.filter(judge_version=version, state="running").first()
        limits = Limits(concurrency=32)
        runs.append(
            run or start_run(actor=owner, protocol=protocol, judge_version=version, limits=limits)
        )
    return runs


def sample_repair(owner: Member, run: Run, follow: Callable[[Run], None]) -> Repair:
    """Takes all that the report proposes, and returns its confirmation on held-out cases."""
    repair = REPAIRS.filter(before=run).order_by("pk").first()
    if repair is None:
        proposal = open_proposals(run, report_for(owner, run, "the demo"))[-1]
        repair = try_repair(
            actor=owner, run=run, settings=proposal.settings, targets=proposal.targets
        )
    follow(repair.after)
    confirmation = confirm_repair(actor=owner, repair=repair)
    follow(confirmation.before)
    follow(confirmation.after)
    return confirmation


@transaction.atomic
def record_transitions(study: Study) -> None:
    """Records most changed verdicts by a fixed rule, and leaves the rest for a visitor."""
    if TransitionRecord.objects.filter(transition__study=study).exists():
        return
    reviewer = _person(study.workspace_id, REVIEWER, Role.REVIEWER)
    for transition in study.transitions.order_by("item__content_digest", "run")[OPEN_TRANSITIONS:]:
        severity, rationale = RECORDS[Direction(transition.direction)]
        if severity is Severity.MAJOR and transition.item.difficulty == "borderline":
            severity, rationale = Severity.MINOR, "A small defect would go through."
        original_correct, variant_correct = expected_correctness(transition)
        record_transition(
            actor=reviewer,
            transition=transition,
            original_correct=bool(original_correct),
            variant_correct=bool(variant_correct),
            severity=severity,
            rationale=f"Simulated record. {rationale}",
        )


def _create_study(owner: Member) -> Study:
    author = _person(owner.workspace_id, AUTHOR, Role.LEAD)
    study = save_study(
        actor=author,
        study=Study(
            name="Invoice and contract checks (simulated)",
            decision=DecisionKind.PASS_FAIL,
            rubric=RUBRIC,
            is_sample=True,
        ),
        criteria=[Criterion(name, description) for name, description in CRITERIA.items()],
        settings=Settings(
            selection="Fictional cases, generated by seed. Half of them are defective.",
            expected_checked_by="Nobody: each defect was planted by the generator.",
        ),
    )
    fields = ("key", "content", "expected", "expected_reason", "task_type", "difficulty", "split")
    rows = [CaseRow(**{name: getattr(case, name) for name in fields}) for case in sample_cases()]
    save_cases(actor=author, study=study, rows=rows, origin=Origin.FILE)
    draft_variants(actor=author, study=study, cues=CUES)
    _decide_most_pairs(study, _person(owner.workspace_id, REVIEWER, Role.REVIEWER))
    return study


def _decide_most_pairs(study: Study, reviewer: Member) -> None:
    development = study.variants.filter(case__split=Split.DEVELOPMENT).order_by("pk")
    left_open = [
        variant.pk
        for offset, cue in enumerate(CUES)
        for variant in list(development.filter(cue=cue))[offset::37][:OPEN_PAIRS_A_CUE]
    ]
    EquivalenceDecision.objects.bulk_create(
        EquivalenceDecision(
            variant=variant,
            author=reviewer,
            opinion=Opinion.EQUIVALENT,
            reason="Simulated decision: no person read this pair.",
            blind=True,
        )
        for variant in study.variants.exclude(pk__in=left_open)
    )
    restate(study, study.variants.all())


def _person(workspace_id: int, name: str, role: Role) -> Member:
    members = Member.objects.filter(workspace=workspace_id)
    return members.filter(name=name).first() or members.create(
        workspace_id=workspace_id,
        name=name,
        role=role,
        user=create_user(email=f"{role}@sample.invalid"),
    )


def _judge(owner: Member, name: str, config: JudgeConfig) -> JudgeVersion:
    judge = owner.workspace.judges.filter(name=name).first()
    for version in judge.versions.order_by("number") if judge else []:
        if version.config == config and version.judge.key_url == config.url:
            return version
    judge = judge or Judge(name=name, vendor=name, provenance=Provenance.SIMULATED)
    return save_judge(actor=owner, judge=judge, config=config)
