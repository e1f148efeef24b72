import os

from celery import Celery
from celery.signals import setup_logging

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "judgeaudit.settings")
# Django's checks load every page, which no worker needs.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("judgeaudit")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["adjudication", "reports"])
app.set_default()


@setup_logging.connect
def _keep_djangos_logging(**_: object) -> None:
    """Celery leaves logging alone when this signal has a receiver."""
