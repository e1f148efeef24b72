"""The review desk: claiming a pair or a changed verdict, and seeing it blind."""

from django.http import Http404
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from msgspec.structs import asdict
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from adjudication.api.base import Endpoint, record
from adjudication.api.bodies import Body, Id, Text
from adjudication.api.statements import TransitionRecordSerializer
from adjudication.content import Content
from adjudication.cues.drafting import INVARIANTS
from adjudication.cues.flags import Flag, meaning_flags
from adjudication.directions import Direction
from adjudication.models import (
    Ability,
    Scope,
    Study,
    Transition,
    Variant,
)
from adjudication.review.decisions import may_decide, own_history
from adjudication.review.queues import PairQueue, Queue, TransitionQueue, Work
from adjudication.review.sightings import saw_held_out
from adjudication.review.transitions import (
    Side,
    open_transition,
    record_transition,
    visible_records,
)
from adjudication.views.comparison import compare
from adjudication.vocabulary import Severity


class NewTransitionRecord(Body, kw_only=True):
    original_correct: bool
    variant_correct: bool
    severity: Severity
    rationale: Text
    corrects: Id | None = None
    correction_reason: Text = ""


class NextWanted(Body, kw_only=True):
    """Without `skip`, you get back what you hold already, if anything."""

    study: Id
    skip: Id | None = None


class Pair(Struct, kw_only=True):
    """All that a reviewer sees: no cue, no author, no verdict and nobody else's opinion."""

    id: int
    case_key: str
    original: Content
    variant: Content
    invariant: str
    rules: str
    flags: list[Flag]
    your_decision: int | None


class ChangedVerdict(Struct, kw_only=True):
    """All that a reviewer sees: nothing names the run or its vendor."""

    id: int
    case_key: str
    cue: str
    expected: str
    direction: Direction
    rubric: str
    severity_guide: dict[Severity, str]
    original: Content
    variant: Content
    before: Side
    after: Side
    record_in_force: int | None


class NextPair(Struct):
    """With no `work` and some `waiting`, others hold the rest: ask again later."""

    work: Pair | None
    waiting: int


class NextChangedVerdict(Struct):
    work: ChangedVerdict | None
    waiting: int


class Desk(Endpoint):
    needs, scope = Ability.REVIEW, Scope.REVIEW

    def claim(self, kind: type[Queue]) -> tuple[Work | None, int]:
        wanted = self.body(NextWanted)
        queue = kind(self.actor, self.find(Study, wanted.study))
        skipped = wanted.skip and queue.waiting().filter(pk=wanted.skip).first()
        if skipped:
            queue.let_go(skipped)
        work = queue.next(after=skipped) if skipped else queue.resume()
        return work, queue.progress().left


class Pairs(Desk):
    model = Variant

    @extend_schema(responses=Pair)
    def retrieve(self, request: Request, pk: str) -> Response:
        variant = self.get_object()
        if not may_decide(self.actor, variant):
            raise Http404
        return record(self._pair(variant))

    @extend_schema(request=NextWanted, responses=NextPair)
    @action(["POST"], detail=False)
    def next(self, request: Request) -> Response:
        """Claims a pair for five minutes. Asking again renews the claim."""
        work, waiting = self.claim(PairQueue)
        return record(NextPair(self._pair(work) if isinstance(work, Variant) else None, waiting))

    def _pair(self, variant: Variant) -> Pair:
        case = variant.case
        if case.held_out:
            saw_held_out(self.actor, variant.study, "reviewed pairs")
        changed = [part for part in compare(case.own_content, variant.content) if part.changed]
        own = own_history(self.actor, variant)
        return Pair(
            id=variant.pk,
            case_key=case.key,
            original=case.own_content,
            variant=variant.content,
            invariant=variant.invariant or INVARIANTS.get(variant.cue, ""),
            rules=variant.study.settings.equivalence_rules,
            flags=[flag for part in changed for flag in meaning_flags(part.original, part.variant)],
            your_decision=own[-1].pk if own else None,
        )


class Transitions(Desk):
    model = Transition

    @extend_schema(responses=ChangedVerdict)
    def retrieve(self, request: Request, pk: str) -> Response:
        return record(self._change(self.get_object()))

    @extend_schema(request=NextWanted, responses=NextChangedVerdict)
    @action(["POST"], detail=False)
    def next(self, request: Request) -> Response:
        """Claims a changed verdict for five minutes, false approvals first."""
        work, waiting = self.claim(TransitionQueue)
        change = self._change(work) if isinstance(work, Transition) else None
        return record(NextChangedVerdict(change, waiting))

    @extend_schema(request=NewTransitionRecord, responses={201: TransitionRecordSerializer})
    @action(["POST"], detail=True)
    def records(self, request: Request, pk: str) -> Response:
        transition, fields = self.get_object(), asdict(self.body(NewTransitionRecord))
        saved = record_transition(actor=self.actor, transition=transition, **fields)
        saved.readable = True  # type: ignore[attr-defined]
        return Response(TransitionRecordSerializer(saved).data, 201)

    def _change(self, transition: Transition) -> ChangedVerdict:
        before, after = open_transition(self.actor, transition)
        item, terms = transition.item, transition.run.protocol.terms
        records = visible_records(self.actor).filter(transition=transition, correction=None)
        return ChangedVerdict(
            id=transition.pk,
            case_key=item.case_key,
            cue=item.cue,
            expected=item.expected,
            direction=Direction(transition.direction),
            rubric=terms.rubric,
            severity_guide=terms.severity_guide,
            original=item.case.own_content,
            variant=item.content,
            before=before,
            after=after,
            record_in_force=records.values_list("pk", flat=True).first(),
        )
