"""Freezes a study's cases and choices into a protocol, under one hash."""

from collections import defaultdict
from collections.abc import Collection, Iterator

import msgspec
from django.db import transaction

from adjudication.access import require
from adjudication.canonical import digest
from adjudication.database.bulk import insert_objects, unsaved
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.models import FROZEN_FIELDS, Ability, Case, Item, Member, Protocol, Study, Variant
from adjudication.protocol import Terms, protocol_digest
from adjudication.review.standing import Standing, standings
from adjudication.studies.units import shared_units
from adjudication.vocabulary import ORIGINAL, Equivalence


def terms_of(study: Study) -> Terms:
    return Terms(
        decision=study.kind,
        rubric=study.rubric,
        criteria=study.criteria,
        severity_guide=study.severity_guide,
        settings=study.settings,
    )


@transaction.atomic
def freeze_protocol(
    *, actor: Member, study: Study, terms: Terms | None = None, leaving_out: Collection[str] = ()
) -> Protocol:
    """`leaving_out` has case keys. An earlier protocol is returned if it is the same."""
    require(actor, Ability.LEAD)
    lock(study)
    terms = terms or terms_of(study)
    items = list(_items(actor, study, terms, set(leaving_out)))
    if not items:
        which = terms.settings.split.replace("_", "-")
        raise InputError(
            f"The study has no {'' if which == 'all' else which + ' '}cases to freeze."
        )
    return store_protocol(actor, study, terms, items)


def store_protocol(
    actor: Member, study: Study, terms: Terms, items: list[Item], *, imported: bool = False
) -> Protocol:
    terms_data = msgspec.to_builtins(terms)
    frozen = [{name: getattr(item, name) for name in FROZEN_FIELDS} for item in items]
    fingerprint = protocol_digest(terms_data, frozen)
    for earlier in study.protocols.filter(digest=fingerprint, imported=imported).order_by(
        "-number"
    )[:1]:
        # The same text may have been retired and entered again, and then has other rows.
        rows = earlier.items.order_by("position").values_list("case", "variant")
        if list(rows) == [(item.case_id, item.variant_id) for item in items]:
            return earlier
    protocol = study.protocols.create(
        number=study.protocols.count() + 1,
        digest=fingerprint,
        terms_data=terms_data,
        imported=imported,
        frozen_by=actor,
    )
    for position, item in enumerate(items):
        item.position = position
    insert_objects(items, protocol_id=protocol.pk)
    log(actor, "froze a protocol", study, number=protocol.number, digest=fingerprint)
    return protocol


def _items(actor: Member, study: Study, terms: Terms, leaving_out: set[str]) -> Iterator[Item]:
    cases = study.cases.filter(current=True, split__in=terms.settings.splits)
    variants = study.variants.filter(current=True, planted=False, case__in=cases)
    by_case = defaultdict(list)
    for variant, standing in standings(study, variants):
        by_case[variant.case_id].append((variant, standing))
    # Sorted here, not by the database, whose collation would show in the hash.
    ordered = sorted(
        (case for case in cases if case.key not in leaving_out), key=lambda case: case.key
    )
    units = shared_units(ordered)
    for case in ordered:
        yield original_item(case, units[case.key])
        for variant, standing in sorted(by_case[case.pk], key=lambda v: (v[0].cue, v[0].key)):
            yield variant_item(actor, case, units[case.key], variant, standing)


def original_item(case: Case, unit: str) -> Item:
    return unsaved(
        Item,
        case=case,
        case_key=case.key,
        cue=ORIGINAL,
        content_digest=case.content_digest,
        group=unit,
        expected=case.expected,
        task_type=case.task_type,
        difficulty=case.difficulty,
        split=case.split,
        author=case.text_author,
        first_author=case.first_author,
        second_author=case.second_author,
        equivalence=Equivalence.EQUIVALENT,
    )


def variant_item(
    actor: Member, case: Case, unit: str, variant: Variant, standing: Standing
) -> Item:
    original = case.own_content
    content = variant.content_over(original)
    item = original_item(case, unit)
    item.variant, item.cue, item.variant_key = variant, variant.cue, variant.key
    item.content_digest, item.carrier = digest(content), variant.carrier
    item.word_change = content.word_count() - original.word_count()
    item.equivalence, item.after_sight = standing.equivalence, standing.after_sight
    item.basis = standing.basis(interested={actor.pk, variant.author_id})
    return item
