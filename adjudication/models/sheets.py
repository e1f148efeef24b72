"""Files that people hand in, and the rows of the workbooks that go out to a vendor."""

from django.db import models
from django.utils import timezone

from adjudication.models.fields import reference, word_field
from adjudication.models.people import Member
from adjudication.models.runs import Call, Run
from adjudication.models.studies import Study
from adjudication.vocabulary import Word

MAX_FILE_NAME = 200


class Purpose(Word):
    CASES = "cases"
    RECORDS = "records"
    ANSWERS = "answers"


class Upload(models.Model):
    """A file between its upload and its import. It is not evidence, and only its sender sees it."""

    WORKSPACE = "study__workspace"

    study = models.ForeignKey(Study, models.CASCADE, related_name="uploads")
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="+")  # of answers
    purpose = word_field(Purpose)
    name = models.CharField(max_length=MAX_FILE_NAME)
    data = models.BinaryField()
    sender = reference(Member)
    created_at = models.DateTimeField(default=timezone.now)


class SheetRow(models.Model):
    """The id under which a vendor sees a call. It is random, so it tells nothing."""

    WORKSPACE = "call__run__protocol__study__workspace"
    INSERT_ONLY = True

    call = models.OneToOneField(Call, models.CASCADE, primary_key=True, related_name="sheet_row")
    wave = models.PositiveSmallIntegerField()
    code = models.CharField(max_length=20)


class RunFile(models.Model):
    """A file that a run's verdicts came in, exactly as it was handed over."""

    WORKSPACE = "run__protocol__study__workspace"
    INSERT_ONLY = True

    run = models.ForeignKey(Run, models.CASCADE, related_name="files", db_index=False)
    wave = models.PositiveSmallIntegerField(default=0)  # 0 for a table of recorded calls
    version = models.PositiveIntegerField(default=1)
    name = models.CharField(max_length=MAX_FILE_NAME)
    digest = models.CharField(max_length=64)
    data = models.BinaryField()
    cover = models.JSONField(default=dict)
    warnings = models.JSONField(default=list)
    rows_json = models.TextField(blank=True)  # what was read from a vendor's sheet
    author = reference(Member)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("run", "wave", "version", name="one_file_a_version")]


class Resubmission(models.Model):
    """Ties the retest that a later sheet makes to the run that the workbooks went out for."""

    WORKSPACE = "run__protocol__study__workspace"
    INSERT_ONLY = True

    run = models.OneToOneField(Run, models.CASCADE, related_name="resubmission")
    of = models.ForeignKey(Run, models.CASCADE, related_name="resubmissions")
    file_ids = models.JSONField()  # each wave's latest file at the time
