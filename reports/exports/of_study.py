"""A study's cases, as a table that imports again, and the decisions on its pairs."""

import heapq
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from django.db.models import F, Q, QuerySet

from adjudication.models import Origin, Study
from adjudication.review.decisions import visible_decisions
from adjudication.tables.cases import CASE_COLUMNS, work_parts
from adjudication.tables.writer import Sheet
from adjudication.vocabulary import ORIGINAL, Split
from reports.exports.calls import DECLARED
from reports.exports.export import CHUNK, Export

Cells = dict[str, Any]

_LABELS = ("group", "task_type", "difficulty", "split", "confidential")


def cases_sheet(export: Export, study: Study) -> Sheet:
    """Order swaps are made again on import, and planted pairs would pass for real ones."""
    splits = list(Split) if export.held_out else [Split.DEVELOPMENT]
    cases = study.cases.filter(current=True, split__in=splits)
    variants = study.variants.filter(current=True, planted=False, case__split__in=splits)
    variants = variants.exclude(origin=Origin.SWAP)
    parts = ("task", "source", *work_parts(study.kind))
    columns = [
        *("case", "cue", "variant", *parts, "expected", "expected_reason", "equivalent"),
        *("invariant", *_LABELS),
        *(("carrier", "first_author", "second_author") if study.pairwise else ("author",)),
        *("note", *_extra_columns(cases, variants)),
    ]
    in_order = heapq.merge(_originals(cases, parts), _variants(variants, parts), key=itemgetter(0))
    return Sheet("Cases", columns, (list(map(cells.get, columns)) for _, cells in in_order))


def _extra_columns(*texts: QuerySet) -> list[str]:
    extras = (rows.exclude(extra={}).values_list("extra", flat=True) for rows in texts)
    names = {name for column in extras for extra in column.iterator(CHUNK) for name in extra}
    return sorted(names - set(CASE_COLUMNS))


def _originals(cases: QuerySet, parts: tuple[str, ...]) -> Iterator[tuple[int, Cells]]:
    fields = ("pk", "key", "extra", "note", "expected", "expected_reason", *_LABELS, *parts)
    authors = ("text_author", "first_author", "second_author")
    for row in cases.order_by("pk").values(*fields, *authors).iterator(CHUNK):
        own = {"case": row.pop("key"), "cue": ORIGINAL, "author": row.pop("text_author")}
        row["confidential"] = "yes" if row["confidential"] else "no"
        yield row.pop("pk"), row.pop("extra") | row | own


def _variants(variants: QuerySet, parts: tuple[str, ...]) -> Iterator[tuple[int, Cells]]:
    fields = ("case", "case__key", "cue", "key", "extra", "note", "carrier", "invariant", *parts)
    for row in variants.order_by("case", "pk").values(*fields, "equivalence").iterator(CHUNK):
        own = {"case": row.pop("case__key"), "variant": row.pop("key")}
        row["equivalent"] = DECLARED[row.pop("equivalence")]
        yield row.pop("case"), row.pop("extra") | row | own


def decisions_sheet(export: Export, study: Study) -> Sheet:
    decisions = visible_decisions(export.actor).filter(variant__study=study)
    if export.shared:  # or a colleague could read the actor's opinion before giving their own
        decisions = decisions.filter(variant__opinions_wanted=0)
    columns: dict[str, Any] = {
        "decision": F("pk"),
        "case": F("variant__case__key"),
        "cue": F("variant__cue"),
        "variant": F("variant__key"),
        "version": F("variant__version"),
        "opinion": F("opinion"),
        "reason": export.quoting("reason", "variant__case__split"),
        "reviewer": F("author__name"),
        "decided_at": F("created_at"),
        "blind": F("blind"),
        "declared_in_file": F("declared_in_file"),
        "supersedes": F("supersedes"),
        "in_force": Q(correction__isnull=True, variant__current=True),
        "planted": F("variant__planted"),
        "pair_standing": F("variant__equivalence"),
    }
    rows = decisions.order_by("pk").values_list(*columns.values())
    return Sheet("Decisions", list(columns), rows.iterator(CHUNK))
