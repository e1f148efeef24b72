"""A run's repairs, probes and exposures, from the database into a pack's records."""

from collections.abc import Mapping
from dataclasses import replace as with_fields

from msgspec.structs import replace

from adjudication.judges.parsing import Reading
from adjudication.models import Member, Repair, Run
from adjudication.review.held_out import held_out_cases
from adjudication.runs.readings import readings_of, trial_results
from reports.follow_ups import facts
from reports.packs.checks.follow_ups import is_withheld, recount_follow_ups, subjects_in
from reports.packs.collecting.calls import calls_of
from reports.packs.collecting.withholding import bare_call
from reports.packs.contents import Contents
from reports.packs.follow_up_records import MOST, EarlierTrial, FollowUpRecords, ProbeRecord
from reports.stats.follow_ups import FollowUps

HOW = "an evidence pack"


def with_follow_ups(
    contents: Contents, actor: Member, run: Run, people: Mapping[int, str]
) -> Contents:
    """`contents` are already without what is withheld. Later versions are no part of its pack."""
    tried = facts.repairs_of(run).filter(after=run).reverse()[:MOST]
    repairs = [repair for repair in tried if repair.complete]
    probes = list(facts.probes_of(run).reverse()[:MOST])
    exposures = facts.exposures_of(run.protocol.study)
    stated = FollowUps(
        repairs_in_use=[],
        parts=None,
        repairs=[facts.repair_facts(actor, repair, HOW) for repair in repairs],
        probes=[facts.probe_facts(actor, probe, HOW) for probe in probes],
        held_out_cases=held_out_cases(run.protocol.study).count(),
        on_held_out=False,
        exposures=[
            replace(facts.exposure_facts(each), member=people[each.member_id])
            for each in exposures[: facts.MAX_EXPOSURES]
        ],
        exposures_in_all=exposures.count(),
    )
    held = FollowUpRecords(
        stated=stated,
        earlier=list(map(_earlier, repairs)),
        probes=[_probe(contents, probe) if probe.complete else None for probe in probes],
    )
    counted = recount_follow_ups(with_fields(contents, follow_ups=held))
    return with_fields(contents, follow_ups=replace(held, stated=counted))


def _earlier(repair: Repair) -> list[EarlierTrial]:
    return [
        EarlierTrial(item=item, number=number, reading=Reading.stored(outcome, verdict, score))
        for item, number, outcome, verdict, score in trial_results(readings_of(repair.before))
    ]


def _probe(contents: Contents, run: Run) -> ProbeRecord:
    plan = run.probe_plan
    subjects = subjects_in(contents, plan)
    return ProbeRecord(
        probe=plan.probe,
        calls=[
            bare_call(call) if is_withheld(contents, subjects[call.item]) else call
            for call in calls_of(run)
        ],
        manners=[call.manner for call in facts.probe_calls(run)],
    )
