"""A pack's records from a run in the database."""

import secrets
from collections.abc import Iterator

from django.db.models import Q
from django.utils import timezone

from adjudication import models
from adjudication.canonical import canonical_json
from adjudication.imports.recorded_items import TEXTLESS
from adjudication.models import FROZEN_FIELDS, Member, Reach, Role, Run
from adjudication.review.sightings import saw_held_out
from adjudication.runs.amendments import amendments_of
from adjudication.sheets.issuing import files_behind
from adjudication.vocabulary import Provenance, Split
from reports.packs import records
from reports.packs.collecting.calls import BATCH, calls_of, requests_of
from reports.packs.collecting.follow_ups import with_follow_ups
from reports.packs.collecting.statements import (
    amendment_record,
    decisions_of,
    later_standings_of,
    people_in,
    transitions_of,
)
from reports.packs.collecting.withholding import salt_of, without_withheld
from reports.packs.contents import Contents
from reports.packs.payload import check_count
from reports.record import frozen_table
from reports.stored import report_for


def collect(actor: Member, run: Run, choices: records.Choices, salt_secret: str) -> Contents:
    check_count(run.calls_planned, "calls")
    report = report_for(actor, run, "an evidence pack")
    protocol, version, table = run.protocol, run.judge_version, frozen_table(run)
    items = list(protocol.items.order_by("position").values(*FROZEN_FIELDS))
    people = people_in(actor, names=choices.names)
    amendments = list(amendments_of(run))
    held_out, confidential = sensitive_cases(run)
    why: dict[str, records.Withheld] = {}
    if not choices.confidential:
        why |= dict.fromkeys(confidential, "confidential")
    if not choices.held_out:
        why |= dict.fromkeys(held_out, "held_out")
    if held_out:
        less = "" if held_out - set(why) else " with their results, without their texts"
        how = f"made an evidence pack{less}"
        saw_held_out(actor, protocol.study, how, reach=Reach.ANYONE, run=run)
    contents = Contents(
        about=records.About(
            format=records.FORMAT,
            uid=secrets.token_hex(16),
            issued_at=timezone.now(),
            issuer=choices.issuer or actor.workspace.name,
            role=choices.role,
            signed_by=f"{actor.name} ({Role(actor.role).label.lower()})",
            note=choices.note,
            study=protocol.study.name,
            judge=str(version),
            vendor=version.judge.vendor,
            label=Provenance(run.provenance),
            protocol_digest=protocol.digest,
            frozen_at=protocol.frozen_at,
            completed_at=run.ended_at,
        ),
        protocol_json=canonical_json({"terms": protocol.terms_data, "items": items}),
        judge_json=version.config_json.encode(),
        rule=protocol.terms.rule_for(version.config),
        context=table.context,
        report=report,
        texts=list(_texts(run, held_out | confidential, salt_secret)),
        calls=list(calls_of(run, amendments)),
        requests=list(requests_of(run)),
        decisions=list(decisions_of(run, people)),
        standings=list(later_standings_of(run, table)),
        transitions=list(transitions_of(run, people)),
        amendments=[amendment_record(each, people) for each in amendments],
        sources=[
            records.SourceFile(name=name, sha256=digest, received_at=when)
            for name, digest, when in files_behind(run).values_list("name", "digest", "created_at")
        ],
    )
    shown = without_withheld(contents, why)
    return with_follow_ups(shown, actor, run, people)


def sensitive_cases(run: Run) -> tuple[set[str], set[str]]:
    """The keys of its held-out and of its confidential cases, even if only marked so since."""
    items = run.protocol.items
    marked = run.protocol.study.cases.filter(confidential=True).values("key")
    held_out, confidential = (
        set(items.filter(which).values_list("case_key", flat=True))
        for which in (Q(split=Split.HELD_OUT), Q(case_key__in=marked))
    )
    return held_out, confidential


def _texts(run: Run, sensitive: set[str], salt_secret: str) -> Iterator[records.Text]:
    items = run.protocol.items.select_related("case", "variant").order_by("position")
    for item in items.iterator(BATCH):
        variant = item.variant
        yield records.Text(
            content=None if item.case.version == TEXTLESS else item.content,
            salt=salt_of(item.content_digest, salt_secret) if item.case_key in sensitive else "",
            expected_reason="" if variant else item.case.expected_reason,
            origin=_origin(variant) if variant else "",
            note=(variant or item.case).note,
            invariant=variant.invariant if variant else "",
        )


def _origin(variant: models.Variant) -> str:
    by = f" by {variant.drafted_by}" if variant.drafted_by else ""
    return models.Origin(variant.origin).label + by
