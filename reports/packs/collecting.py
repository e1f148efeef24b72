"""A pack's records from a run in the database."""

import secrets
from collections import defaultdict
from collections.abc import Iterator

import msgspec
from django.db.models import Q, QuerySet
from django.utils import timezone

from adjudication import models
from adjudication.canonical import canonical_json
from adjudication.imports.recorded_items import TEXTLESS
from adjudication.judges.parsing import ParsingRule, Reading
from adjudication.judges.trials import Part
from adjudication.models import FROZEN_FIELDS, Member, Reach, Role, Run
from adjudication.review.sightings import saw_held_out
from adjudication.runs.amendments import amendments_of
from adjudication.sheets.issuing import files_behind
from adjudication.vocabulary import Equivalence, Outcome, Provenance, Split, Verdict
from reports.packs import records
from reports.packs.contents import Contents
from reports.packs.follow_ups.collecting import with_follow_ups
from reports.packs.payload import check_count
from reports.packs.withholding import salt_of, without_withheld
from reports.record import amended_table, frozen_table
from reports.stats.table import CallTable
from reports.stored import report_for

BATCH = 1000


def collect(actor: Member, run: Run, choices: records.Choices, salt_secret: str) -> Contents:
    check_count(run.calls_planned, "calls")
    report = report_for(actor, run, "an evidence pack")
    protocol, version, table = run.protocol, run.judge_version, frozen_table(run)
    items = list(protocol.items.order_by("position").values(*FROZEN_FIELDS))
    people = _people(actor, names=choices.names)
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
        calls=list(_calls(run, {each.pk: line for line, each in enumerate(amendments)})),
        requests=list(_requests(run)),
        decisions=list(_decisions(run, people)),
        standings=list(_later_standings(run, table)),
        transitions=list(_transitions(run, people)),
        amendments=[_amendment(each, people) for each in amendments],
        sources=[
            records.SourceFile(name=name, sha256=digest, received_at=when)
            for name, digest, when in files_behind(run).values_list("name", "digest", "created_at")
        ],
    )
    shown = without_withheld(contents, why)
    return with_follow_ups(shown, actor, run, people, lambda probe: _calls(probe, {}))


def sensitive_cases(run: Run) -> tuple[set[str], set[str]]:
    """The keys of its held-out and of its confidential cases, even if only marked so since."""
    items = run.protocol.items
    marked = run.protocol.study.cases.filter(confidential=True).values("key")
    held_out, confidential = (
        set(items.filter(which).values_list("case_key", flat=True))
        for which in (Q(split=Split.HELD_OUT), Q(case_key__in=marked))
    )
    return held_out, confidential


class _ByRole(dict[int, str]):
    """Numbers people as they appear, so that a reader can tell two reviewers from one."""

    def __init__(self, roles: dict[int, str]) -> None:
        self.roles = roles

    def __missing__(self, member: int) -> str:
        same = sum(self.roles[other] == self.roles[member] for other in self)
        self[member] = f"{Role(self.roles[member]).label} {same + 1}"
        return self[member]


def _people(actor: Member, *, names: bool) -> dict[int, str]:
    members = Member.objects.filter(workspace=actor.workspace_id)
    if names:
        return dict(members.values_list("pk", "name"))
    return _ByRole(dict(members.values_list("pk", "role")))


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


def _calls(run: Run, lines: dict[int, int]) -> Iterator[records.Call]:
    attempts, places = _attempts(run)
    readings: dict[int, dict[int, Reading]] = defaultdict(dict)
    answers, frozen = {}, {}
    fields = ("outcome", "verdict", "score", "reason", "failed_criteria")
    stored = models.Reading.objects.filter(call__run=run).order_by("pk")
    for row in stored.values_list("call", "attempt", "amendment", *fields).iterator(BATCH):
        call, attempt, amendment, outcome, verdict, score, reason, failed = row
        read = Reading(
            Outcome(outcome), Verdict(verdict) if verdict else None, score, reason, tuple(failed)
        )
        if amendment:
            readings[call][lines[amendment]] = read
        else:
            frozen[call], answers[call] = read, places.get(attempt)
    place = ("position", "trial__item__position", "trial__number")
    rows = run.calls.order_by(*place[1:], "pk")
    for pk, position, item, number, request, *part in rows.values_list(
        "pk", *place, "request__digest", *Part._fields
    ).iterator(BATCH):
        yield records.Call(
            position=position,
            item=item,
            number=number,
            part=Part(*part),
            request=request or "",
            attempts=attempts[pk],
            answer=answers[pk],
            reading=frozen[pk],
            rereadings=readings.get(pk, {}),
        )


