"""What people said about a run, and what they are called, as a pack's records."""

from collections.abc import Iterator

import msgspec
from django.db.models import Q, QuerySet

from adjudication import models
from adjudication.judges.parsing import ParsingRule
from adjudication.models import Member, Role, Run
from adjudication.vocabulary import Equivalence
from reports.packs import records
from reports.record import amended_table
from reports.stats.table import CallTable


class _ByRole(dict[int, str]):
    """Numbers people as they appear, so that a reader can tell two reviewers from one."""

    def __init__(self, roles: dict[int, str]) -> None:
        self.roles = roles

    def __missing__(self, member: int) -> str:
        same = sum(self.roles[other] == self.roles[member] for other in self)
        self[member] = f"{Role(self.roles[member]).label} {same + 1}"
        return self[member]


def people_in(actor: Member, *, names: bool) -> dict[int, str]:
    members = Member.objects.filter(workspace=actor.workspace_id)
    if names:
        return dict(members.values_list("pk", "name"))
    return _ByRole(dict(members.values_list("pk", "role")))


def decisions_of(run: Run, people: dict[int, str]) -> Iterator[records.Decision]:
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


def later_standings_of(run: Run, frozen: CallTable) -> Iterator[records.LaterStanding]:
    if amended := amended_table(run, frozen):
        columns = ["equivalence", "basis", "after_sight"]
        changed = amended.items[(amended.items[columns] != frozen.items[columns]).any(axis=1)]
        rows = changed[columns].reset_index(names="item").to_dict("records")
        yield from msgspec.convert(rows, list[records.LaterStanding])


def transitions_of(run: Run, people: dict[int, str]) -> Iterator[records.TransitionRecord]:
    copied = ("severity", "original_correct", "variant_correct", "rationale", "correction_reason")
    stored = models.TransitionRecord.objects.filter(transition__run=run).order_by("pk")
    for row in stored.values("transition__item__position", "author", "created_at", *copied):
        item, author = row["transition__item__position"], people[row["author"]]
        said = {name: row[name] for name in (*copied, "created_at")}
        yield msgspec.convert(said | {"item": item, "author": author}, records.TransitionRecord)


def amendment_record(amendment: models.Amendment, people: dict[int, str]) -> records.Amendment:
    return records.Amendment(
        case_key=amendment.case_key,
        expected=msgspec.convert(amendment.expected, records.Expected),
        rule=msgspec.convert(amendment.rule_data, ParsingRule | None),
        reason=amendment.reason,
        author=people[amendment.author_id],
        created_at=amendment.created_at,
    )
