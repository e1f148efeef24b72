"""Equivalence decisions: who may make one, and who may see it."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from more_itertools import last

from adjudication.access import owned, require
from adjudication.database.locking import lock_field
from adjudication.database.prepared import prepared
from adjudication.errors import InputError
from adjudication.models import (
    ABILITIES,
    Ability,
    EquivalenceDecision,
    Member,
    Opinion,
    Origin,
    Role,
    Seat,
    Variant,
)
from adjudication.review.sightings import seen_with_verdicts
from adjudication.review.standing import standing_of

MAX_REASON = 20_000
NEED_NO_REASON = (Opinion.EQUIVALENT, Opinion.OUTSIDE_FIELD)
_REVIEWING_ROLES = [role for role, abilities in ABILITIES.items() if Ability.REVIEW in abilities]


def works_alone(actor: Member) -> bool:
    if actor.role != Role.OWNER:  # a workspace always has one
        return False
    colleagues = Member.objects.filter(workspace=actor.workspace_id, user__isnull=False)
    return not colleagues.filter(role__in=_REVIEWING_ROLES).exclude(pk=actor.pk).exists()


def own_decisions(actor: Member | int) -> QuerySet[EquivalenceDecision]:
    return EquivalenceDecision.objects.filter(author=actor, declared_in_file=False)


def own_history(actor: Member, variant: Variant) -> list[EquivalenceDecision]:
    """Their decision on the pair, and then each correction."""
    return _own(actor, _decisions_on(variant=variant.pk))


def visible_decisions(actor: Member) -> QuerySet[EquivalenceDecision]:
    """A person's own and, if they may read results, everyone's on pairs that are settled."""
    visible = Q(author=actor)
    if actor.can(Ability.READ_RESULTS):
        still_deciding = Seat.objects.filter(member=actor, variant=OuterRef("variant"))
        visible |= Q(~Exists(still_deciding), variant__opinions_wanted=0)
    return owned(actor, EquivalenceDecision).filter(visible)


def may_decide(actor: Member, variant: Variant) -> bool:
    """Whether they have decided the pair already, or can give it an opinion."""
    eligible = variant.origin != Origin.SWAP and (
        variant.author_id != actor.pk or works_alone(actor)
    )
    # Someone whose hold ran out while they typed still gets their word on the record.
    if eligible and (variant.opinions_wanted > 0 or variant.seats.filter(member=actor).exists()):
        return True
    return bool(own_history(actor, variant))


@transaction.atomic
def decide_pair(
    *,
    actor: Member,
    variant: Variant,
    opinion: Opinion,
    reason: str = "",
    corrects: int | None = None,
) -> EquivalenceDecision:
    """`corrects` is the id of the person's own latest decision on this pair, if they have one."""
    require(actor, Ability.REVIEW)
    lock_field(variant, "opinions_wanted")
    reason = reason.strip()
    decisions = _decisions_on(variant=variant.pk)
    earlier = last(_own(actor, decisions), None)
    if earlier and (earlier.opinion, earlier.reason) == (opinion, reason):
        return earlier  # the same form, sent twice
    _check(actor, variant, opinion, reason, earlier, corrects)
    decision = EquivalenceDecision.objects.create(
        variant=variant,
        author=actor,
        opinion=opinion,
        reason=reason,
        blind=not seen_with_verdicts(actor, [variant.pk]),
        supersedes=earlier,
        correction_reason=reason if earlier else "",
    )
    needed = variant.study.settings.reviewers_per_pair
    standing = standing_of(variant, [*decisions, decision], needed)
    variant.equivalence, variant.opinions_wanted = standing.equivalence, standing.opinions_wanted
    variant.save(update_fields=["equivalence", "opinions_wanted"])
    Seat.objects.filter(variant=variant.pk, member=actor.pk).delete()
    return decision


@prepared
def _decisions_on(*, variant: int) -> QuerySet[EquivalenceDecision]:
    return EquivalenceDecision.objects.filter(variant=variant).order_by("pk")


def _own(actor: Member, decisions: list[EquivalenceDecision]) -> list[EquivalenceDecision]:
    return [d for d in decisions if d.author_id == actor.pk and not d.declared_in_file]


def _check(
    actor: Member,
    variant: Variant,
    opinion: Opinion,
    reason: str,
    earlier: EquivalenceDecision | None,
    corrects: int | None,
) -> None:
    if not may_decide(actor, variant):
        raise InputError("This pair is not yours to decide: it is settled, or you logged it.")
    if (earlier.pk if earlier else None) != corrects:
        raise InputError("You have decided this pair already. To change that, send it again.")
    if earlier and not reason:
        raise InputError("Say why you are changing your decision.")
    if opinion not in NEED_NO_REASON and not reason:
        raise InputError(f"“{opinion.label}” needs a reason.")
    check_words(reason)


def check_words(text: str) -> None:
    if len(text) > MAX_REASON or "\0" in text:
        raise InputError(f"A reason is plain text of {MAX_REASON:,} characters at most.")
