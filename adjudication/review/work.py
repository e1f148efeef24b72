"""The three kinds of work that people are handed, and the queries for each."""

from abc import ABC, abstractmethod
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Window

from adjudication.database.locking import locking
from adjudication.database.prepared import prepared
from adjudication.models import SampledCase, Transition, TransitionRecord, Variant
from adjudication.review.decisions import own_decisions
from adjudication.review.grades import own_grades, ungraded
from adjudication.review.sightings import text_is_readable

RECENT = 20


class Barred(NamedTuple):
    """What stays out of a person's queue."""

    held_out: bool
    own_pairs: bool


class Done(NamedTuple):
    at: datetime
    position: int  # of the work, in its queue
    pk: int  # of the work
    in_all: int  # how many they have done in the study


class Kind(ABC):
    subject: str  # the field by which a seat or a statement points at the work
    case: str  # the path from the work to its case

    @abstractmethod
    def open_work(self, barred: Barred, member: int) -> QuerySet: ...

    @abstractmethod
    def statements(self, member: int) -> QuerySet: ...

    def waiting(self, barred: Barred, *, member: int, study: int) -> QuerySet:
        may_see = text_is_readable(member, self.case) if barred.held_out else Q()
        return self.open_work(barred, member).filter(may_see, study=study)

    @prepared
    def lock_one(self, barred: Barred, *, pk: int, **whose: int) -> QuerySet:
        return locking(self.waiting(barred, **whose).filter(pk=pk))

    @prepared
    def lock_next(self, barred: Barred, *, position: int, pk: int, **whose: int) -> QuerySet:
        later = Q(queue_position__gte=position) & ~Q(queue_position=position, pk__lte=pk)
        waiting = self.waiting(barred, **whose).filter(later)
        return locking(waiting.order_by("queue_position", "pk"))[:1]

    def first_statements(self, *, member: int, study: int) -> QuerySet:
        """What they have said in this study, without their corrections."""
        in_study = Q((f"{self.subject}__study", study))
        return self.statements(member).filter(in_study, supersedes=None)

    @prepared
    def recent(self, **whose: int) -> QuerySet:
        """The fields of `Done`, latest first."""
        work = "created_at", f"{self.subject}__queue_position", self.subject
        statements = self.first_statements(**whose).order_by("-pk")
        return statements.values_list(*work, Window(Count("*")))[:RECENT]


class Pairs(Kind):
    subject, case = "variant", "case__"

    def open_work(self, barred: Barred, member: int) -> QuerySet[Variant]:
        decided = Exists(own_decisions(member).filter(variant=OuterRef("pk")))
        not_own = ~Q(author=member) if barred.own_pairs else Q()
        return Variant.objects.filter(~decided, not_own, current=True, opinions_wanted__gt=0)

    def statements(self, member: int) -> QuerySet:
        return own_decisions(member)


class Transitions(Kind):
    subject, case = "transition", "item__case__"

    def open_work(self, barred: Barred, member: int) -> QuerySet[Transition]:
        return Transition.objects.filter(is_open=True)

    def statements(self, member: int) -> QuerySet:
        return TransitionRecord.objects.filter(author=member)


class SampledCases(Kind):
    subject, case = "sampled", "item__case__"

    def open_work(self, barred: Barred, member: int) -> QuerySet[SampledCase]:
        return SampledCase.objects.filter(ungraded())

    def statements(self, member: int) -> QuerySet:
        return own_grades(member)
