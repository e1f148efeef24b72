"""A person's expiring hold on a piece of work. `subject` is the field that points at the work."""

from datetime import timedelta

from django.db.models import Model, QuerySet
from django.utils import timezone

from adjudication.database.prepared import prepared
from adjudication.models import Member, Seat

HOLD = timedelta(minutes=5)  # an open page renews it
MOST_RESUMED = 20


@prepared
def seats_at(subject: str, *, work: int) -> QuerySet[Seat]:
    return Seat.objects.filter(**{subject: work})


@prepared
def held_work(subject: str, *, member: int, study: int) -> QuerySet:
    """The ids of what they hold or have a draft for, latest first."""
    own = Seat.objects.filter(member=member, **{f"{subject}__study": study})
    return own.order_by("-held_until").values_list(subject, flat=True)[:MOST_RESUMED]


def take_seat(actor: Member, subject: str, work: Model, *, places: int) -> bool:
    """Or renews their own, unless others hold every place. The work's row must be locked."""
    now, seats = timezone.now(), {seat.member_id: seat for seat in seats_at(subject, work=work.pk)}
    own = seats.pop(actor.pk, None) or Seat(member=actor, **{subject: work})
    if sum(seat.held_until > now for seat in seats.values()) >= places:
        return False
    if own.pk:
        Seat.objects.filter(pk=own.pk).update(held_until=now + HOLD)
    else:
        own.held_until = now + HOLD
        own.save()
    return True
