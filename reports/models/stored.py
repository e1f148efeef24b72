from django.db import models

from adjudication.models import Run


class StoredReport(models.Model):
    """Saves computing a finished run's report again. It can be deleted at any time."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="+")
    revision = models.CharField(max_length=200)
    report_json = models.BinaryField()
