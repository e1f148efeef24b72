from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from adjudication.models.fields import reference, word_field
from adjudication.models.people import Member
from adjudication.models.protocols import Item
from adjudication.models.review import Statement
from adjudication.models.runs import Run
from adjudication.models.studies import Study
from adjudication.vocabulary import Word


class Mark(Word):
    """What a person would have decided in the judge's place."""

    PASS = "pass"
    FAIL = "fail"
    FIRST = "first"
    SECOND = "second"
    TIE = "tie"
    UNSURE = "unsure"


class SampledCase(models.Model):
    """A case whose verdict in this run was drawn for people to grade."""

    WORKSPACE = "study__workspace"
    INSERT_ONLY = True

    study = models.ForeignKey(Study, models.CASCADE, related_name="sampled_cases")
    run = models.ForeignKey(Run, models.CASCADE, related_name="sampled_cases", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    queue_position = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("run", "item", name="one_draw_a_case")]


class Grade(Statement):
    WORKSPACE = "sampled__study__workspace"
    INSERT_ONLY = True

    sampled = models.ForeignKey(SampledCase, models.CASCADE, related_name="grades")
    mark = word_field(Mark)
    reason = models.TextField(blank=True)
    blind = models.BooleanField()  # its author had seen no verdict on this case

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "sampled", condition=Q(supersedes=None), name="one_first_grade_a_case"
            )
        ]


class Schedule(models.Model):
    """Reruns a complete run's protocol on its judge version, a set number of times."""

    WORKSPACE = "baseline__protocol__study__workspace"

    baseline = models.ForeignKey(Run, models.CASCADE, related_name="schedules")
    every_days = models.FloatField()
    checks_planned = models.PositiveSmallIntegerField()
    next_due = models.DateTimeField(null=True, db_index=True)  # empty once it has ended
    created_by = reference(Member)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Schedule {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("schedule", args=[self.pk])

    @property
    def period(self) -> timedelta:
        return timedelta(days=self.every_days)


class DriftCheck(models.Model):
    WORKSPACE = "run__protocol__study__workspace"

    schedule = models.ForeignKey(Schedule, models.CASCADE, related_name="checks", db_index=False)
    number = models.PositiveSmallIntegerField()
    run = models.OneToOneField(Run, models.CASCADE, related_name="drift_check")
    # What the run's report said of drift, so that a chart need not open every report.
    finding_data = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("schedule", "number", name="one_check_a_number")]


class Alert(models.Model):
    """Something that a schedule's leads should know. It holds no figure and no case text."""

    WORKSPACE = "schedule__baseline__protocol__study__workspace"

    schedule = models.ForeignKey(Schedule, models.CASCADE, related_name="alerts", db_index=False)
    topic = models.CharField(max_length=100)
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    mail_due = models.DateTimeField(null=True, db_index=True)  # empty when no mail is owed
    dismissed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("schedule", "topic", name="one_alert_a_topic")]
