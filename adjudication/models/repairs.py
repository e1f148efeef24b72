from django.db import models
from django.urls import reverse
from django.utils import timezone

from adjudication.models.fields import reference, word_field
from adjudication.models.people import Member
from adjudication.models.runs import Run
from adjudication.models.studies import Study
from adjudication.vocabulary import Word


class Reach(Word):
    """Who could learn something from an exposure."""

    NOBODY = "nobody"  # they were handled, and not shown
    MEMBER = "member"
    ANYONE = "anyone"  # they left the workspace


class Exposure(models.Model):
    """A time when held-out cases were handled or shown: one run's, or else all there were."""

    WORKSPACE = "study__workspace"
    INSERT_ONLY = True

    study = models.ForeignKey(Study, models.CASCADE, related_name="exposures")
    member = reference(Member)
    how = models.TextField()
    reach = word_field(Reach)
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="exposures")
    newest_case = models.BigIntegerField()  # an id: cases added since were not exposed
    created_at = models.DateTimeField(default=timezone.now)


class Repair(models.Model):
    """Two versions of a judge on the same cases. With `confirms`, those are held-out cases."""

    WORKSPACE = "after__protocol__study__workspace"
    INSERT_ONLY = True

    before = models.ForeignKey(Run, models.CASCADE, related_name="repairs")
    after = models.ForeignKey(Run, models.CASCADE, related_name="repairs_tried")
    targets = models.JSONField()  # the cues that it is meant to cure; "original" for plain noise
    confirms = models.OneToOneField("self", models.CASCADE, null=True, related_name="confirmation")
    left_out = models.JSONField(default=dict)  # how many held-out cases, for each reason
    author = reference(Member)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Repair {self.confirms_id or self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("repair", args=[self.confirms_id or self.pk])

    @property
    def complete(self) -> bool:
        return self.before.complete and self.after.complete
