import os

from celery import Celery
from celery.signals import setup_logging

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "judgeaudit.settings")

app = Celery("judgeaudit")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["adjudication", "reports"])
app.set_default()


@setup_logging.connect
def _keep_djangos_logging(**_: object) -> None:
    """Celery leaves logging alone when this signal has a receiver."""
