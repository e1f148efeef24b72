from django.db import models
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone

from adjudication.models.fields import reference, word_field
from adjudication.models.people import Member
from adjudication.vocabulary import Word


class JobState(Word):
    WORKING = "working"
    DONE = "done"
    FAILED = "failed"


class Job(models.Model):
    """Work other than a run that is too long for a request."""

    WORKSPACE = "actor__workspace"

    actor = reference(Member)
    title = models.CharField(max_length=300)
    function = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    state = word_field(JobState, default=JobState.WORKING.value, db_index=True)
    tries = models.PositiveSmallIntegerField(default=0)
    lease_until = models.DateTimeField(db_default=Now())  # by the clock that it is compared with
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    message = models.TextField(blank=True)
    next_url = models.CharField(max_length=300)
    created_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])


class ExportPiece(models.Model):
    """A slice of the zip that a job made, so that nobody has to hold all of it in memory."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    data = models.BinaryField()
