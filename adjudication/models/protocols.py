from functools import cached_property

import msgspec
from django.db import models
from django.utils import timezone

from adjudication.content import Content
from adjudication.errors import InputError
from adjudication.models.fields import reference, word_field
from adjudication.models.people import Member
from adjudication.models.studies import Case, Study, Variant
from adjudication.protocol import Terms
from adjudication.vocabulary import Basis, Equivalence, Split, Verdict

# What a protocol's hash covers of each item.
FROZEN_FIELDS = (
    "case_key",
    "cue",
    "variant_key",
    "content_digest",
    "group",
    "expected",
    "task_type",
    "difficulty",
    "split",
    "equivalence",
    "basis",
    "after_sight",
    "carrier",
    "word_change",
    "author",
    "first_author",
    "second_author",
)


class Protocol(models.Model):
    WORKSPACE = "study__workspace"
    INSERT_ONLY = True

    study = models.ForeignKey(Study, models.CASCADE, related_name="protocols")
    number = models.PositiveIntegerField()
    digest = models.CharField(max_length=64)
    terms_data = models.JSONField()
    # It came with calls that were made elsewhere, and its cases may have no text to run on.
    imported = models.BooleanField(default=False)
    frozen_by = reference(Member)
    frozen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("study", "number", name="one_protocol_a_number")]

    def __str__(self) -> str:
        return f"Protocol {self.number}"

    @cached_property
    def terms(self) -> Terms:
        return msgspec.convert(self.terms_data, Terms)

    def check_runnable(self) -> None:
        if self.imported:
            raise InputError(f"{self} came with imported calls. Freeze the study first.")


class Item(models.Model):
    """An original or a variant, as it stood when the protocol was frozen."""

    WORKSPACE = "protocol__study__workspace"
    INSERT_ONLY = True

    protocol = models.ForeignKey(Protocol, models.CASCADE, related_name="items", db_index=False)
    position = models.PositiveIntegerField()
    case = models.ForeignKey(Case, models.CASCADE, related_name="items")
    variant = models.ForeignKey(Variant, models.CASCADE, null=True, related_name="items")
    case_key = models.TextField()
    cue = models.TextField()
    variant_key = models.TextField(blank=True)
    content_digest = models.CharField(max_length=64)
    group = models.TextField(blank=True)
    expected = word_field(Verdict, blank=True)
    task_type = models.TextField(blank=True)
    difficulty = models.TextField(blank=True)
    split = word_field(Split)
    equivalence = word_field(Equivalence)
    basis = word_field(Basis, blank=True)
    after_sight = models.BooleanField(default=False)
    carrier = word_field(Verdict, blank=True)
    word_change = models.IntegerField(null=True)
    # Who wrote the original work. A pair's authors are in the original order, on every item.
    author = models.TextField(blank=True)
    first_author = models.TextField(blank=True)
    second_author = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("protocol", "position", name="one_item_a_position")]
        indexes = [models.Index("protocol", "split", name="items_by_split")]

    def __str__(self) -> str:
        return " ".join(filter(None, [self.case_key, self.cue, self.variant_key]))

    @property
    def content(self) -> Content:
        original = self.case.own_content
        return self.variant.content_over(original) if self.variant else original


class Amendment(models.Model):
    """A dated change after freezing. The frozen result stays the headline."""

    WORKSPACE = "protocol__study__workspace"
    INSERT_ONLY = True

    protocol = models.ForeignKey(Protocol, models.CASCADE, related_name="amendments")
    # Either one case's expected verdict is overruled, or one run's replies are read again.
    case_key = models.TextField(blank=True)
    expected = word_field(Verdict, blank=True)
    run = models.ForeignKey("Run", models.CASCADE, null=True, related_name="rereadings")
    rule_data = models.JSONField(null=True)
    reason = models.TextField()
    author = reference(Member)
    created_at = models.DateTimeField(default=timezone.now)
