from typing import Self

from django.db import models
from django.db.models.functions import Now
from django.utils import timezone

from adjudication.models.fields import word_field
from adjudication.models.people import Ability, Member
from adjudication.models.runs import Run
from adjudication.models.studies import Study
from adjudication.vocabulary import Word


class Scope(Word):
    """What a token may change. It reads whatever its maker may, and never does more than they."""

    STUDIES = "studies"
    REVIEW = "review"
    RUNS = "runs"
    PACKS = "packs"

    @property
    def label(self) -> str:
        return {
            "studies": "Studies, cases, variants and protocols",
            "review": "Decisions on pairs, and records of changed verdicts",
            "runs": "Judges and runs",
            "packs": "Evidence packs",
        }[self]

    def is_open_to(self, member: Member) -> bool:
        needs = {Scope.STUDIES: Ability.LOG_CASES, Scope.REVIEW: Ability.REVIEW}
        return member.can(needs.get(self, Ability.LEAD))


class TableName(Word):
    CASES = "cases"
    DECISIONS = "decisions"
    CALLS = "calls"
    TRANSITIONS = "transitions"
    CUES = "cues"


class Credentials(models.QuerySet):
    def live(self) -> Self:
        return self.filter(revoked_at=None, expires_at__gt=Now(), member__user__is_active=True)


class Credential(models.Model):
    """A secret that acts as a member until it expires or is revoked. Only its hash is stored."""

    WORKSPACE = "member__workspace"

    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    objects = Credentials.as_manager()

    class Meta:
        abstract = True


class ApiToken(Credential):
    name = models.CharField(max_length=200)
    scopes = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.name


class Feed(Credential):
    """A link from which a spreadsheet refreshes one table."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="feeds")
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="+")
    table = word_field(TableName)

    def __str__(self) -> str:
        return f"{TableName(self.table).label} of {self.run or self.study}"
