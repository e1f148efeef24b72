import signal
import time
from argparse import Namespace
from contextlib import suppress
from urllib.parse import urlsplit

from django.db import transaction
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from adjudication.errors import InputError
from adjudication.models import Judge, JudgeVersion, Member, Origin, Protocol, Run, RunState, Study
from adjudication.people.accounts import local_owner
from adjudication.runs.control import pause_run, resume_run, start_run
from adjudication.runs.judges import forget_key, save_judge
from adjudication.runs.leases import wake_unattended
from adjudication.studies.cases import save_cases
from adjudication.studies.drafting import draft_variants
from adjudication.studies.editing import save_study
from adjudication.studies.freezing import freeze_protocol
from adjudication.vocabulary import ORIGINAL, Provenance
from judgeaudit import embedded
from judgeaudit.commands.exits import Exit
from judgeaudit.commands.files import refuse_overwriting
from judgeaudit.commands.follow_ups import following_runs, interrupted_audit
from judgeaudit.commands.output import show, write_calls
from judgeaudit.commands.packing import choices_from, write_pack
from judgeaudit.follow_up_file import Wanted
from judgeaudit.study_file import StudyFile, read_study_file
from reports.follow_ups.facts import follow_ups_for
from reports.monitoring.study_file import is_watched, monitor
from reports.packs.issuing import issue_pack
from reports.packs.stored import zip_of
from reports.record import frozen_table
from reports.stored import report_for

stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def main(arguments: Namespace) -> Exit:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    file = read_study_file(arguments.study)
    inputs = (arguments.study, file.cases_path)
    refuse_overwriting(arguments.calls_out, *inputs)
    refuse_overwriting(arguments.pack, *inputs, *filter(None, [arguments.calls_out]))
    actor = local_owner()
    audit = run = _start(actor, file)
    try:
        # Only this run: another that was left unfinished must not be paid for unasked.
        with embedded.worker(lambda: wake_unattended(pk=run.pk)):
            follow(run)
            later = following_runs(actor, audit, file.wanted, file.limits, stderr.print)
            while run.complete and (following := next(later, None)):
                follow(run := following)
    except KeyboardInterrupt:
        with suppress(InputError):
            pause_run(actor=actor, run=run, why="The command was interrupted.")
        stderr.print("Interrupted. Give the same command again to resume.")
        raise
    if not run.complete:
        stderr.print(
            f"The run is {run.state} after {run.calls_done:,} of {run.calls_planned:,} calls."
        )
        stderr.print(f"{run.message}\nNot measured: an unfinished run has no verdict.")
        stderr.print("Give the same command again to resume.")
        return Exit.PAUSED
    run = audit
    for sentence in monitor(actor, run, file.document.calibration, file.document.drift):
        stderr.print(sentence)
    if not is_watched(run):
        forget_key(run.judge_version.judge)
    report = report_for(actor, run, "the run command")
    if arguments.calls_out:
        write_calls(arguments.calls_out, frozen_table(run))
    if arguments.pack:
        pack = issue_pack(actor=actor, run=run, choices=choices_from(arguments))
        write_pack(arguments.pack, zip_of(pack), pack.public_key)
    followed = file.wanted != Wanted() or file.config.repairs_in_use
    return show(
        report, arguments, follow_ups_for(actor, run, "the run command") if followed else None
    )


def follow(run: Run) -> None:
    """Shows progress until the run is no longer running and its worker has let go of it."""
    columns = [BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()]
    message = TextColumn("{task.description}", markup=False)
    with Progress(*columns, message, console=stderr, refresh_per_second=4) as bar:
        task = bar.add_task("", total=run.calls_planned)
        while run.state == RunState.RUNNING:
            time.sleep(0.2)
            run.refresh_from_db(fields=["state", "message", "calls_done", "ended_at"])
            waiting = run.message[:60] if run.state == RunState.RUNNING else ""
            bar.update(task, completed=run.calls_done, description=waiting)


@transaction.atomic
def _start(actor: Member, file: StudyFile) -> Run:
    study = _study(actor, file)
    save_cases(actor=actor, study=study, rows=file.rows, origin=Origin.FILE, mirror=True)
    if file.generate:
        stderr.print(*draft_variants(actor=actor, study=study, cues=file.generate).sentences())
    protocol = freeze_protocol(actor=actor, study=study)
    _say_what_is_left_out(file, protocol)
    version = _judge_version(actor, study, file)
    if audit := interrupted_audit(protocol, version, file.wanted):
        return audit

    unfinished = Run.objects.filter(
        judge_version__judge=version.judge, state__in=[RunState.RUNNING, RunState.PAUSED]
    )
    same = unfinished.filter(protocol=protocol, judge_version=version).first()
    for other in unfinished.filter(state=RunState.RUNNING):
        if other != same:
            pause_run(actor=actor, run=other, why="The study file has changed since.")
    if same is None:
        return start_run(actor=actor, protocol=protocol, judge_version=version, limits=file.limits)
    stderr.print(f"Resuming after {same.calls_done:,} of {same.calls_planned:,} calls.")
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


def _say_what_is_left_out(file: StudyFile, protocol: Protocol) -> None:
    if left_out := sum(row.split not in file.settings.splits for row in file.rows):
        stderr.print(
            f"{left_out:,} cases of the other split are left out. To call on them, set "
            '`split` under [protocol] to "held_out", "development" or "all".'
        )
    if not protocol.items.exclude(cue=ORIGINAL).exists():
        stderr.print(
            "These cases have no variants, so no cue is tested. To draft some, set "
            '`generate = ["length", "authority"]` under [protocol].'
        )
    undecided = protocol.items.filter(equivalence="unresolved").count()
    if undecided and not file.settings.provisional:
        stderr.print(
            f"{undecided:,} variants are undecided and are not called. Decide them in "
            "`judgeaudit serve`, fill in `equivalent`, or set `provisional = true`."
        )
