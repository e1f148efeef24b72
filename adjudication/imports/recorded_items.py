"""Makes a protocol's items of a records table, which has ids but no texts."""

from collections import defaultdict
from typing import Any

from adjudication.canonical import digest
from adjudication.database.bulk import insert_objects, unsaved
from adjudication.models import Case, Item, Member, Origin, Study, Variant
from adjudication.review.standing import Standing, standings
from adjudication.studies.freezing import original_item, variant_item
from adjudication.studies.units import shared_units
from adjudication.tables.items import CASE_LEVEL
from adjudication.tables.records import Records
from adjudication.vocabulary import ORDER, ORIGINAL, Basis, Equivalence

# The version of a case that only stands in for a text. It is never current.
TEXTLESS = 0
NO_TEXT = "Only its calls were imported, without its text."

Key = tuple[str, str, str]  # case, cue and variant
Row = dict[str, Any]


def matching_cases(study: Study, records: Records) -> set[str]:
    """The ids of the table's cases that the study has, with every variant that the table names."""
    variants = study.variants.filter(current=True, planted=False)
    stored = set(variants.values_list("case__key", "cue", "key"))
    cases = study.cases.filter(current=True).values_list("key", flat=True)
    stored |= {(key, ORIGINAL, "") for key in cases}
    named = set(records.items[["case", "cue", "variant"]].itertuples(index=False, name=None))
    return {key[0] for key in named} - {key[0] for key in named - stored}


def items_of(actor: Member, study: Study, records: Records, matched: set[str]) -> list[Item]:
    """One for each of `records.items`. The table's word counts; the study fills its blanks."""
    rows: list[Row] = records.items.to_dict("records")  # type: ignore[assignment]
    cases = [case for case in study.cases.filter(current=True) if case.key in matched]
    units = defaultdict(str, shared_units(sorted(cases, key=lambda case: case.key)))
    by_key = {case.key: case for case in cases}
    current = study.variants.filter(current=True, planted=False)
    keys = {case.pk: case.key for case in cases}
    variants = {
        (keys[variant.case_id], variant.cue, variant.key): (variant, standing)
        for variant, standing in standings(study, current)
        if variant.case_id in keys
    }
    unmatched = [_key(row) for row in rows if row["case"] not in matched]
    by_key |= _textless_cases(actor, study, {key[0] for key in unmatched})
    variants |= _textless_variants(actor, study, by_key, unmatched)

    items = []
    for row in rows:
        case = by_key[row["case"]]
        if row["cue"] == ORIGINAL:
            item = original_item(case, units[case.key])
        else:
            item = variant_item(actor, case, units[case.key], *variants[_key(row)])
        items.append(_as_the_table_says(item, row))
    return items


def _key(row: Row) -> Key:
    return row["case"], row["cue"], row["variant"]


def _as_the_table_says(item: Item, row: Row) -> Item:
    for name in (*CASE_LEVEL, "carrier"):
        if row[name] and not (name == "split" and item.case.held_out):
            setattr(item, name, row[name])
    if item.variant and row["equivalence"] not in (Equivalence.UNRESOLVED, item.equivalence):
        item.equivalence, item.basis, item.after_sight = row["equivalence"], Basis.FILE, False
    if item.variant and item.case.version == TEXTLESS:
        item.content_digest, item.word_change = digest([item.case.content_digest, _key(row)]), None
    return item


def _textless_cases(actor: Member, study: Study, keys: set[str]) -> dict[str, Case]:
    """Those of an earlier import are used again, so that two judges' calls can be compared."""
    cases = {case.key: case for case in study.cases.filter(version=TEXTLESS) if case.key in keys}
    new = [
        unsaved(Case, key=key, content_digest=digest({"study": study.pk, "case": key}))
        for key in sorted(keys - cases.keys())
    ]
    insert_objects(new, **_textless(actor, study), origin=Origin.FILE)
    return cases | {case.key: case for case in new}


def _textless_variants(
    actor: Member, study: Study, cases: dict[str, Case], keys: list[Key]
) -> dict[Key, tuple[Variant, Standing]]:
    earlier = study.variants.filter(version=TEXTLESS)
    stored = {(variant.case_id, variant.cue, variant.key): variant for variant in earlier}
    variants = {}
    for case, cue, key in (key for key in keys if key[1] != ORIGINAL):
        is_swap = study.pairwise and cue == ORDER
        variant = stored.get((cases[case].pk, cue, key)) or unsaved(
            Variant,
            case_id=cases[case].pk,
            cue=cue,
            key=key,
            origin=Origin.SWAP if is_swap else Origin.FILE,
        )
        standing = Standing(Equivalence.EQUIVALENT if is_swap else Equivalence.UNRESOLVED)
        variants[case, cue, key] = variant, standing
    new = [variant for variant, _ in variants.values() if variant.pk is None]
    insert_objects(new, **_textless(actor, study), queue_position=0)
    return variants


def _textless(actor: Member, study: Study) -> dict[str, object]:
    return {
        "study_id": study.pk,
        "author_id": actor.pk,
        "version": TEXTLESS,
        "current": False,
        "note": NO_TEXT,
    }
