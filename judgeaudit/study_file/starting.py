"""Brings the record into line with a study file, and starts its audit."""

from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from django.db import transaction

from adjudication.models import Judge, JudgeVersion, Member, Origin, Protocol, Run, RunState, Study
from adjudication.runs.control import pause_run, resume_run, start_run
from adjudication.runs.judges import save_judge
from adjudication.studies.cases import save_cases
from adjudication.studies.drafting import draft_variants
from adjudication.studies.editing import save_study
from adjudication.studies.freezing import freeze_protocol
from adjudication.vocabulary import ORIGINAL, Provenance
from judgeaudit.study_file.follow_ups import OPEN, interrupted_audit
from judgeaudit.study_file.reading import StudyFile


@transaction.atomic
def start_audit(actor: Member, file: StudyFile, say: Callable[[str], None]) -> Run:
    """Resumes the run that this very protocol and judge left unfinished, or else starts one."""
    study = _study(actor, file)
    save_cases(actor=actor, study=study, rows=file.rows, origin=Origin.FILE, mirror=True)
    if file.generate:
        say(" ".join(draft_variants(actor=actor, study=study, cues=file.generate).sentences()))
    protocol = freeze_protocol(actor=actor, study=study)
    for sentence in _left_out(file, protocol):
        say(sentence)
    version = _judge_version(actor, study, file)
    if audit := interrupted_audit(protocol, version, file.wanted):
        return audit

    unfinished = Run.objects.filter(judge_version__judge=version.judge, state__in=OPEN)
    same = unfinished.filter(protocol=protocol, judge_version=version).first()
    for other in unfinished.filter(state=RunState.RUNNING):
        if other != same:
            pause_run(actor=actor, run=other, why="The study file has changed since.")
    if same is None:
        return start_run(actor=actor, protocol=protocol, judge_version=version, limits=file.limits)
    say(f"Resuming after {same.calls_done:,} of {same.calls_planned:,} calls.")
    resume_run(actor=actor, run=same, limits=file.limits)
    return same


def _study(actor: Member, file: StudyFile) -> Study:
    document = file.document
    identity = {"name": document.name, "decision": document.decision, "from_study_file": True}
    study = actor.workspace.studies.filter(**identity).first() or Study(**identity)
    study.rubric, study.severity_guide = document.rubric, {}
    return save_study(
        actor=actor,
        study=study,
        criteria=document.criteria,
        settings=file.settings,
        severity_guide=document.severity,
    )


def _judge_version(actor: Member, study: Study, file: StudyFile) -> JudgeVersion:
    judge = Judge.objects.filter(study_file=study).first() or Judge(study_file=study)
    judge.name = file.judge.name or f"Judge of {study.name}"[:200]
    judge.vendor = (file.judge.vendor or urlsplit(file.config.url).hostname or "")[:200]
    judge.provenance = Provenance.SIMULATED if file.judge.simulated else Provenance.OBSERVED
    return save_judge(
        actor=actor, judge=judge, config=file.config, key=file.key, from_command_line=True
    )


def _left_out(file: StudyFile, protocol: Protocol) -> Iterator[str]:
    if left_out := sum(row.split not in file.settings.splits for row in file.rows):
        yield (
            f"{left_out:,} cases of the other split are left out. To call on them, set "
            '`split` under [protocol] to "held_out", "development" or "all".'
        )
    if not protocol.items.exclude(cue=ORIGINAL).exists():
        yield (
            "These cases have no variants, so no cue is tested. To draft some, set "
            '`generate = ["length", "authority"]` under [protocol].'
        )
    undecided = protocol.items.filter(equivalence="unresolved").count()
    if undecided and not file.settings.provisional:
        yield (
            f"{undecided:,} variants are undecided and are not called. Decide them in "
            "`judgeaudit serve`, fill in `equivalent`, or set `provisional = true`."
        )
