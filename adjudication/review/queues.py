"""Hands out pairs, transitions and cases to grade, each under a hold that expires."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise
from statistics import median
from typing import Generic, TypeVar

from django.core.cache import cache
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from adjudication.access import require
from adjudication.models import (
    Ability,
    Member,
    SampledCase,
    Seat,
    Study,
    Transition,
    TransitionRecord,
    Variant,
)
from adjudication.review.decisions import own_decisions, works_alone
from adjudication.review.grades import own_grades, ungraded
from adjudication.review.sightings import open_to_review

W = TypeVar("W", Variant, Transition, SampledCase)
Work = Variant | Transition | SampledCase

HOLD = timedelta(minutes=5)  # an open page renews it
BREAK = timedelta(minutes=5)  # a longer gap says nothing about a person's pace
LONG_QUEUE = 500
RECENT = 20


@dataclass(frozen=True)
class Progress:
    done: int
    left: int
    minutes_left: int | None
    latest: int | None  # the id of the work that they did last

    @property
    def total(self) -> int:
        return self.done + self.left


class Queue(ABC, Generic[W]):
    subject: str  # the field by which a seat points at the work
    noun: str

    def __init__(self, actor: Member, study: Study) -> None:
        require(actor, Ability.REVIEW)
        self.actor, self.study = actor, study

    @abstractmethod
    def waiting(self) -> QuerySet[W]:
        """What this person could still be asked, whether or not someone holds it now."""

    @abstractmethod
    def first_statements(self) -> QuerySet:
        """What they have said in this study, without their corrections."""

    @abstractmethod
    def places(self, work: W) -> int:
        """How many people may hold it at once."""

    def resume(self) -> W | None:
        own = Seat.objects.filter(member=self.actor, **{f"{self.subject}__study": self.study})
        for pk in list(own.order_by("-held_until").values_list(self.subject, flat=True)[:20]):
            if work := self._claim_first(self.waiting().filter(pk=pk)):
                return work
        return self.next(after=self.previous())

    def next(self, after: W | None) -> W | None:
        """Goes on from `after` and then round again, which brings back what was skipped."""
        waiting, position = self.waiting(), after.queue_position if after else -1
        following = self._claim_first(waiting.filter(queue_position__gt=position))
        return following or self._claim_first(waiting.filter(queue_position__lte=position))

    def previous(self, before: W | None = None) -> W | None:
        statements = self.first_statements().select_related(self.subject).order_by("-pk")
        if before and (own := statements.filter(**{self.subject: before}).first()):
            statements = statements.filter(pk__lt=own.pk)
        statement = statements.first()
        return getattr(statement, self.subject) if statement else None

    def seat(self, work: W) -> Seat | None:
        return work.seats.filter(member=self.actor).first()

    @transaction.atomic
    def keep_draft(self, work: W, draft: dict[str, str]) -> None:
        """Also renews the hold, unless others have taken the places meanwhile."""
        self._claim_first(self.waiting().filter(pk=work.pk))
        work.seats.update_or_create(member=self.actor, defaults={"draft": draft})

    def let_go(self, work: W) -> None:
        seat = work.seats.filter(member=self.actor)
        seat.filter(draft={}).delete()
        seat.update(held_until=timezone.now())

    def progress(self) -> Progress:
        statements = self.first_statements()
        recent = list(statements.order_by("-pk").values_list("created_at", self.subject)[:RECENT])
        done = statements.count() if len(recent) == RECENT else len(recent)
        # Counting a long queue for every page would make each as slow as the queue is long.
        key = f"queue:{self.subject}:{self.study.pk}:{self.actor.pk}"
        total = cache.get(key)
        if total is None or total - done < LONG_QUEUE:
            total = done + self.waiting().count()
            cache.set(key, total, 30)
        gaps = [(a - b).total_seconds() for (a, _), (b, _) in pairwise(recent) if a - b < BREAK]
        minutes = round(median(gaps) * (total - done) / 60) if len(gaps) >= 2 else None
        return Progress(done, total - done, minutes, recent[0][1] if recent else None)

    def _claim_first(self, candidates: QuerySet[W]) -> W | None:
        candidates = candidates.order_by("queue_position")
        while True:
            # One row is locked at a time, so that two reviewers cannot wait for each other.
            with transaction.atomic():
                work = candidates.select_for_update(no_key=True, of=["self"]).first()
                if work is None or self._take_seat(work):
                    return work
            candidates = candidates.exclude(pk=work.pk)

    def _take_seat(self, work: W) -> bool:
        now, holds = timezone.now(), dict(work.seats.values_list("member", "held_until"))
        had_seat = holds.pop(self.actor.pk, None)
        if sum(until > now for until in holds.values()) >= self.places(work):
            return False
        if had_seat:
            work.seats.filter(member=self.actor).update(held_until=now + HOLD)
        else:
            work.seats.create(member=self.actor, held_until=now + HOLD)
        return True


class PairQueue(Queue[Variant]):
    subject, noun = "variant", "pair"

    def waiting(self) -> QuerySet[Variant]:
        actor, study = self.actor, self.study
        decided = Exists(own_decisions(actor).filter(variant=OuterRef("pk")))
        not_own = Q() if works_alone(actor) else ~Q(author=actor)
        may_see = open_to_review(actor, study, "case__")
        return study.variants.filter(
            ~decided, not_own, may_see, current=True, opinions_wanted__gt=0
        )

    def first_statements(self) -> QuerySet:
        return own_decisions(self.actor).filter(variant__study=self.study, supersedes=None)

    def places(self, work: Variant) -> int:
        return work.opinions_wanted


class TransitionQueue(Queue[Transition]):
    subject, noun = "transition", "changed verdict"

    def waiting(self) -> QuerySet[Transition]:
        may_see = open_to_review(self.actor, self.study, "item__case__")
        return self.study.transitions.filter(may_see, is_open=True)

    def first_statements(self) -> QuerySet:
        records = TransitionRecord.objects.filter(author=self.actor, supersedes=None)
        return records.filter(transition__study=self.study)

    def places(self, work: Transition) -> int:
        return 1


class GradeQueue(Queue[SampledCase]):
    subject, noun = "sampled", "sampled case"

    def waiting(self) -> QuerySet[SampledCase]:
        may_see = open_to_review(self.actor, self.study, "item__case__")
        return self.study.sampled_cases.filter(ungraded(), may_see)

    def first_statements(self) -> QuerySet:
        return own_grades(self.actor).filter(sampled__study=self.study, supersedes=None)

    def places(self, work: SampledCase) -> int:
        return 1
