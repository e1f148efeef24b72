import signal
from argparse import Namespace
from contextlib import suppress
from importlib import import_module

from adjudication.errors import InputError
from adjudication.models import Member, Run
from adjudication.people.accounts import local_owner
from adjudication.runs.control import pause_run
from adjudication.runs.judges import forget_key
from adjudication.runs.leases import wake_unattended
from judgeaudit import embedded
from judgeaudit.commands.exits import Exit
from judgeaudit.commands.files import refuse_overwriting
from judgeaudit.commands.output import show, write_calls
from judgeaudit.commands.progress import follow, stderr
from judgeaudit.study_file.follow_ups import HOW, following_runs
from judgeaudit.study_file.monitoring import is_watched, monitor
from judgeaudit.study_file.reading import read_study_file
from judgeaudit.study_file.starting import start_audit
from judgeaudit.study_file.wanted import Wanted
from reports.follow_ups.facts import follow_ups_for
from reports.record import frozen_table
from reports.stored import report_for


def main(arguments: Namespace) -> Exit:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    file = read_study_file(arguments.study)
    refuse_overwriting(arguments, arguments.study, file.cases_path)
    actor = local_owner()
    audit = run = start_audit(actor, file, stderr.print)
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
    for sentence in monitor(actor, audit, file.document.calibration, file.document.drift):
        stderr.print(sentence)
    if not is_watched(audit):
        forget_key(audit.judge_version.judge)
    report = report_for(actor, audit, HOW)
    followed = file.wanted != Wanted() or file.config.repairs_in_use
    follow_ups = follow_ups_for(actor, audit, HOW) if followed else None
    try:
        _write_files(actor, audit, arguments)
    except InputError as error:
        show(report, arguments, follow_ups)
        kept = f"{audit} is kept. To get its files without new calls, use `judgeaudit serve`."
        raise InputError(*error.problems, kept) from error
    return show(report, arguments, follow_ups)


def _write_files(actor: Member, audit: Run, arguments: Namespace) -> None:
    if arguments.calls_out:
        write_calls(arguments.calls_out, frozen_table(audit))
    if arguments.pack:
        # Loaded only now, as typesetting and signing would slow every other run's start.
        import_module("judgeaudit.commands.run_pack").pack_run(actor, audit, arguments)