def _attempts(run: Run) -> tuple[dict[int, list[records.Attempt]], dict[int, int]]:
    """Each call's attempts, and each attempt's place among them."""
    by_call: dict[int, list[records.Attempt]] = defaultdict(list)
    places = {}
    copied = [name for name in records.Attempt.__struct_fields__ if not name.startswith("reply")]
    stored = models.Attempt.objects.filter(call__run=run).order_by("pk")
    for row in stored.values("pk", "call", "body", *copied).iterator(BATCH):
        fields, body = {name: row[name] for name in copied}, bytes(row["body"])
        try:
            fields["reply"] = body.decode()
        except UnicodeDecodeError:
            fields["reply_base64"] = body
        places[row["pk"]] = len(by_call[row["call"]])
        by_call[row["call"]].append(records.Attempt(**fields))
    return by_call, places


def _requests(run: Run) -> Iterator[records.Request]:
    sent = models.Request.objects.filter(pk__in=run.calls.values("request")).order_by("pk")
    for digest, body in sent.values_list("digest", "body").iterator(BATCH):
        yield records.Request(digest=digest, body=bytes(body).decode())


def _decisions(run: Run, people: dict[int, str]) -> Iterator[records.Decision]:
    # An opinion on a pair that still awaits others must not reach those who will give them.
    settled = Q(variant__opinions_wanted=0) | ~Q(equivalence=Equivalence.UNRESOLVED)
    items: QuerySet = run.protocol.items.filter(settled, variant__isnull=False)
    positions = dict(items.values_list("variant", "position"))
    decisions = models.EquivalenceDecision.objects.filter(variant__in=items.values("variant"))
    copied = ("opinion", "reason", "blind", "declared_in_file", "created_at")
    for row in decisions.order_by("pk").values("variant", "author", "supersedes", *copied):
        yield records.Decision(
            item=positions[row["variant"]],
            author=people[row["author"]],
            corrects=row["supersedes"] is not None,
            **{name: row[name] for name in copied},
        )


def _later_standings(run: Run, frozen: CallTable) -> Iterator[records.LaterStanding]:
    if amended := amended_table(run, frozen):
        columns = ["equivalence", "basis", "after_sight"]
        changed = amended.items[(amended.items[columns] != frozen.items[columns]).any(axis=1)]
        rows = changed[columns].reset_index(names="item").to_dict("records")
        yield from msgspec.convert(rows, list[records.LaterStanding])


def _transitions(run: Run, people: dict[int, str]) -> Iterator[records.TransitionRecord]:
    copied = ("severity", "original_correct", "variant_correct", "rationale", "correction_reason")
    stored = models.TransitionRecord.objects.filter(transition__run=run).order_by("pk")
    for row in stored.values("transition__item__position", "author", "created_at", *copied):
        item, author = row["transition__item__position"], people[row["author"]]
        said = {name: row[name] for name in (*copied, "created_at")}
        yield msgspec.convert(said | {"item": item, "author": author}, records.TransitionRecord)


def _amendment(amendment: models.Amendment, people: dict[int, str]) -> records.Amendment:
    return records.Amendment(
        case_key=amendment.case_key,
        expected=msgspec.convert(amendment.expected, records.Expected),
        rule=msgspec.convert(amendment.rule_data, ParsingRule | None),
        reason=amendment.reason,
        author=people[amendment.author_id],
        created_at=amendment.created_at,
    )
