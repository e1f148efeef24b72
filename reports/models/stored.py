from django.db import models

from adjudication.models import Run


class StoredFigures(models.Model):
    """Saves working out a finished run's figures again. It can be deleted at any time."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="+", db_index=False)
    name = models.CharField(max_length=100)
    revision = models.CharField(max_length=200)
    figures_json = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("run", "name", name="one_set_of_figures_a_name")]
