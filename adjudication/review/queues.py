"""Hands out pairs, transitions and cases to grade, each under a hold that expires."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import Generic, TypeVar

from django.core.cache import caches
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from more_itertools import first

from adjudication.access import require
from adjudication.models import (
    Ability,
    Member,
    SampledCase,
    Study,
    Transition,
    Variant,
)
from adjudication.review.decisions import works_alone
from adjudication.review.seats import held_work, seats_at, take_seat
from adjudication.review.sightings import is_spared_held_out
from adjudication.review.work import Barred, Done, Kind, Pairs, SampledCases, Transitions

W = TypeVar("W", Variant, Transition, SampledCase)
Work = Variant | Transition | SampledCase

BREAK = timedelta(minutes=5)  # a longer gap says nothing about a person's pace
LONG_QUEUE = 500
START = (-1, 0)  # a position and an id that come before all work


@dataclass(frozen=True)
class Progress:
    done: int
    left: int
    minutes_left: int | None

    @property
    def total(self) -> int:
        return self.done + self.left


class Queue(Generic[W]):
    kind: Kind
    noun: str

    def __init__(self, actor: Member, study: Study) -> None:
        require(actor, Ability.REVIEW)
        self.actor, self.study, self.subject = actor, study, self.kind.subject
        self._whose = {"member": actor.pk, "study": study.pk}

    def places(self, work: W) -> int:
        """How many people may hold it at once."""
        return 1

    @cached_property
    def barred(self) -> Barred:
        return Barred(is_spared_held_out(self.actor, self.study), not works_alone(self.actor))

    def waiting(self) -> QuerySet[W]:
        """What this person could still be asked, whether or not someone holds it now."""
        return self.kind.waiting(self.barred, **self._whose)

    def resume(self) -> W | None:
        for pk in held_work(self.subject, **self._whose):
            if work := self._claim(pk):
                return work
        return self._claim_from(first(((done.position, done.pk) for done in self._recent), START))

    def next(self, after: W) -> W | None:
        return self._claim_from((after.queue_position, after.pk))

    def previous(self, before: W | None = None) -> int | None:
        """The id of what they did last, or last before they did `before`."""
        if before:
            statements = self.kind.first_statements(**self._whose).order_by("-pk")
            if own := statements.filter(**{self.subject: before}).first():
                return statements.filter(pk__lt=own.pk).values_list(self.subject, flat=True).first()
        return first((done.pk for done in self._recent), None)

    def draft(self, work: W) -> dict[str, str]:
        seats = seats_at(self.subject, work=work.pk)
        return first((seat.draft for seat in seats if seat.member_id == self.actor.pk), {})

    @transaction.atomic
    def keep_draft(self, work: W, draft: dict[str, str]) -> None:
        """Also renews the hold, unless others have taken the places meanwhile."""
        self._claim(work.pk)
        work.seats.update_or_create(member=self.actor, defaults={"draft": draft})

    def let_go(self, work: W) -> None:
        seat = work.seats.filter(member=self.actor)
        seat.filter(draft={}).delete()
        seat.update(held_until=timezone.now())

    def done(self) -> int:
        return self._recent[0].in_all if self._recent else 0

    def progress(self) -> Progress:
        recent, done = self._recent, self.done()
        # Counting a long queue for every page would make each as slow as the queue is long.
        key = f"queue:{self.subject}:{self.study.pk}:{self.actor.pk}"
        total = caches["process"].get(key)
        if total is None or total - done < LONG_QUEUE:
            total = done + self.waiting().count()
            caches["process"].set(key, total, 30)
        gaps = [(a.at - b.at).total_seconds() for a, b in pairwise(recent) if a.at - b.at < BREAK]
        minutes = round(median(gaps) * (total - done) / 60) if len(gaps) >= 2 else None
        return Progress(done, total - done, minutes)

    @cached_property
    def _recent(self) -> list[Done]:
        return [Done(*row) for row in self.kind.recent(**self._whose)]

    @transaction.atomic
    def _claim(self, pk: int) -> W | None:
        work = first(self.kind.lock_one(self.barred, pk=pk, **self._whose), None)
        return work if work and self._take_seat(work) else None

    def _claim_from(self, place: tuple[int, int]) -> W | None:
        """Goes on from there and then round again, which brings back what was skipped."""
        return self._claim_after(*place) or self._claim_after(*START)

    def _claim_after(self, position: int, pk: int) -> W | None:
        while True:
            # One row is locked at a time, so that two reviewers cannot wait for each other.
            with transaction.atomic():
                found = self.kind.lock_next(self.barred, position=position, pk=pk, **self._whose)
                if not found or self._take_seat(found[0]):
                    return first(found, None)
            position, pk = found[0].queue_position, found[0].pk

    def _take_seat(self, work: W) -> bool:
        work.study = self.study
        return take_seat(self.actor, self.subject, work, places=self.places(work))


class PairQueue(Queue[Variant]):
    kind, noun = Pairs(), "pair"

    def places(self, work: Variant) -> int:
        return work.opinions_wanted


class TransitionQueue(Queue[Transition]):
    kind, noun = Transitions(), "changed verdict"


class GradeQueue(Queue[SampledCase]):
    kind, noun = SampledCases(), "sampled case"
