from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

from adjudication.models.fields import reference, word_field
from adjudication.vocabulary import Word


class Ability(Word):
    READ_RESULTS = "read_results"
    LOG_CASES = "log_cases"
    REVIEW = "review"
    LEAD = "lead"
    ADMINISTER = "administer"


class Role(Word):
    OWNER = "owner"
    LEAD = "lead"
    REVIEWER = "reviewer"
    VIEWER = "viewer"

    @property
    def label(self) -> str:
        return "Study lead" if self is Role.LEAD else super().label


ABILITIES = {
    Role.OWNER: set(Ability),
    Role.LEAD: set(Ability) - {Ability.ADMINISTER},
    Role.REVIEWER: {Ability.LOG_CASES, Ability.REVIEW},
    Role.VIEWER: {Ability.READ_RESULTS},
}


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)
    is_active = models.BooleanField(default=True)
    is_local = models.BooleanField(default=False)  # the account that the commands act as

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = "email"


class Workspace(models.Model):
    WORKSPACE = "pk"  # each model's path to its workspace, by which lookups are scoped

    name = models.CharField(max_length=200)
    created_at = models.DateTimeField(default=timezone.now)
    # True only inside the transaction that deletes it. Nothing else may remove evidence.
    deleting = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class Member(models.Model):
    """A person in a workspace. Evidence names people through this row, which can be anonymised."""

    WORKSPACE = "workspace"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="members")
    # Empty once the person has been removed.
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="memberships")
    former_user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=200)
    role = word_field(Role)

    class Meta:
        constraints = [models.UniqueConstraint("workspace", "user", name="one_membership")]

    def __str__(self) -> str:
        return self.name

    def can(self, ability: Ability) -> bool:
        return self.user_id is not None and ability in ABILITIES[Role(self.role)]


class OneTimeLink(models.Model):
    token_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True


class LoginLink(OneTimeLink):
    user = reference(User)
    destination = models.CharField(max_length=200)


class Invitation(OneTimeLink):
    WORKSPACE = "workspace"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="invitations")
    email = models.EmailField()
    role = word_field(Role)
    invited_by = reference(Member)


class Event(models.Model):
    """A line of the audit log. It holds no case text and no secret."""

    WORKSPACE = "workspace"
    INSERT_ONLY = True

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="events")
    actor = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+", db_index=False)
    action = models.CharField(max_length=100)
    subject = models.TextField()
    details = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def particulars(self) -> list[tuple[str, object]]:
        return [
            (
                name.replace("_", " "),
                ", ".join(map(str, value)) if isinstance(value, list) else value,
            )
            for name, value in sorted(self.details.items())
        ]
