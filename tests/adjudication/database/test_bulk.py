import pytest
from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from adjudication.database.bulk import insert, insert_objects, unsaved
from adjudication.database.statistics import expected_rows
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


def test_the_planner_learns_of_a_new_parent_in_a_table_that_has_not_doubled(owner, outsider):
    for member, count in ((owner, 2000), (outsider, 300)):
        rows = [[f"subject {n}"] for n in range(count)]
        insert(Event, ["subject"], rows, workspace_id=member.workspace_id, action="a")
    assert Event.objects.filter(workspace=outsider.workspace, action="a").count() == 300
    if connection.vendor == "postgresql":
        expected = expected_rows(Event, "workspace_id", outsider.workspace_id)
        assert expected == pytest.approx(300, abs=20)


def test_awkward_values_are_stored_as_the_model_itself_stores_them(owner):
    texts = ["", "\\N", "a\tb\nc\r\\.", "%s ?", "'\"", "Größe 😀"]
    values = [{"subject": text, "details": {text: [text, None, 1.5]}} for text in texts]
    same = {"workspace": owner.workspace, "actor": None, "created_at": timezone.now()}
    quick = [unsaved(Event, **same, **each) for each in values]
    insert_objects(quick)
    usual = [Event.objects.create(**same, **each) for each in values]

    def stored(events):
        return [Event.objects.values().get(pk=event.pk) | {"id": 0} for event in events]

    assert stored(quick) == stored(usual)


def test_unsaved_rows_share_no_default():
    first, second = unsaved(Event), unsaved(Event)
    first.details["own"] = True
    assert second.details == {}


def test_a_refused_row_raises_djangos_own_error_and_stores_nothing(owner):
    before = Event.objects.count()
    with pytest.raises(IntegrityError), transaction.atomic():
        insert(Event, ["subject"], [["sound"], [None]], workspace_id=owner.workspace_id)
    assert Event.objects.count() == before
