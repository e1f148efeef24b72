from django.db import models
from django.utils import timezone


class Heartbeat(models.Model):
    """When a worker, or the sweep, last showed that it is alive."""

    name = models.CharField(max_length=300, unique=True)
    seen_at = models.DateTimeField()


class DeletedWorkspace(models.Model):
    """All that is left of a workspace, whose own audit log went with it."""

    number = models.BigIntegerField()
    name = models.CharField(max_length=200)
    deleted_by = models.EmailField()
    deleted_at = models.DateTimeField(default=timezone.now)
