"""Works out the changes that a list of rows makes to a study, without writing any."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field

from more_itertools import chunked
from msgspec.structs import asdict

from adjudication.access import require
from adjudication.canonical import digest
from adjudication.content import PARTS
from adjudication.database.bulk import unsaved
from adjudication.models import (
    Ability,
    Case,
    Member,
    Origin,
    Study,
    Variant,
)
from adjudication.progress import Progress, no_progress
from adjudication.studies.variants import BATCH, new_variant, order_swap
from adjudication.tables.cases import CaseRow, VariantRow
from adjudication.vocabulary import Equivalence

DETAILS = (
    *("expected", "expected_reason", "group", "task_type", "difficulty", "split", "note"),
    *("confidential", "text_author", "first_author", "second_author", "extra"),
)
_DRAFTED = (Origin.BUILT_IN, Origin.MODEL)


@dataclass
class Changes:
    new_cases: list[Case] = field(default_factory=list)
    edited_cases: list[Case] = field(default_factory=list)
    retired_cases: list[Case] = field(default_factory=list)
    new_variants: list[Variant] = field(default_factory=list)
    edited_variants: list[Variant] = field(default_factory=list)
    retired_variants: list[Variant] = field(default_factory=list)
    declared: list[tuple[Variant, Equivalence | None]] = field(default_factory=list)

    def counts(self) -> dict[str, int]:
        return {name: len(rows) for name, rows in vars(self).items() if rows and name != "declared"}


class Merge:
    def __init__(self, actor: Member, study: Study, origin: Origin, mirror: bool) -> None:
        self.actor, self.study, self.origin, self.mirror = actor, study, origin, mirror
        self.changes = Changes()
        self._edits: dict[str, list[str]] = {}

    def add(self, rows: Sequence[CaseRow], progress: Progress = no_progress) -> None:
        is_empty = not self.study.cases.exists()
        for number, batch in enumerate(chunked(rows, BATCH)):
            progress(number * BATCH, len(rows))
            self._add_batch(batch, [] if is_empty else [row.key for row in batch])

    def _add_batch(self, rows: list[CaseRow], maybe_stored: list[str]) -> None:
        current = self.study.cases.filter(current=True, key__in=maybe_stored)
        cases = {case.key: case for case in current}
        variants: dict[int, list[Variant]] = defaultdict(list)
        for variant in Variant.objects.filter(case__in=cases.values(), current=True):
            variants[variant.case_id].append(variant)
        for row in rows:
            stored = cases.get(row.key)
            self._add_case(row, stored, variants[stored.pk] if stored else [])

    def retire_all_but(self, keys: set[str]) -> None:
        from_files = self.study.cases.filter(current=True, origin=Origin.FILE).only("key", "study")
        self.changes.retired_cases += [case for case in from_files if case.key not in keys]

    def edits_to_log(self) -> dict[str, object]:
        return {"edited": self._edits, "study_id": self.study.pk} if self._edits else {}

    def _add_case(self, row: CaseRow, stored: Case | None, variants: list[Variant]) -> None:
        details = {name: getattr(row, name) for name in DETAILS} | {"expected": row.expected or ""}
        if row.confidential is None:
            details["confidential"] = bool(stored and stored.confidential)
        if stored and stored.own_content == row.content:
            case = self._edit_details(stored, details)
        else:
            case = self._new_case(row, details, stored)
        unmentioned = {(variant.cue, variant.key): variant for variant in variants}
        for variant_row in row.variants:
            earlier = unmentioned.pop((variant_row.cue, variant_row.key), None)
            self._add_variant(case, variant_row, earlier)
        for variant in unmentioned.values():
            if self.mirror and variant.origin == Origin.FILE:
                self.changes.retired_variants.append(variant)
            elif stored and case is not stored:
                self._carry_over(variant, stored, case)

    def _edit_details(self, case: Case, details: dict[str, object]) -> Case:
        if edited := [name for name, value in details.items() if getattr(case, name) != value]:
            self._require_ownership(case)
            self._edits[case.key] = edited
            vars(case).update(details)
            self.changes.edited_cases.append(case)
        return case

    def _new_case(self, row: CaseRow, details: dict[str, object], stored: Case | None) -> Case:
        case = unsaved(
            Case,
            study_id=self.study.pk,
            key=row.key,
            version=stored.version + 1 if stored else 1,
            content_digest=digest(row.content),
            origin=self.origin,
            author_id=self.actor.pk,
            **asdict(row.content),
            **details,
        )
        self.changes.new_cases.append(case)
        if stored:
            self._require_ownership(stored)
            self.changes.retired_cases.append(stored)
        if self.study.pairwise:
            self.changes.new_variants.append(order_swap(self.actor, case))
        return case

    def _add_variant(self, case: Case, row: VariantRow, earlier: Variant | None) -> None:
        variant = new_variant(self.actor, case, row, self.origin)
        if earlier and earlier.case_id == case.pk and _terms(earlier) == _terms(variant):
            if (earlier.note, earlier.extra) != (row.note, row.extra):
                earlier.note, earlier.extra = row.note, row.extra
                self.changes.edited_variants.append(earlier)
            variant = earlier
        else:
            self.changes.new_variants.append(variant)
            if earlier:
                self._require_ownership(earlier)
                variant.version, variant.planted = earlier.version + 1, earlier.planted
                self.changes.retired_variants.append(earlier)
        if self.origin is Origin.FILE:
            self.changes.declared.append((variant, row.equivalence))

    def _carry_over(self, variant: Variant, old: Case, new: Case) -> None:
        """Moves a variant to its case's new version, where it needs a new decision."""
        rewritten = any(getattr(variant, p) and getattr(old, p) != getattr(new, p) for p in PARTS)
        if variant.origin == Origin.SWAP or (rewritten and variant.origin in _DRAFTED):
            return
        successor = copy(variant)
        successor.pk, successor._state.adding = None, True
        successor.case, successor.version = new, variant.version + 1
        successor.equivalence = Equivalence.UNRESOLVED
        self.changes.new_variants.append(successor)

    def _require_ownership(self, text: Case | Variant) -> None:
        if text.author_id != self.actor.pk:
            require(self.actor, Ability.LEAD)


def _terms(variant: Variant) -> tuple[object, ...]:
    """What a reviewer's decision was about."""
    return variant.own_content, variant.carrier, variant.invariant
