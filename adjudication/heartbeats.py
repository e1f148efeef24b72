"""Signs of life, kept in the database so that they can be read while the broker is down."""

import os
import socket
from datetime import timedelta

from django.db.models import QuerySet
from django.db.models.functions import Now

from adjudication.broker import SWEEP_SECONDS
from adjudication.models import Heartbeat

SWEEP = "sweep"
SILENCE = timedelta(seconds=4 * SWEEP_SECONDS)


def this_worker() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def beat(name: str) -> None:
    Heartbeat.objects.update_or_create(name=name, defaults={"seen_at": Now()})


def live_workers() -> QuerySet[Heartbeat]:
    return _recent().exclude(name=SWEEP).order_by("name")


def swept_lately() -> bool:
    return _recent().filter(name=SWEEP).exists()


def forget_the_silent() -> None:
    Heartbeat.objects.filter(seen_at__lte=Now() - SILENCE).delete()


def _recent() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(seen_at__gt=Now() - SILENCE)
