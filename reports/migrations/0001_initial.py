import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("adjudication", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredReport",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="adjudication.run",
                    ),
                ),
                ("revision", models.CharField(max_length=200)),
                ("report_json", models.BinaryField()),
            ],
        ),
    ]
