"""What followed a run: its repairs and probes, and who has seen its held-out cases."""

from collections.abc import Iterator

from django.db.models import Q, QuerySet

from adjudication.errors import InputError
from adjudication.judges.exchange import interpret
from adjudication.judges.repair_words import described
from adjudication.models import Exposure, Member, Reach, Repair, Run, Study
from adjudication.review.held_out import held_out_cases
from adjudication.runs.probes import PROBES, originals_of
from adjudication.runs.readings import call_readings, readings_of, response_of
from adjudication.studies.repairing import REPAIRS, check_repairable, confirmation_of
from adjudication.vocabulary import Provenance, Split
from reports.follow_ups.proposals import Proposal, proposals_for
from reports.record import frozen_table, rules_of
from reports.stats.common_cases import Side
from reports.stats.follow_ups import ExposureFacts, FollowUps, ProbeFacts, RepairFacts
from reports.stats.parts import Parts, parts_of
from reports.stats.probes import ProbeCall, ProbeResult, compute_probe
from reports.stats.repair import RepairResult, assess
from reports.stats.results import Report
from reports.stored import open_results, stored_figures

MAX_EXPOSURES = 200  # the latest; the study's own page lists them all


def follow_ups_for(actor: Member, run: Run, how: str) -> FollowUps:
    """Shows a repair's confirmation only to someone who has opened it: a sight is an exposure."""
    open_results(actor, run, how)
    study = run.protocol.study
    exposures, own = exposures_of(study), repairs_of(run)
    seen = REPAIRS.filter(confirms__in=own, after__sightings__member=actor)
    return FollowUps(
        repairs_in_use=described(run.judge_version.config),
        parts=_parts(run),
        repairs=[repair_facts(actor, repair, how) for repair in (*seen, *own)],
        probes=[probe_facts(actor, probe, how) for probe in probes_of(run)],
        held_out_cases=held_out_cases(study).count(),
        on_held_out=run.protocol.items.filter(split=Split.HELD_OUT).exists(),
        exposures=[exposure_facts(each) for each in exposures[:MAX_EXPOSURES]],
        exposures_in_all=exposures.count(),
    )


def open_proposals(run: Run, report: Report) -> list[Proposal]:
    """None for a run that cannot be repaired from here."""
    try:
        check_repairable(run)
    except InputError:
        return []
    return proposals_for(report, run.judge_version.config, run.protocol.terms)


def repairs_of(run: Run) -> QuerySet[Repair]:
    return REPAIRS.filter(Q(before=run) | Q(after=run)).order_by("pk")


def probes_of(run: Run) -> QuerySet[Run]:
    return PROBES.filter(protocol=run.protocol, judge_version=run.judge_version).order_by("pk")


def exposures_of(study: Study) -> QuerySet[Exposure]:
    return study.exposures.select_related("member").order_by("-pk")


def exposure_facts(exposure: Exposure) -> ExposureFacts:
    return ExposureFacts(
        at=exposure.created_at,
        member=exposure.member.name,
        how=exposure.how,
        reach=Reach(exposure.reach).value,
        run=exposure.run_id,
    )


def repair_facts(actor: Member, repair: Repair, how: str) -> RepairFacts:
    before, after = repair.before.judge_version, repair.after.judge_version
    old, new = described(before.config), described(after.config)
    confirmation = confirmation_of(repair)
    return RepairFacts(
        id=repair.confirms_id or repair.pk,
        before_run=repair.before_id,
        after_run=repair.after_id,
        before=str(before),
        after=str(after),
        label=Provenance(repair.after.provenance),
        added=[change for change in new if change not in old],
        removed=[change for change in old if change not in new],
        targets=repair.targets,
        held_out=bool(repair.confirms_id),
        left_out=repair.left_out,
        confirming_runs=[confirmation.before_id, confirmation.after_id] if confirmation else [],
        result=_repair_result(actor, repair, how) if repair.complete else None,
    )


def probe_facts(actor: Member, run: Run, how: str) -> ProbeFacts:
    result = None
    if run.complete:
        open_results(actor, run, how)
        result = stored_figures(run, "probe", ProbeResult, lambda: _probe_result(run))
    return ProbeFacts(
        id=run.pk,
        kind=run.probe_plan.probe.kind,
        judge=str(run.judge_version),
        state=run.state,
        result=result,
    )


def probe_calls(run: Run, **which: object) -> Iterator[ProbeCall]:
    """Each stored reply is read again, which gives the manner of a prefilled one as well."""
    plan = run.probe_plan
    readings = readings_of(run).filter(**which).select_related("attempt", "call__trial__item")
    in_order = readings.order_by("call__trial__item__position", "call__trial__number", "call")
    for reading in in_order.iterator(500):
        assert reading.attempt
        reply = interpret(plan.config, response_of(reading.attempt))
        call = reading.call
        yield ProbeCall(call.trial.item.position, call.condition, *plan.read(reply, call.condition))


def _probe_result(run: Run) -> ProbeResult:
    calls, label = list(probe_calls(run)), Provenance(run.provenance)
    return compute_probe(run.probe_plan, originals_of(run.protocol), calls, label)


def _repair_result(actor: Member, repair: Repair, how: str) -> RepairResult:
    runs = (repair.before, repair.after)
    for run in runs:
        open_results(actor, run, how)

    def compute() -> RepairResult:
        before, after = (
            Side(name, frozen_table(run), run.protocol.terms)
            for name, run in zip(("Before", "After"), runs, strict=True)
        )
        return assess(before, after, repair.targets, held_out=bool(repair.confirms_id))

    return stored_figures(repair.after, f"repair {repair.pk}", RepairResult, compute)


def _parts(run: Run) -> Parts | None:
    config = run.judge_version.config
    plan = run.protocol.terms.plan_for(config) if config.repairs_in_use else None
    if plan is None or len(plan.parts) == 1:
        return None

    def compute() -> Parts:
        calls = list(call_readings(readings_of(run)))
        return parts_of(plan, calls, frozen_table(run), rules_of(run))

    return stored_figures(run, "parts", Parts, compute)
