"""One case or one variant at a time, as a form or the API gives it."""

from dataclasses import replace
from itertools import count

from django.db import transaction
from msgspec.structs import asdict

from adjudication.access import require
from adjudication.content import PARTS, Content
from adjudication.cues.drafting import INVARIANTS
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.models import Ability, Case, Member, Origin, Study, Variant
from adjudication.studies.cases import save_cases
from adjudication.studies.merging import DETAILS
from adjudication.tables.cases import CaseRow, VariantRow, work_parts
from adjudication.vocabulary import ORDER, ORIGINAL, Verdict


@transaction.atomic
def save_case(*, actor: Member, study: Study, row: CaseRow, editing: Case | None = None) -> Case:
    """A new case with a blank key is given one."""
    lock(study)
    _check_work(study, row.content)
    if row.expected and row.expected not in study.kind.verdicts:
        raise InputError(f"“{row.expected}” is not a verdict in this study.")
    current = study.cases.filter(current=True)
    if editing:
        _require_current(editing)
    elif current.filter(key=row.key).exists():
        raise InputError(f"There is a case “{row.key}” already.")
    keys = (f"c{number}" for number in count(current.count() + 1))
    key = editing.key if editing else row.key
    key = key or next(key for key in keys if not study.cases.filter(key=key).exists())
    save_cases(actor=actor, study=study, rows=[replace(row, key=key)], origin=Origin.FORM)
    return current.get(key=key)


@transaction.atomic
def save_variant(
    *,
    actor: Member,
    case: Case,
    row: VariantRow,
    editing: Variant | None = None,
    planted: bool = False,
) -> Variant:
    """`row.content` may repeat parts of the original. A new variant is given a key if need be."""
    study = case.study
    lock(study)
    _require_current(editing or case)
    if planted:
        require(actor, Ability.LEAD)
    cue = editing.cue if editing else " ".join(row.cue.lower().split())
    if cue in ("", ORIGINAL) or (study.pairwise and cue == ORDER):
        raise InputError("Name the variant's cue. A pair's order swap is made for you.")
    differing = {p: text for p, text in asdict(row.content).items() if text != getattr(case, p)}
    change = Content(**differing)
    if change == Content():
        raise InputError("The variant is the same as its original. Change its presentation.")
    _check_work(study, change.over(case.own_content))

    variants = case.variants.filter(current=True, cue=cue)
    taken = set(variants.values_list("key", flat=True))
    free_keys = (key for key in [row.key, *map(str, range(2, len(taken) + 3))] if key not in taken)
    row = replace(
        row,
        cue=cue,
        key=editing.key if editing else next(free_keys),
        content=change,
        carrier=_carrier(change, row.carrier) if study.pairwise else None,
        invariant=row.invariant or INVARIANTS.get(cue, ""),
    )
    save_cases(actor=actor, study=study, rows=[row_of(case, row)], origin=Origin.FORM)
    if planted and not editing:
        variants.filter(key=row.key).update(planted=True)
    return variants.get(key=row.key)


def row_of(case: Case, *variants: VariantRow) -> CaseRow:
    details = {name: getattr(case, name) for name in DETAILS}
    return CaseRow(key=case.key, content=case.own_content, variants=list(variants), **details)


def _require_current(text: Case | Variant) -> None:
    lock(text)
    if not text.current:
        raise InputError("This text has been edited or retired since you opened it.")


def _check_work(study: Study, content: Content) -> None:
    work = work_parts(study.kind)
    if not any(getattr(content, part).strip() for part in work):
        raise InputError("There is no work to judge.")
    for part in set(PARTS) - {"task", "source", *work}:
        if getattr(content, part):
            raise InputError(f"This kind of study has no use for “{part}”.")


def _carrier(change: Content, named: Verdict | None) -> Verdict:
    differing = [side for side in (Verdict.FIRST, Verdict.SECOND) if getattr(change, side)]
    if len(differing) == 1:
        return differing[0]
    if named not in (Verdict.FIRST, Verdict.SECOND):
        raise InputError("Say which candidate carries the cue.")
    return named
