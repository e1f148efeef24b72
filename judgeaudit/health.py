"""What a load balancer and a monitor ask. Each answers 200 or 503, and needs no login."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from adjudication import heartbeats
from judgeaudit.celery import app


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


@login_not_required
@never_cache
def alive(request: HttpRequest) -> JsonResponse:
    return _answer(web=True)


@login_not_required
@never_cache
def ready(request: HttpRequest) -> JsonResponse:
    """Pages can be served, and reviewers can work, without the broker or a worker."""
    try:
        return _answer(database=True, migrations=is_migrated())
    except Error:
        return _answer(database=False)


@login_not_required
@never_cache
def working(request: HttpRequest) -> JsonResponse:
    try:
        workers, sweep = heartbeats.live_workers().exists(), heartbeats.swept_lately()
    except Error:
        return _answer(database=False)
    return _answer(database=True, broker=_broker_answers(), workers=workers, sweep=sweep)


def _broker_answers() -> bool:
    with app.connection_for_write() as broker:
        try:
            broker.connect()
        except broker.connection_errors:
            return False
    return True


def _answer(**checks: bool) -> JsonResponse:
    return JsonResponse(checks, status=200 if all(checks.values()) else 503)
