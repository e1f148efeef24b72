from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "judgeaudit"

    def ready(self) -> None:
        # Loaded with Django and not with the package, so that `judgeaudit audit` need not wait.
        import_module("judgeaudit.celery")
