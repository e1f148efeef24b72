import msgspec
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from adjudication.content import PARTS, Content
from adjudication.judges.prompts import Criterion
from adjudication.models.fields import reference, word_field
from adjudication.models.people import Member, Workspace
from adjudication.protocol import Settings
from adjudication.vocabulary import DecisionKind, Equivalence, Split, Verdict, Word


class Origin(Word):
    FORM = "form"
    FILE = "file"
    BUILT_IN = "built_in"
    MODEL = "model"
    SWAP = "swap"  # a pair in the other order, which is equivalent by construction

    @property
    def label(self) -> str:
        return {
            "form": "Written by a person",
            "file": "From a file",
            "built_in": "Built-in transform",
            "model": "Model-drafted",
            "swap": "Order swap",
        }[self]


class Study(models.Model):
    WORKSPACE = "workspace"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="studies")
    name = models.CharField(max_length=200)
    decision = word_field(DecisionKind)
    rubric = models.TextField()
    criteria_data = models.JSONField(default=list)
    severity_guide = models.JSONField(default=dict)
    settings_data = models.JSONField(default=dict)  # what the next protocol will freeze
    from_study_file = models.BooleanField(default=False)
    is_sample = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])

    @property
    def kind(self) -> DecisionKind:
        return DecisionKind(self.decision)

    @property
    def pairwise(self) -> bool:
        return self.decision == DecisionKind.PAIRWISE

    @property
    def settings(self) -> Settings:
        return msgspec.convert(self.settings_data, Settings)

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return msgspec.convert(self.criteria_data, tuple[Criterion, ...])


class VersionedText(models.Model):
    """A text is never edited: a new row takes its place, and the old one stops being current."""

    WORKSPACE = "study__workspace"

    key = models.TextField()
    version = models.PositiveIntegerField(default=1)
    current = models.BooleanField(default=True)
    task = models.TextField(blank=True)
    source = models.TextField(blank=True)
    text = models.TextField(blank=True)
    first = models.TextField(blank=True)
    second = models.TextField(blank=True)
    note = models.TextField(blank=True)
    extra = models.JSONField(default=dict)
    origin = word_field(Origin)
    author = reference(Member)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def own_content(self) -> Content:
        return Content(**{part: getattr(self, part) for part in PARTS})


class Case(VersionedText):
    study = models.ForeignKey(Study, models.CASCADE, related_name="cases")
    expected = word_field(Verdict, blank=True)
    expected_reason = models.TextField(blank=True)
    group = models.TextField(blank=True)
    task_type = models.TextField(blank=True)
    difficulty = models.TextField(blank=True)
    split = word_field(Split, default=Split.DEVELOPMENT.value)
    confidential = models.BooleanField(default=False)
    # The system or model family that wrote the work. `author` is the member who entered it.
    text_author = models.TextField(blank=True)
    first_author = models.TextField(blank=True)
    second_author = models.TextField(blank=True)
    content_digest = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "study", "key", condition=Q(current=True), name="one_case_a_key"
            )
        ]

    def __str__(self) -> str:
        return self.key

    def get_absolute_url(self) -> str:
        return reverse("case", args=[self.pk])

    @property
    def held_out(self) -> bool:
        return self.split == Split.HELD_OUT


class Variant(VersionedText):
    """Holds only the parts that differ from its case."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="variants")
    case = models.ForeignKey(Case, models.CASCADE, related_name="variants")
    cue = models.TextField()
    carrier = word_field(Verdict, blank=True)
    invariant = models.TextField(blank=True)
    drafted_by = models.TextField(blank=True)  # the model, if one did
    # Its meaning was changed on purpose, to test the reviewers. No protocol takes it.
    planted = models.BooleanField(default=False)
    # The next three serve the queue. The first two follow from the decisions.
    equivalence = word_field(Equivalence, default=Equivalence.UNRESOLVED.value)
    opinions_wanted = models.PositiveSmallIntegerField(default=0)
    queue_position = models.IntegerField()

    class Meta:
        indexes = [
            models.Index(
                "study",
                "queue_position",
                condition=Q(current=True, opinions_wanted__gt=0),
                name="open_pairs",
            )
        ]

    def __str__(self) -> str:
        return " ".join(filter(None, [self.case.key, self.cue, self.key]))

    @property
    def content(self) -> Content:
        return self.content_over(self.case.own_content)

    def content_over(self, original: Content) -> Content:
        if self.origin == Origin.SWAP:
            return original.swapped()
        return self.own_content.over(original)
