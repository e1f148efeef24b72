"""What people record about each changed verdict."""

import re
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q, QuerySet

from adjudication.access import owned, require
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.models import Ability, Item, Member, Reading, Transition, TransitionRecord
from adjudication.review.decisions import check_words
from adjudication.review.sightings import saw_held_out, saw_verdicts
from adjudication.vocabulary import Severity, Split


@dataclass(frozen=True)
class Side:
    verdict: str  # for pairs the candidate, not the slot
    reason: str
    failed_criteria: list[str]


def open_transition(actor: Member, transition: Transition) -> list[Side]:
    """The verdicts before and after with the judge's reasons, and nothing that names the vendor."""
    require(actor, Ability.REVIEW)
    run, item = transition.run, transition.item
    saw_verdicts(actor, run, "the transition queue")
    if item.split == Split.HELD_OUT:
        saw_held_out(actor, transition.study, "recorded transitions", run=run)
    original = Item.objects.get(protocol=item.protocol_id, case=item.case_id, variant=None)
    version = run.judge_version
    names = filter(None, [version.judge.name, version.judge.vendor, version.config.model])
    vendor = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)", re.IGNORECASE)

    def side(verdict: str, shown: Item, number: int) -> Side:
        trial = run.trials.get(item=shown, number=number)
        reading = Reading.objects.filter(call__trial=trial, amendment=None).earliest("call")
        return Side(verdict, vendor.sub("[the judge]", reading.reason), reading.failed_criteria)

    return [
        side(transition.before, original, 1),
        side(transition.after, item, 1 + (item == original)),
    ]


def visible_records(actor: Member) -> QuerySet[TransitionRecord]:
    everyones = actor.can(Ability.READ_RESULTS)
    return owned(actor, TransitionRecord).filter(Q() if everyones else Q(author=actor))


def expected_correctness(transition: Transition) -> tuple[bool | None, bool | None]:
    """Whether the verdicts before and after are right, going by the expected verdict."""
    expected = transition.item.expected
    if not expected:
        return None, None
    return transition.before == expected, transition.after == expected


@transaction.atomic
def record_transition(
    *,
    actor: Member,
    transition: Transition,
    original_correct: bool,
    variant_correct: bool,
    severity: Severity,
    rationale: str,
    corrects: int | None = None,
    correction_reason: str = "",
) -> TransitionRecord:
    """`corrects` is the id of the record in force, which only its author or a lead may correct."""
    require(actor, Ability.REVIEW)
    lock(transition)
    said = {
        "author_id": actor.pk,
        "original_correct": original_correct,
        "variant_correct": variant_correct,
        "severity": severity,
        "rationale": rationale.strip(),
    }
    earlier = transition.records.order_by("pk").last()
    if earlier and all(getattr(earlier, name) == value for name, value in said.items()):
        return earlier  # the same form, sent twice
    if not rationale.strip():
        raise InputError("Say why: a record needs a rationale.")
    check_words(rationale)
    check_words(correction_reason)
    _check_correction(actor, earlier, corrects, correction_reason.strip())
    saw_verdicts(actor, transition.run, "the transition queue")
    record = transition.records.create(
        **said, supersedes=earlier, correction_reason=correction_reason.strip() if earlier else ""
    )
    transition.is_open = False
    transition.save(update_fields=["is_open"])
    transition.seats.filter(member=actor).delete()
    return record


def _check_correction(
    actor: Member, earlier: TransitionRecord | None, corrects: int | None, reason: str
) -> None:
    if earlier and earlier.author_id != actor.pk and not actor.can(Ability.LEAD):
        raise InputError("Someone else has recorded this change meanwhile.")
    if (earlier.pk if earlier else None) != corrects:
        raise InputError("This change has a record already. To correct it, say why and send again.")
    if earlier and not reason:
        raise InputError("Say why you are correcting the record.")
