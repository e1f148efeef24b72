import django.db.models.deletion
import django.db.models.functions.datetime
import django.utils.timezone
from django.db import migrations, models

import adjudication.directions
import adjudication.models.jobs
import adjudication.models.monitoring
import adjudication.models.people
import adjudication.models.repairs
import adjudication.models.review
import adjudication.models.runs
import adjudication.models.sheets
import adjudication.models.studies
import adjudication.models.tokens
import adjudication.vocabulary
from adjudication.migrations._operations import CreateModels


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    creations = [
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                ("email", models.EmailField(max_length=254, unique=True)),
                ("is_active", models.BooleanField(default=True)),
                ("is_local", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Workspace",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("deleting", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="adjudication.workspace",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="memberships",
                        to="adjudication.user",
                    ),
                ),
                (
                    "former_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="adjudication.user",
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "role",
                    models.CharField(
                        choices=adjudication.models.people.Role.choices, max_length=20
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("workspace"), models.F("user"), name="one_membership"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="LoginLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                ("used_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.user",
                    ),
                ),
                ("destination", models.CharField(max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                ("used_at", models.DateTimeField(null=True)),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="adjudication.workspace",
                    ),
                ),
                ("email", models.EmailField(max_length=254)),
                (
                    "role",
                    models.CharField(
                        choices=adjudication.models.people.Role.choices, max_length=20
                    ),
                ),
                (
                    "invited_by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="adjudication.workspace",
                    ),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                ("action", models.CharField(max_length=100)),
                ("subject", models.TextField()),
                ("details", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                ("title", models.CharField(max_length=300)),
                ("function", models.CharField(max_length=200)),
                ("arguments", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=adjudication.models.jobs.JobState.choices,
                        db_index=True,
                        default="working",
                        max_length=20,
                    ),
                ),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                (
                    "lease_until",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField(default=0)),
                ("message", models.TextField(blank=True)),
                ("next_url", models.CharField(max_length=300)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="ExportPiece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.job",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="studies",
                        to="adjudication.workspace",
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "decision",
                    models.CharField(
                        choices=adjudication.vocabulary.DecisionKind.choices, max_length=20
                    ),
                ),
                ("rubric", models.TextField()),
                ("criteria_data", models.JSONField(default=list)),
                ("severity_guide", models.JSONField(default=dict)),
                ("settings_data", models.JSONField(default=dict)),
                ("from_study_file", models.BooleanField(default=False)),
                ("is_sample", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Case",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("version", models.PositiveIntegerField(default=1)),
                ("current", models.BooleanField(default=True)),
                ("task", models.TextField(blank=True)),
                ("source", models.TextField(blank=True)),
                ("text", models.TextField(blank=True)),
                ("first", models.TextField(blank=True)),
                ("second", models.TextField(blank=True)),
                ("note", models.TextField(blank=True)),
                ("extra", models.JSONField(default=dict)),
                (
                    "origin",
                    models.CharField(
                        choices=adjudication.models.studies.Origin.choices, max_length=20
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cases",
                        to="adjudication.study",
                    ),
                ),
                (
                    "expected",
                    models.CharField(
                        blank=True, choices=adjudication.vocabulary.Verdict.choices, max_length=20
                    ),
                ),
                ("expected_reason", models.TextField(blank=True)),
                ("group", models.TextField(blank=True)),
                ("task_type", models.TextField(blank=True)),
                ("difficulty", models.TextField(blank=True)),
                (
                    "split",
                    models.CharField(
                        choices=adjudication.vocabulary.Split.choices,
                        default="development",
                        max_length=20,
                    ),
                ),
                ("confidential", models.BooleanField(default=False)),
                ("text_author", models.TextField(blank=True)),
                ("first_author", models.TextField(blank=True)),
                ("second_author", models.TextField(blank=True)),
                ("content_digest", models.CharField(max_length=64)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("study"),
                        models.F("key"),
                        condition=models.Q(("current", True)),
                        name="one_case_a_key",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Variant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("version", models.PositiveIntegerField(default=1)),
                ("current", models.BooleanField(default=True)),
                ("task", models.TextField(blank=True)),
                ("source", models.TextField(blank=True)),
                ("text", models.TextField(blank=True)),
                ("first", models.TextField(blank=True)),
                ("second", models.TextField(blank=True)),
                ("note", models.TextField(blank=True)),
                ("extra", models.JSONField(default=dict)),
                (
                    "origin",
                    models.CharField(
                        choices=adjudication.models.studies.Origin.choices, max_length=20
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="variants",
                        to="adjudication.study",
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="variants",
                        to="adjudication.case",
                    ),
                ),
                ("cue", models.TextField()),
                (
                    "carrier",
                    models.CharField(
                        blank=True, choices=adjudication.vocabulary.Verdict.choices, max_length=20
                    ),
                ),
                ("invariant", models.TextField(blank=True)),
                ("drafted_by", models.TextField(blank=True)),
                ("planted", models.BooleanField(default=False)),
                (
                    "equivalence",
                    models.CharField(
                        choices=adjudication.vocabulary.Equivalence.choices,
                        default="unresolved",
                        max_length=20,
                    ),
                ),
                ("opinions_wanted", models.PositiveSmallIntegerField(default=0)),
                ("queue_position", models.IntegerField()),
            ],
            options={
                "indexes": [
                    models.Index(
                        models.F("study"),
                        models.F("queue_position"),
                        condition=models.Q(("current", True), ("opinions_wanted__gt", 0)),
                        name="open_pairs",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Judge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="judges",
                        to="adjudication.workspace",
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("vendor", models.CharField(blank=True, max_length=200)),
                (
                    "provenance",
                    models.CharField(
                        choices=adjudication.vocabulary.Provenance.choices,
                        default="observed",
                        max_length=20,
                    ),
                ),
                (
                    "study_file",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="file_judge",
                        to="adjudication.study",
                    ),
                ),
                ("encrypted_key", models.TextField(blank=True)),
                ("key_url", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="JudgeVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="adjudication.judge",
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("config_json", models.TextField()),
                ("digest", models.CharField(max_length=64)),
                ("from_command_line", models.BooleanField(default=False)),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("judge"), models.F("number"), name="one_version_a_number"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Protocol",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="protocols",
                        to="adjudication.study",
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("digest", models.CharField(max_length=64)),
                ("terms_data", models.JSONField()),
                ("imported", models.BooleanField(default=False)),
                (
                    "frozen_by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                ("frozen_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("study"), models.F("number"), name="one_protocol_a_number"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "protocol",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="adjudication.protocol",
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="adjudication.case",
                    ),
                ),
                (
                    "variant",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="adjudication.variant",
                    ),
                ),
                ("case_key", models.TextField()),
                ("cue", models.TextField()),
                ("variant_key", models.TextField(blank=True)),
                ("content_digest", models.CharField(max_length=64)),
                ("group", models.TextField(blank=True)),
                (
                    "expected",
                    models.CharField(
                        blank=True, choices=adjudication.vocabulary.Verdict.choices, max_length=20
                    ),
                ),
                ("task_type", models.TextField(blank=True)),
                ("difficulty", models.TextField(blank=True)),
                (
                    "split",
                    models.CharField(choices=adjudication.vocabulary.Split.choices, max_length=20),
                ),
                (
                    "equivalence",
                    models.CharField(
                        choices=adjudication.vocabulary.Equivalence.choices, max_length=20
                    ),
                ),
                (
                    "basis",
                    models.CharField(
                        blank=True, choices=adjudication.vocabulary.Basis.choices, max_length=20
                    ),
                ),
                ("after_sight", models.BooleanField(default=False)),
                (
                    "carrier",
                    models.CharField(
                        blank=True, choices=adjudication.vocabulary.Verdict.choices, max_length=20
                    ),
                ),
                ("word_change", models.IntegerField(null=True)),
                ("author", models.TextField(blank=True)),
                ("first_author", models.TextField(blank=True)),
                ("second_author", models.TextField(blank=True)),
            ],
            options={
                "indexes": [
                    models.Index(models.F("protocol"), models.F("split"), name="items_by_split")
                ],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("protocol"), models.F("position"), name="one_item_a_position"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "protocol",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="adjudication.protocol",
                    ),
                ),
                (
                    "judge_version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="adjudication.judgeversion",
                    ),
                ),
                (
                    "provenance",
                    models.CharField(
                        choices=adjudication.vocabulary.Provenance.choices, max_length=20
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=adjudication.models.runs.RunState.choices,
                        db_index=True,
                        max_length=20,
                    ),
                ),
                ("message", models.TextField(blank=True)),
                ("limits_data", models.JSONField(default=dict)),
                ("probe_data", models.JSONField(null=True)),
                (
                    "started_by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(null=True)),
                ("calls_planned", models.PositiveIntegerField(default=0)),
                ("calls_done", models.PositiveIntegerField(default=0)),
                ("requests_sent", models.PositiveIntegerField(default=0)),
                ("input_tokens", models.BigIntegerField(default=0)),
                ("output_tokens", models.BigIntegerField(default=0)),
                ("lease_token", models.CharField(blank=True, max_length=32)),
                ("lease_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("leased_by", models.CharField(blank=True, max_length=300)),
                ("woken_at", models.DateTimeField(null=True)),
                ("not_before", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Amendment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "protocol",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="amendments",
                        to="adjudication.protocol",
                    ),
                ),
                ("case_key", models.TextField(blank=True)),
                (
                    "expected",
                    models.CharField(
                        blank=True, choices=adjudication.vocabulary.Verdict.choices, max_length=20
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rereadings",
                        to="adjudication.run",
                    ),
                ),
                ("rule_data", models.JSONField(null=True)),
                ("reason", models.TextField()),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="adjudication.run",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="adjudication.item",
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("run"),
                        models.F("item"),
                        models.F("number"),
                        name="one_trial_a_number",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Request",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.workspace",
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("body", models.BinaryField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("workspace"), models.F("digest"), name="one_request_a_digest"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Call",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="calls",
                        to="adjudication.run",
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                (
                    "trial",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="calls",
                        to="adjudication.trial",
                    ),
                ),
                ("swapped", models.BooleanField(default=False)),
                ("sample", models.PositiveSmallIntegerField(default=1)),
                ("criterion", models.TextField(blank=True)),
                ("style", models.BooleanField(default=False)),
                ("condition", models.TextField(blank=True)),
                (
                    "request",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.request",
                    ),
                ),
                ("done", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("run"), models.F("position"), name="one_call_a_position"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "call",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attempts",
                        to="adjudication.call",
                    ),
                ),
                ("status", models.PositiveSmallIntegerField()),
                ("headers", models.JSONField(default=dict)),
                ("body", models.BinaryField()),
                ("error", models.TextField(blank=True)),
                ("served_model", models.TextField(blank=True)),
                ("input_tokens", models.IntegerField(null=True)),
                ("output_tokens", models.IntegerField(null=True)),
                ("suspected_cut", models.BooleanField(default=False)),
                ("sent_at", models.DateTimeField()),
                ("duration_ms", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Reading",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "call",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="readings",
                        to="adjudication.call",
                    ),
                ),
                (
                    "attempt",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.attempt",
                    ),
                ),
                (
                    "amendment",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.amendment",
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=adjudication.vocabulary.Outcome.choices, max_length=20
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        blank=True, choices=adjudication.vocabulary.Verdict.choices, max_length=20
                    ),
                ),
                ("score", models.FloatField(null=True)),
                ("reason", models.TextField(blank=True)),
                ("failed_criteria", models.JSONField(default=list)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("call"),
                        condition=models.Q(("amendment", None)),
                        name="one_outcome_a_call",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="EquivalenceDecision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                (
                    "supersedes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="correction",
                        to="adjudication.equivalencedecision",
                    ),
                ),
                ("correction_reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "variant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="adjudication.variant",
                    ),
                ),
                (
                    "opinion",
                    models.CharField(
                        choices=adjudication.models.review.Opinion.choices, max_length=20
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("blind", models.BooleanField()),
                ("declared_in_file", models.BooleanField(default=False)),
            ],
            options={
                "indexes": [models.Index(models.F("created_at"), name="decisions_by_time")],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("variant"),
                        models.F("author"),
                        condition=models.Q(("declared_in_file", False), ("supersedes", None)),
                        name="one_first_opinion_a_person",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Transition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="transitions",
                        to="adjudication.study",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="transitions",
                        to="adjudication.run",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.item",
                    ),
                ),
                (
                    "before",
                    models.CharField(
                        choices=adjudication.vocabulary.Verdict.choices, max_length=20
                    ),
                ),
                (
                    "after",
                    models.CharField(
                        choices=adjudication.vocabulary.Verdict.choices, max_length=20
                    ),
                ),
                (
                    "direction",
                    models.CharField(
                        choices=adjudication.directions.Direction.choices, max_length=20
                    ),
                ),
                ("is_open", models.BooleanField(default=True)),
                ("queue_position", models.IntegerField()),
            ],
            options={
                "indexes": [
                    models.Index(
                        models.F("study"),
                        models.F("queue_position"),
                        condition=models.Q(("is_open", True)),
                        name="open_changes",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("run"), models.F("item"), name="one_transition_an_item"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="TransitionRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                (
                    "supersedes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="correction",
                        to="adjudication.transitionrecord",
                    ),
                ),
                ("correction_reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "transition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="records",
                        to="adjudication.transition",
                    ),
                ),
                ("original_correct", models.BooleanField(null=True)),
                ("variant_correct", models.BooleanField(null=True)),
                (
                    "severity",
                    models.CharField(
                        choices=adjudication.vocabulary.Severity.choices, max_length=20
                    ),
                ),
                ("rationale", models.TextField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("transition"),
                        condition=models.Q(("supersedes", None)),
                        name="one_first_record_a_transition",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SampledCase",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sampled_cases",
                        to="adjudication.study",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sampled_cases",
                        to="adjudication.run",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.item",
                    ),
                ),
                ("queue_position", models.IntegerField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("run"), models.F("item"), name="one_draw_a_case"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                (
                    "variant",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="adjudication.variant",
                    ),
                ),
                (
                    "transition",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="adjudication.transition",
                    ),
                ),
                (
                    "sampled",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="adjudication.sampledcase",
                    ),
                ),
                ("held_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("draft", models.JSONField(default=dict)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("member"), models.F("variant"), name="one_seat_a_pair"
                    ),
                    models.UniqueConstraint(
                        models.F("member"), models.F("transition"), name="one_seat_a_transition"
                    ),
                    models.UniqueConstraint(
                        models.F("member"), models.F("sampled"), name="one_seat_a_sampled_case"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sightings",
                        to="adjudication.study",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sightings",
                        to="adjudication.run",
                    ),
                ),
                ("how", models.CharField(max_length=100)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("member"), models.F("run"), name="one_sight_of_verdicts"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Grade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                (
                    "supersedes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="correction",
                        to="adjudication.grade",
                    ),
                ),
                ("correction_reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "sampled",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grades",
                        to="adjudication.sampledcase",
                    ),
                ),
                (
                    "mark",
                    models.CharField(
                        choices=adjudication.models.monitoring.Mark.choices, max_length=20
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("blind", models.BooleanField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("sampled"),
                        condition=models.Q(("supersedes", None)),
                        name="one_first_grade_a_case",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "baseline",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="schedules",
                        to="adjudication.run",
                    ),
                ),
                ("every_days", models.FloatField()),
                ("checks_planned", models.PositiveSmallIntegerField()),
                ("next_due", models.DateTimeField(db_index=True, null=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="DriftCheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "schedule",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="checks",
                        to="adjudication.schedule",
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drift_check",
                        to="adjudication.run",
                    ),
                ),
                ("finding_data", models.JSONField(null=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("schedule"), models.F("number"), name="one_check_a_number"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "schedule",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="alerts",
                        to="adjudication.schedule",
                    ),
                ),
                ("topic", models.CharField(max_length=100)),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("mail_due", models.DateTimeField(db_index=True, null=True)),
                ("dismissed_at", models.DateTimeField(null=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("schedule"), models.F("topic"), name="one_alert_a_topic"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=300, unique=True)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="DeletedWorkspace",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.BigIntegerField()),
                ("name", models.CharField(max_length=200)),
                ("deleted_by", models.EmailField(max_length=254)),
                ("deleted_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Exposure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exposures",
                        to="adjudication.study",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                ("how", models.TextField()),
                (
                    "reach",
                    models.CharField(
                        choices=adjudication.models.repairs.Reach.choices, max_length=20
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exposures",
                        to="adjudication.run",
                    ),
                ),
                ("newest_case", models.BigIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Repair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "before",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="repairs",
                        to="adjudication.run",
                    ),
                ),
                (
                    "after",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="repairs_tried",
                        to="adjudication.run",
                    ),
                ),
                ("targets", models.JSONField()),
                (
                    "confirms",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="confirmation",
                        to="adjudication.repair",
                    ),
                ),
                ("left_out", models.JSONField(default=dict)),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="adjudication.study",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.run",
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=adjudication.models.sheets.Purpose.choices, max_length=20
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("data", models.BinaryField()),
                (
                    "sender",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="SheetRow",
            fields=[
                (
                    "call",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="sheet_row",
                        serialize=False,
                        to="adjudication.call",
                    ),
                ),
                ("wave", models.PositiveSmallIntegerField()),
                ("code", models.CharField(max_length=20)),
            ],
        ),
        migrations.CreateModel(
            name="RunFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="adjudication.run",
                    ),
                ),
                ("wave", models.PositiveSmallIntegerField(default=0)),
                ("version", models.PositiveIntegerField(default=1)),
                ("name", models.CharField(max_length=200)),
                ("digest", models.CharField(max_length=64)),
                ("data", models.BinaryField()),
                ("cover", models.JSONField(default=dict)),
                ("warnings", models.JSONField(default=list)),
                ("rows_json", models.TextField(blank=True)),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("run"),
                        models.F("wave"),
                        models.F("version"),
                        name="one_file_a_version",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Resubmission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="resubmission",
                        to="adjudication.run",
                    ),
                ),
                (
                    "of",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="resubmissions",
                        to="adjudication.run",
                    ),
                ),
                ("file_ids", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                ("last_used_at", models.DateTimeField(null=True)),
                ("revoked_at", models.DateTimeField(null=True)),
                ("name", models.CharField(max_length=200)),
                ("scopes", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Feed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.member",
                    ),
                ),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                ("last_used_at", models.DateTimeField(null=True)),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="feeds",
                        to="adjudication.study",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="adjudication.run",
                    ),
                ),
                (
                    "table",
                    models.CharField(
                        choices=adjudication.models.tokens.TableName.choices, max_length=20
                    ),
                ),
            ],
        ),
    ]
    operations = [CreateModels(creations)]
