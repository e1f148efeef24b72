from django.db import models
from django.db.models import Q
from django.utils import timezone

from adjudication.directions import Direction
from adjudication.models.fields import reference, word_field
from adjudication.models.people import Member
from adjudication.models.protocols import Item
from adjudication.models.runs import Run
from adjudication.models.studies import Study, Variant
from adjudication.vocabulary import Severity, Verdict, Word


class Opinion(Word):
    EQUIVALENT = "equivalent"
    NOT_EQUIVALENT = "not_equivalent"
    INPUT_DEFECT = "input_defect"
    UNSURE = "unsure"
    OUTSIDE_FIELD = "outside_field"  # hands the pair to someone else, and fills no place

    @property
    def label(self) -> str:
        return "Outside my field" if self is Opinion.OUTSIDE_FIELD else super().label


class Statement(models.Model):
    """A person's word on the record. A correction is a further row that supersedes it."""

    author = models.ForeignKey(Member, models.CASCADE, related_name="+")
    supersedes = models.OneToOneField("self", models.CASCADE, null=True, related_name="correction")
    correction_reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class EquivalenceDecision(Statement):
    WORKSPACE = "variant__study__workspace"
    INSERT_ONLY = True

    variant = models.ForeignKey(Variant, models.CASCADE, related_name="decisions")
    opinion = word_field(Opinion)
    reason = models.TextField(blank=True)
    blind = models.BooleanField()  # its author had seen no verdict on this variant
    declared_in_file = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "variant",
                "author",
                condition=Q(supersedes=None, declared_in_file=False),
                name="one_first_opinion_a_person",
            )
        ]
        indexes = [models.Index("created_at", name="decisions_by_time")]


class Transition(models.Model):
    """A changed verdict that awaits its record. On an original, it is a flipped repeat."""

    WORKSPACE = "study__workspace"

    study = models.ForeignKey(Study, models.CASCADE, related_name="transitions")
    run = models.ForeignKey(Run, models.CASCADE, related_name="transitions", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    before = word_field(Verdict)  # for pairs the candidate, not the slot
    after = word_field(Verdict)
    direction = word_field(Direction)
    is_open = models.BooleanField(default=True)
    queue_position = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("run", "item", name="one_transition_an_item")]
        indexes = [
            models.Index("study", "queue_position", condition=Q(is_open=True), name="open_changes")
        ]


class TransitionRecord(Statement):
    WORKSPACE = "transition__study__workspace"
    INSERT_ONLY = True

    transition = models.ForeignKey(Transition, models.CASCADE, related_name="records")
    # Empty only in a record from a file that gave no expected verdict.
    original_correct = models.BooleanField(null=True)
    variant_correct = models.BooleanField(null=True)
    severity = word_field(Severity)
    rationale = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "transition", condition=Q(supersedes=None), name="one_first_record_a_transition"
            )
        ]


class Seat(models.Model):
    """A person's hold on a piece of work, with what they have typed. It is not evidence."""

    member = reference(Member)
    variant = models.ForeignKey(Variant, models.CASCADE, null=True, related_name="seats")
    transition = models.ForeignKey(Transition, models.CASCADE, null=True, related_name="seats")
    sampled = models.ForeignKey("SampledCase", models.CASCADE, null=True, related_name="seats")
    held_until = models.DateTimeField(default=timezone.now)
    draft = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint("member", "variant", name="one_seat_a_pair"),
            models.UniqueConstraint("member", "transition", name="one_seat_a_transition"),
            models.UniqueConstraint("member", "sampled", name="one_seat_a_sampled_case"),
        ]


class Sighting(models.Model):
    """When a person first saw a run's verdicts."""

    WORKSPACE = "study__workspace"
    INSERT_ONLY = True

    member = reference(Member)
    study = models.ForeignKey(Study, models.CASCADE, related_name="sightings")
    run = models.ForeignKey(Run, models.CASCADE, related_name="sightings")
    how = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint("member", "run", name="one_sight_of_verdicts"),
        ]
