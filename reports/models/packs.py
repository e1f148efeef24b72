from django.db import models
from django.urls import reverse
from django.utils import timezone

from adjudication.models import Member, Run, Workspace
from adjudication.models.fields import reference, word_field
from adjudication.vocabulary import Provenance, Word
from reports.packs.records import IssuerRole
from reports.packs.signing import fingerprint
from reports.stats.results import Result


class SigningKey(models.Model):
    WORKSPACE = "workspace"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="signing_keys")
    public_key = models.CharField(max_length=100)
    encrypted_secret = models.TextField(blank=True)  # erased when the key is retired
    # Handed on from key to key, so that a withheld text has one hash in all of a workspace's packs.
    encrypted_salt = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    retired_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "workspace", condition=models.Q(retired_at=None), name="one_signing_key_in_use"
            )
        ]

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.public_key)


class Pack(models.Model):
    """A pack that the workspace issued or imported, with what lists need to know of it."""

    WORKSPACE = "workspace"
    INSERT_ONLY = True

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="packs")
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="packs")  # if issued here
    uid = models.CharField(max_length=32)
    sha256 = models.CharField(max_length=64)
    size = models.PositiveIntegerField()
    public_key = models.CharField(max_length=100)
    study = models.TextField()
    judge = models.TextField()
    vendor = models.TextField(blank=True)
    issuer = models.TextField(blank=True)
    issuer_role = word_field(IssuerRole)
    label = word_field(Provenance)
    verdict = word_field(Result)
    issued_at = models.DateTimeField()
    supersedes = models.OneToOneField("self", models.CASCADE, null=True, related_name="successor")
    unchecked = models.JSONField(default=list)  # what the verifier said it could not check
    foreign_documents = models.JSONField(default=list)
    added_by = reference(Member)
    added_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint("workspace", "uid", "public_key", name="one_copy_of_a_pack")
        ]

    def __str__(self) -> str:
        return f"Pack {self.uid[:8]}"

    def get_absolute_url(self) -> str:
        return reverse("pack", args=[self.pk])

    @property
    def imported(self) -> bool:
        return self.run_id is None

    @property
    def standing(self) -> str:
        if hasattr(self, "withdrawal"):
            return "withdrawn"
        return "superseded" if hasattr(self, "successor") else "current"

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.public_key)

    @property
    def file_name(self) -> str:
        return f"evidence-pack-{self.uid[:8]}.zip"


class PackFile(models.Model):
    """Apart from its pack, so that no list loads it."""

    WORKSPACE = "pack__workspace"
    INSERT_ONLY = True

    pack = models.OneToOneField(Pack, models.CASCADE, primary_key=True, related_name="+")
    content = models.BinaryField()


class PendingPack(models.Model):
    """A run's records that await their signature, or an upload that awaits its check."""

    WORKSPACE = "author__workspace"

    author = reference(Member)
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="+")
    supersedes = models.ForeignKey(Pack, models.CASCADE, null=True, related_name="+")
    marks_digest = models.CharField(max_length=64, blank=True)  # of which cases were confidential
    sha256 = models.CharField(max_length=64)
    content = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now)


class Withdrawal(models.Model):
    WORKSPACE = "pack__workspace"
    INSERT_ONLY = True

    pack = models.OneToOneField(Pack, models.CASCADE, related_name="withdrawal")
    reason = models.TextField()
    author = reference(Member)
    created_at = models.DateTimeField(default=timezone.now)


class BuyerLink(models.Model):
    WORKSPACE = "pack__workspace"

    pack = models.ForeignKey(Pack, models.CASCADE, related_name="links")
    recipient = models.CharField(max_length=200)
    token_hash = models.CharField(max_length=64, unique=True)
    author = reference(Member)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)
    last_opened_at = models.DateTimeField(null=True)

    @property
    def works(self) -> bool:
        return self.revoked_at is None and self.expires_at > timezone.now()


class Choice(Word):
    ACCEPT = "accept"
    ACCEPT_WITH_CONDITIONS = "conditions"
    ASK_FOR_MORE = "more_evidence"
    REJECT = "reject"

    @property
    def label(self) -> str:
        longer = {"conditions": "Accept with conditions", "more_evidence": "Ask for more evidence"}
        return longer.get(self, super().label)


class BuyerDecision(models.Model):
    """The latest one on a pack stands, and the earlier ones stay."""

    WORKSPACE = "pack__workspace"
    INSERT_ONLY = True

    pack = models.ForeignKey(Pack, models.CASCADE, related_name="decisions")
    choice = word_field(Choice)
    reason = models.TextField()
    author = reference(Member)
    created_at = models.DateTimeField(default=timezone.now)
