from django.apps import AppConfig
from django.core.management import call_command
from django.db.models.signals import post_migrate, pre_migrate

from adjudication.database import insert_only


class AdjudicationConfig(AppConfig):
    name = "adjudication"

    def ready(self) -> None:
        pre_migrate.connect(insert_only.lift, sender=self)
        post_migrate.connect(insert_only.enforce, sender=self)
        post_migrate.connect(_create_cache_table, sender=self)


def _create_cache_table(using: str, **_: object) -> None:
    call_command("createcachetable", database=using, verbosity=0)
