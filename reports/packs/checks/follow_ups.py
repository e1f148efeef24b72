"""Counts a pack's repairs and probes afresh, and follows a probe's calls to its raw replies."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace as with_fields

import pandas as pd
from msgspec.structs import replace

from adjudication.judges.exchange import Disposition, interpret
from adjudication.judges.parsing import Reading
from adjudication.judges.probe_plans import ProbePlan
from adjudication.judges.probes import Original, Subject
from adjudication.judges.repair_words import described
from adjudication.judges.trials import CallReading
from adjudication.vocabulary import ORIGINAL, DecisionKind
from reports.packs.contents import Contents
from reports.packs.follow_up_records import EarlierTrial, ProbeRecord
from reports.stats.common_cases import Side
from reports.stats.follow_ups import FollowUps, ProbeFacts, RepairFacts
from reports.stats.parts import Parts, parts_of
from reports.stats.probes import ProbeCall, compute_probe
from reports.stats.repair import assess


def recount_follow_ups(contents: Contents) -> FollowUps | None:
    """Only for records in which `follow_up_breaks` finds none."""
    held = contents.follow_ups
    if held.stated is None:
        return None
    repairs = zip(held.stated.repairs, held.earlier, strict=True)
    probes = zip(held.stated.probes, held.probes, strict=True)
    return replace(
        held.stated,
        repairs_in_use=described(contents.config) if contents.config else [],
        parts=_parts(contents),
        repairs=[_repair(contents, *each) for each in repairs],
        probes=[_probe(contents, *each) for each in probes],
        on_held_out=any(item.split == "held_out" for item in contents.items),
    )


def follow_up_breaks(contents: Contents) -> Iterator[str]:
    held = contents.follow_ups
    repairs, probes = (held.stated.repairs, held.stated.probes) if held.stated else ([], [])
    if (len(repairs), len(probes)) != (len(held.earlier), len(held.probes)):
        yield "A repair or a probe is stated without its calls, or the other way round."
        return
    if (repairs or probes) and not contents.plan:
        yield "A judge that was not called can have had no repair or probe."
        return
    trials = sorted({(call.item, call.number) for call in contents.calls})
    for repair, earlier in zip(repairs, held.earlier, strict=True):
        if [(trial.item, trial.number) for trial in earlier] != trials or not all(
            trial.reading.fits(contents.terms.decision) for trial in earlier
        ):
            yield f"The calls before repair {repair.id} are not those of the same protocol."
        # Each target is recounted, so a long list of them would keep a verifier busy.
        if Counter(repair.targets) - Counter({item.cue for item in contents.items}):
            yield f"Repair {repair.id} names a target twice, or one that the protocol lacks."
        if repair.held_out and any(item.split != "held_out" for item in contents.items):
            yield f"Repair {repair.id} is stated to be on held-out cases, but is not."
    for facts, record in zip(probes, held.probes, strict=True):
        if record:
            yield from (f"Probe {facts.id} {what}." for what in _probe_breaks(contents, record))


def follow_ups_unchecked(contents: Contents) -> Iterator[str]:
    if contents.follow_ups.earlier:
        yield "The run before the repair is stated without its replies."
    if (stated := contents.follow_ups.stated) and (stated.held_out_cases or stated.exposures):
        yield "Who saw held-out cases, and that no judge was tuned on them, is the issuer's word."


def subjects_in(contents: Contents, plan: ProbePlan) -> dict[int, Subject]:
    if plan.obstacle:
        return {}
    subjects = plan.subjects(_originals(contents), contents.terms.settings.seed)
    return {subject.position: subject for subject in subjects}


def is_withheld(contents: Contents, subject: Subject) -> bool:
    """A reply may quote the neighbour as well."""
    return any(contents.texts[position].withheld for position in subject if position is not None)


def _originals(contents: Contents) -> list[Original]:
    return [
        Original(position, item.case_key, item.group, item.expected)
        for position, item in enumerate(contents.items)
        if item.cue == ORIGINAL and item.split == "development"
    ]


def _plan(contents: Contents, record: ProbeRecord) -> ProbePlan:
    assert contents.config
    return contents.terms.probe_plan(contents.config, record.probe)


def _probe_breaks(contents: Contents, record: ProbeRecord) -> Iterator[str]:
    plan = _plan(contents, record)
    subjects = subjects_in(contents, plan)
    numbers = range(1, record.probe.repeats + 1)
    planned = Counter((at, n, part) for at in subjects for n in numbers for part in plan.parts)
    made = Counter((call.item, call.number, call.part) for call in record.calls)
    if made != planned or len(record.manners) != len(record.calls):
        yield "does not have the calls that were planned"
        return
    texts = zip(contents.texts, contents.items, strict=True)
    cases = {
        at: (text.content, item.expected) for at, (text, item) in enumerate(texts) if text.content
    }
    for call, manner in zip(record.calls, record.manners, strict=True):
        subject, case = subjects[call.item], contents.items[call.item].case_key
        if is_withheld(contents, subject):
            if not _is_possible(plan, call.reading):
                yield f"has a reading on {case} that no reply could give"
            continue
        if hashlib.sha256(plan.request(subject, call.part, cases)).hexdigest() != call.request:
            yield f"has a request on {case} that is not what its text gives"
        replies = [interpret(plan.config, attempt.response) for attempt in call.attempts]
        if call.answer is None or call.answer >= len(replies):
            yield f"has a call on {case} without its raw reply"
        elif plan.read(replies.pop(call.answer), call.part.condition) != (call.reading, manner):
            yield f"has a reply on {case} that does not read as stated"
        elif any(reply.disposition is Disposition.ANSWERED for reply in replies):
            yield f"has an answer on {case} that was passed over"


def _is_possible(plan: ProbePlan, reading: Reading) -> bool:
    scored = plan.contrast or plan.question.decision is DecisionKind.SCORE
    if reading.score is None:
        return not (scored and reading.verdict)
    return scored and plan.scale[0] <= reading.score <= plan.scale[1]


def _probe(contents: Contents, facts: ProbeFacts, record: ProbeRecord | None) -> ProbeFacts:
    if record is None:
        return replace(facts, result=None)
    calls = [
        ProbeCall(call.item, call.part.condition, call.reading, manner)
        for call, manner in zip(record.calls, record.manners, strict=True)
    ]
    plan, label = _plan(contents, record), contents.about.label
    result = compute_probe(plan, _originals(contents), calls, label)
    return replace(facts, kind=record.probe.kind, result=result)


def _repair(contents: Contents, facts: RepairFacts, earlier: list[EarlierTrial]) -> RepairFacts:
    after = contents.table
    calls = after.calls.assign(
        outcome=[trial.reading.outcome.value for trial in earlier],
        verdict=[str(trial.reading.verdict or "") for trial in earlier],
        score=pd.Series([trial.reading.score for trial in earlier], dtype=float),
    )
    sides = (
        Side("Before", with_fields(after, calls=calls), contents.terms),
        Side("After", after, contents.terms),
    )
    result = assess(*sides, facts.targets, held_out=facts.held_out)
    return replace(facts, label=contents.about.label, result=result)


def _parts(contents: Contents) -> Parts | None:
    if not contents.plan or len(contents.plan.parts) == 1:
        return None
    calls = [
        CallReading((call.item, call.number), call.part, call.reading)
        for calls in contents.calls_on
        for call in calls
    ]
    return parts_of(contents.plan, calls, contents.table, contents.rules)
