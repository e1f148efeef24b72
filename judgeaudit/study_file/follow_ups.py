"""Carries out a study file's probes and repair, one run after another."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import msgspec

from adjudication.errors import InputError
from adjudication.limits import Limits
from adjudication.models import JudgeVersion, Member, Protocol, Repair, Run, RunState
from adjudication.runs.control import resume_run
from adjudication.runs.probes import start_probe
from adjudication.studies.repairing import confirm_repair, try_repair
from judgeaudit.study_file.wanted import Wanted, WantedRepair
from reports.follow_ups.facts import open_proposals, probes_of, repair_facts
from reports.follow_ups.proposals import findings_of
from reports.stored import report_for

HOW = "the run command"
OPEN = (RunState.RUNNING, RunState.PAUSED)


def interrupted_audit(protocol: Protocol, version: JudgeVersion, wanted: Wanted) -> Run | None:
    """The judge's last audit, if it is complete and something that followed it is not."""
    same = {"judge_version__judge": version.judge, "judge_version__digest": version.digest}
    audit = protocol.runs.filter(**same).order_by("pk").last()
    if not (audit and audit.complete):
        return None
    tried = audit.repairs.all() if wanted.repair else Repair.objects.none()
    repairs = [*tried, *Repair.objects.filter(confirms__in=tried)]
    runs = [run for repair in repairs for run in (repair.before, repair.after)]
    runs += probes_of(audit) if wanted.probes else []
    return audit if any(run.state in OPEN for run in runs) else None


def following_runs(
    actor: Member, audit: Run, wanted: Wanted, limits: Limits, say: Callable[[str], None]
) -> Iterator[Run]:
    """Starts or resumes each. The caller sees one through before asking for the next.

    What cannot be done is said and skipped, since the audit has been paid for and must be shown.
    """
    for probe in wanted.probes:
        same = probes_of(audit).filter(
            probe_data=msgspec.to_builtins(probe), started_at__gte=audit.started_at
        )
        try:
            run = same.exclude(state=RunState.CANCELLED).last() or start_probe(
                actor=actor,
                protocol=audit.protocol,
                judge_version=audit.judge_version,
                probe=probe,
                limits=limits,
            )
        except InputError as error:
            say(f"The {probe.kind} probe was not run. {error}")
        else:
            say(f"{run}: {probe.kind.label.lower()}.")
            yield _going(actor, run, limits)
    if wanted.repair:
        try:
            yield from _repair(actor, audit, wanted.repair, limits, say)
        except InputError as error:
            say(f"The repair went no further. {error}")


def _repair(
    actor: Member, audit: Run, wanted: WantedRepair, limits: Limits, say: Callable[[str], None]
) -> Iterator[Run]:
    report = report_for(actor, audit, HOW)
    settings, targets = wanted.settings, findings_of(report)
    if not settings:
        proposals = open_proposals(audit, report)
        if not proposals:
            raise InputError("The report proposes none.")
        settings, targets = proposals[-1].settings, proposals[-1].targets
    repair = try_repair(
        actor=actor, run=audit, settings=settings, targets=wanted.targets or targets, limits=limits
    )
    say(f"{repair}: running {repair.after.judge_version} on the same cases.")
    yield _going(actor, repair.after, limits)
    if wanted.confirm:
        confirmation = confirm_repair(actor=actor, repair=repair, limits=limits)
        say(f"{repair}: running both versions on held-out cases.")
        for run in (confirmation.before, confirmation.after):
            yield _going(actor, run, limits)
        # Opening it, which is on the record, is what lets the report show it.
        repair_facts(actor, confirmation, HOW)


def _going(actor: Member, run: Run, limits: Limits) -> Run:
    run.refresh_from_db()
    if run.state in OPEN:
        with suppress(InputError):  # it may have ended this moment
            resume_run(actor=actor, run=run, limits=limits)
    return run
