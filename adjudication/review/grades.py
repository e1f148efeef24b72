"""People's own verdicts on a sample of cases, given without sight of the judge's."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from adjudication.access import owned, require
from adjudication.content import Content
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.models import Ability, Grade, Mark, Member, SampledCase, Seat, Sighting
from adjudication.review.decisions import check_words
from adjudication.review.sightings import saw_held_out
from adjudication.vocabulary import Split


def marks_for(sampled: SampledCase) -> list[Mark]:
    return [*map(Mark, sampled.study.kind.verdicts), Mark.UNSURE]


def is_blind(actor: Member, sampled: SampledCase) -> bool:
    """Another run's verdict on the same case would sway a grader as much as this run's."""
    seen = Sighting.objects.filter(member=actor, study=sampled.study_id, run__isnull=False)
    versions = sampled.study.cases.filter(key=sampled.item.case_key)
    return not seen.filter(run__protocol__items__case__in=versions).exists()


def own_grades(actor: Member | int) -> QuerySet[Grade]:
    return Grade.objects.filter(author=actor)


def visible_grades(actor: Member) -> QuerySet[Grade]:
    return owned(actor, Grade) if actor.can(Ability.READ_RESULTS) else own_grades(actor)


def ungraded() -> Q:
    return Q(~Exists(Grade.objects.filter(sampled=OuterRef("pk"))))


def open_sampled_case(actor: Member, sampled: SampledCase) -> Content:
    require(actor, Ability.REVIEW)
    if sampled.item.split == Split.HELD_OUT:
        saw_held_out(actor, sampled.study, "graded a sample", run=sampled.run)
    return sampled.item.content


@transaction.atomic
def grade_case(
    *,
    actor: Member,
    sampled: SampledCase,
    mark: Mark,
    reason: str = "",
    corrects: int | None = None,
) -> Grade:
    """`corrects` is the id of the grade in force, which only its author may correct."""
    require(actor, Ability.REVIEW)
    lock(sampled)
    reason = reason.strip()
    earlier = sampled.grades.order_by("pk").last()
    if earlier and earlier.author_id != actor.pk:
        raise InputError("Someone else has graded this case meanwhile.")
    if earlier and (earlier.mark, earlier.reason) == (mark, reason):
        return earlier  # the same form, sent twice
    if mark not in marks_for(sampled):
        raise InputError(f"In this study a grade is one of: {', '.join(marks_for(sampled))}.")
    if (earlier.pk if earlier else None) != corrects:
        raise InputError("You have graded this case already. To change that, send it again.")
    if not reason and (earlier or mark == Mark.UNSURE):
        raise InputError(
            "Say why you are changing your grade." if earlier else "Say why you are unsure."
        )
    check_words(reason)
    Seat.objects.filter(sampled=sampled, member=actor).delete()
    return sampled.grades.create(
        author=actor,
        mark=mark,
        reason=reason,
        blind=is_blind(actor, sampled),
        supersedes=earlier,
        correction_reason=reason if earlier else "",
    )
