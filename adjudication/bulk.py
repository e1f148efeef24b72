"""Inserts many rows. `bulk_create` spends five times the database's time on preparing values."""

from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

from django.db import connections, router
from django.db.models import DateTimeField, Field, JSONField, Model
from more_itertools import chunked

ROWS_A_STATEMENT = 250
FEW_ROWS = 100
_OUTGROWN = """SELECT reltuples < %s
    OR pg_relation_size(oid) > 2::bigint * relpages * current_setting('block_size')::int
    FROM pg_class WHERE oid = %s::regclass"""


def insert(
    model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **shared: Any
) -> list[int]:
    """
    Each row has a value for each of `names`. Other fields take theirs from `shared`, or their
    default. Foreign keys are named and given as ids. Returns the new rows' ids, in order.
    """
    connection = connections[router.db_for_write(model)]
    quote, meta = connection.ops.quote_name, model._meta
    fields: dict[str, Any] = {field.attname: field for field in meta.concrete_fields}
    own = [fields.pop(name) for name in names]
    rest = [field for field in fields.values() if not field.db_returning]
    constants = [
        field.get_db_prep_save(shared.pop(field.attname, field.get_default()), connection)
        for field in rest
    ]
    assert not shared, f"{model.__name__} has no {list(shared)}"
    columns = ", ".join(quote(field.column) for field in own + rest)
    places = f"({', '.join(['%s'] * len(own + rest))})"

    ids = []
    with connection.cursor() as cursor:
        for batch in chunked(rows, ROWS_A_STATEMENT):
            by_field = zip(own, zip(*batch, strict=True), strict=True)
            prepared = zip(*(_prepared(*each, connection) for each in by_field), strict=True)
            cursor.execute(
                f"INSERT INTO {quote(meta.db_table)} ({columns}) "
                f"VALUES {', '.join([places] * len(batch))} RETURNING {quote(str(meta.pk.column))}",
                list(chain.from_iterable((*row, *constants) for row in prepared)),
            )
            ids += [pk for (pk,) in cursor.fetchall()]
    refresh_statistics(model, added=len(ids))
    return ids


def refresh_statistics(model: type[Model], *, added: int) -> None:
    """Tells PostgreSQL at once of a table that has doubled.

    It finds out by itself only a minute after the commit. Until then it takes the table for small,
    and a join can take minutes.
    """
    connection = connections[router.db_for_write(model)]
    if connection.vendor != "postgresql" or added < FEW_ROWS:
        return
    table = connection.ops.quote_name(model._meta.db_table)
    with connection.cursor() as cursor:
        cursor.execute(_OUTGROWN, [added, table])
        if cursor.fetchone()[0]:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {table}")


def insert_objects(objects: Sequence[Model], **shared: Any) -> None:
    """Saves new objects of one model, whose foreign keys' ids are set."""
    if not objects:
        return
    model = type(objects[0])
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    names = [field.attname for field in fields if field.attname not in shared]
    ids = insert(model, names, map(attrgetter(*names), objects), **shared)
    for row, pk in zip(objects, ids, strict=True):
        vars(row).update(shared, id=pk)
        row._state.adding, row._state.db = False, router.db_for_write(model)


def _prepared(field: Field, values: Sequence[Any], connection: Any) -> Sequence[Any]:
    if not isinstance(field, JSONField | DateTimeField):
        return [str(value) if isinstance(value, str) else value for value in values]
    if values.count(values[0]) == len(values) and not values[0]:
        return [field.get_db_prep_save(values[0], connection)] * len(values)
    return [field.get_db_prep_save(value, connection) for value in values]
