from functools import cached_property

import msgspec
from django.db import models
from django.urls import reverse
from django.utils import timezone

from adjudication.judges.config import JudgeConfig
from adjudication.models.fields import reference, word_field
from adjudication.models.people import Member, Workspace
from adjudication.models.studies import Study
from adjudication.vocabulary import Provenance


class Judge(models.Model):
    WORKSPACE = "workspace"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="judges")
    name = models.CharField(max_length=200)
    vendor = models.CharField(max_length=200, blank=True)
    provenance = word_field(Provenance, default=Provenance.OBSERVED.value)
    # Set when `judgeaudit run` keeps this judge in step with that study's file.
    study_file = models.OneToOneField(Study, models.CASCADE, null=True, related_name="file_judge")
    encrypted_key = models.TextField(blank=True)
    key_url = models.TextField(blank=True)  # the only address that the key is ever sent to

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("judge", args=[self.pk])

    @property
    def label(self) -> str:
        return Provenance(self.provenance).label

    @property
    def latest(self) -> "JudgeVersion":
        return self.versions.latest("number")


class JudgeVersion(models.Model):
    WORKSPACE = "judge__workspace"
    INSERT_ONLY = True

    judge = models.ForeignKey(Judge, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    config_json = models.TextField()  # not jsonb, which would reorder the keys of a request
    digest = models.CharField(max_length=64)
    # Whoever has the command line can reach private addresses anyway.
    from_command_line = models.BooleanField(default=False)
    author = reference(Member)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("judge", "number", name="one_version_a_number")]

    def __str__(self) -> str:
        return f"{self.judge.name}, version {self.number}"

    @property
    def has_key(self) -> bool:
        return bool(self.judge.encrypted_key) and self.judge.key_url == self.config.url

    @cached_property
    def config(self) -> JudgeConfig:
        return msgspec.json.decode(self.config_json, type=JudgeConfig)
