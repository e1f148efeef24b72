import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "judgeaudit.settings")

app = Celery("judgeaudit")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["adjudication", "reports"])
app.set_default()
