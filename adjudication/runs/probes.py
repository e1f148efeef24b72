"""Starts probes, which go through the same runner as audits."""

import msgspec
from django.db import transaction

from adjudication.access import require
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.judges.probes import Original, Probe, Subject
from adjudication.limits import Limits
from adjudication.models import Ability, JudgeVersion, Member, Protocol, Run, RunState
from adjudication.runs.completion import complete_run
from adjudication.runs.control import UNFINISHED
from adjudication.runs.leases import wake
from adjudication.runs.planning import store_calls
from adjudication.vocabulary import ORIGINAL, Split

PROBES = Run.with_probes.filter(probe_data__isnull=False).select_related(
    "protocol__study", "judge_version__judge"
)


@transaction.atomic
def start_probe(
    *, actor: Member, protocol: Protocol, judge_version: JudgeVersion, probe: Probe, limits: Limits
) -> Run:
    """If the judge cannot take the probe, it ends at once with no calls, and is "not tested"."""
    require(actor, Ability.LEAD)
    limits.check()
    protocol.check_runnable()
    judge_version.config.check_callable()
    plan = protocol.terms.probe_plan(judge_version.config, probe)
    lock(protocol.study)
    same = PROBES.filter(
        protocol=protocol, judge_version=judge_version, probe_data__kind=probe.kind
    )
    for earlier in same.filter(state__in=UNFINISHED):
        raise InputError(f"{earlier} of this kind is unfinished. Resume or cancel it.")
    run = Run.with_probes.create(
        protocol=protocol,
        judge_version=judge_version,
        provenance=judge_version.judge.provenance,
        state=RunState.RUNNING,
        probe_data=msgspec.to_builtins(probe),
        limits_data=msgspec.to_builtins(limits),
        started_by=actor,
    )
    if plan.obstacle:
        complete_run(run)
    else:
        run.calls_planned = _plan_calls(run)
        run.save(update_fields=["calls_planned"])
        wake(run.pk)
    log(actor, "started a probe", run, judge=str(judge_version), calls=run.calls_planned)
    return run


def originals_of(protocol: Protocol) -> list[Original]:
    """Probes serve to tune a judge, so they never take held-out cases."""
    items = protocol.items.filter(cue=ORIGINAL, split=Split.DEVELOPMENT).order_by("position")
    rows = items.values_list("position", "case_key", "group", "expected")
    return [Original(*row) for row in rows]


def subjects_of(run: Run) -> list[Subject]:
    return run.probe_plan.subjects(originals_of(run.protocol), run.protocol.terms.settings.seed)


def _plan_calls(run: Run) -> int:
    plan = run.probe_plan
    subjects = {subject.position: subject for subject in subjects_of(run)}
    shown = {
        position for subject in subjects.values() for position in subject if position is not None
    }
    items = list(run.protocol.items.filter(position__in=shown).select_related("case"))
    cases = {item.position: (item.content, item.expected) for item in items}
    counts = {item.pk: plan.probe.repeats for item in items if item.position in subjects}
    return store_calls(
        run,
        counts,
        plan.parts,
        lambda item, part: plan.request(subjects[item.position], part, cases),
    )
