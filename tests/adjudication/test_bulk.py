import pytest
from django.db import connection

from adjudication.bulk import insert
from adjudication.models import Event


def test_rows_get_their_ids_in_order_and_the_planner_learns_of_them(owner):
    is_postgresql = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE adjudication_event")
        rows = [(f"subject {n}", {"n": n}) for n in range(600)]
        ids = insert(
            Event, ["subject", "details"], rows, workspace_id=owner.workspace_id, action="a"
        )
        stored = Event.objects.in_bulk(ids)
        assert [(stored[pk].subject, stored[pk].details) for pk in ids] == rows
        if is_postgresql:
            cursor.execute("SELECT reltuples FROM pg_class WHERE relname = 'adjudication_event'")
            assert cursor.fetchone()[0] == pytest.approx(600, abs=5)
